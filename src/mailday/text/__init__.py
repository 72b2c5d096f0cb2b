"""Text to facts: sentences, dates, money and cue phrases. Word lists are data."""
