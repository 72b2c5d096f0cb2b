"""Questions in plain words, and the optional generative model."""
