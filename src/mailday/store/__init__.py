"""The SQLite store: the only SQL."""
