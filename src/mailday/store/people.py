"""Who wrote to whom."""

import json
from collections.abc import Sequence

from mailday.mail.message import Flag
from mailday.store.database import Database


def envelopes(database: Database, limit: int) -> list[tuple[str, str, str, int]]:
    """Author, recipients, Delivered-To and flags of the latest messages."""
    sql = "SELECT author, recipients, delivered_to, flags FROM messages ORDER BY at DESC LIMIT ?"
    return database.rows(sql, limit)


def has_written(database: Database, author: str) -> bool:
    return bool(database.value("SELECT EXISTS (SELECT 1 FROM messages WHERE author = ?)", author))


def latest_of(database: Database, author: str, limit: int) -> list[int]:
    sql = "SELECT key FROM messages WHERE author = ? ORDER BY at DESC LIMIT ?"
    return [key for (key,) in database.rows(sql, author, limit)]


def written_by(database: Database, author: str, start: float, end: float, earlier: int = 0) -> list[tuple[float, int]]:
    """Time and subject of what an address wrote in a period, and of that many messages before it."""
    return _around(database, "messages WHERE author = ?4", start, end, earlier, author)


def letters(
    database: Database, author: str, recipient: str, start: float, end: float, earlier: int
) -> list[tuple[float, int]]:
    """As `written_by`, for what the author wrote to one recipient."""
    return _around(database, "letters WHERE author = ?4 AND recipient = ?5", start, end, earlier, author, recipient)


def never_answered(
    database: Database, mine: Sequence[str], start: float, end: float, least: int, limit: int
) -> list[tuple[str, int, int, int]]:
    """Address, messages, stored bytes and latest message of those who wrote most in a period, and got no mail."""
    sql = (
        "SELECT author, count(*), sum(length(data)), key, max(at) FROM messages JOIN sources ON message = key"
        " WHERE at BETWEEN ?2 AND ?3 AND author NOT IN (SELECT value FROM json_each(?1) UNION SELECT '')"
        " GROUP BY author HAVING count(*) >= ?4 AND NOT max(flags & ?6) AND NOT EXISTS (SELECT 1 FROM letters"
        " WHERE letters.author IN (SELECT value FROM json_each(?1)) AND recipient = messages.author)"
        " ORDER BY 2 DESC, 3 DESC, 1 LIMIT ?5"
    )
    return [row[:4] for row in database.rows(sql, json.dumps(mine), start, end, least, limit, int(Flag.ANSWERED))]


def _around(
    database: Database, source: str, start: float, end: float, earlier: int, *people: str
) -> list[tuple[float, int]]:
    sql = (
        f"SELECT at, topic FROM {source} AND at >= ?1 AND at < ?2 UNION ALL"
        f" SELECT * FROM (SELECT at, topic FROM {source} AND at < ?1 ORDER BY at DESC, topic DESC LIMIT ?3)"
    )
    return database.rows(sql, start, end, earlier, *people)
