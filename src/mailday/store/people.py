"""Who wrote to whom."""

from mailday.store.database import Database


def envelopes(database: Database, limit: int) -> list[tuple[str, str, str, int]]:
    """Author, recipients, Delivered-To and flags of the latest messages."""
    sql = "SELECT author, recipients, delivered_to, flags FROM messages ORDER BY at DESC LIMIT ?"
    return database.rows(sql, limit)


def has_written(database: Database, author: str) -> bool:
    return bool(database.value("SELECT EXISTS (SELECT 1 FROM messages WHERE author = ?)", author))


def written_by(database: Database, author: str, start: float, end: float, earlier: int = 0) -> list[tuple[float, int]]:
    """Time and subject of what an address wrote in a period, and of that many messages before it."""
    return _around(database, "messages WHERE author = ?4", start, end, earlier, author)


def letters(
    database: Database, author: str, recipient: str, start: float, end: float, earlier: int
) -> list[tuple[float, int]]:
    """As `written_by`, for what the author wrote to one recipient."""
    return _around(database, "letters WHERE author = ?4 AND recipient = ?5", start, end, earlier, author, recipient)


def _around(
    database: Database, source: str, start: float, end: float, earlier: int, *people: str
) -> list[tuple[float, int]]:
    sql = (
        f"SELECT at, topic FROM {source} AND at >= ?1 AND at < ?2 UNION ALL"
        f" SELECT * FROM (SELECT at, topic FROM {source} AND at < ?1 ORDER BY at DESC, topic DESC LIMIT ?3)"
    )
    return database.rows(sql, start, end, earlier, *people)
