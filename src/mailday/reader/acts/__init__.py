"""What a writer asks, promises, proposes and settles, as a trained network reads it."""
