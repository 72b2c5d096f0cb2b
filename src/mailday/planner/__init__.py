"""Message to actions, and action to recommendation."""
