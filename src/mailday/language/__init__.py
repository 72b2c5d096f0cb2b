"""Text to facts: sentences, dates, money, asks and promises."""
