"""Typed rules as they were first read."""

from mailday.store.database import Database


def reading(database: Database, sentence: str) -> tuple[str, bytes] | None:
    """Who read it, and what they made of it."""
    return next(iter(database.rows("SELECT reader, data FROM wishes WHERE sentence = ?", sentence)), None)


def keep(database: Database, sentence: str, reader: str, data: bytes) -> None:
    database.rows("INSERT OR REPLACE INTO wishes VALUES (?, ?, ?)", sentence, reader, data)
