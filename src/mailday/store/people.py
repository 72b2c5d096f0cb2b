"""Who wrote to whom."""

from collections.abc import Sequence
from datetime import datetime

from mailday.store.database import Database


def envelopes(database: Database, limit: int) -> list[tuple[str, str, str, int]]:
    """Author, recipients, Delivered-To and flags of the latest messages."""
    sql = "SELECT author, recipients, delivered_to, flags FROM messages ORDER BY at DESC LIMIT ?"
    return database.rows(sql, limit)


def has_written(database: Database, authors: Sequence[str], recipient: str, before: datetime) -> bool:
    sql = "SELECT 1 FROM letters WHERE author = ? AND recipient = ? AND at < ? LIMIT 1"
    return any(database.value(sql, author, recipient, before.timestamp()) for author in authors)
