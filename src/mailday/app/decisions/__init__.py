"""What the user decides. Each decision is one entry in the journal."""
