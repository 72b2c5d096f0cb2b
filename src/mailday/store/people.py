"""Who wrote to whom."""

from collections.abc import Sequence

from mailday.store.database import Database


def envelopes(database: Database, limit: int) -> list[tuple[str, str, str, int]]:
    """Author, recipients, Delivered-To and flags of the latest messages."""
    sql = "SELECT author, recipients, delivered_to, flags FROM messages ORDER BY at DESC LIMIT ?"
    return database.rows(sql, limit)


def letters(database: Database, authors: Sequence[str], recipient: str) -> list[tuple[float, int]]:
    """When, and under which subject, any of the authors wrote to the recipient."""
    sql = "SELECT at, topic FROM letters WHERE author = ? AND recipient = ?"
    return [row for author in authors for row in database.rows(sql, author, recipient)]


def written_by(database: Database, author: str) -> list[tuple[float, int]]:
    """Time and subject of all that an address wrote."""
    return database.rows("SELECT at, topic FROM messages WHERE author = ?", author)
