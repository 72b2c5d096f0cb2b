"""Models for single sentences: vectors for their meaning, and the parts of a typed rule."""
