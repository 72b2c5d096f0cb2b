"""The optional language model. Every answer is checked before it is used."""
