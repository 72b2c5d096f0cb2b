"""A model's answers, kept so that none is paid for twice, and what was spent each day."""

from datetime import date

from mailday.store import changes
from mailday.store.database import Database


def answer(database: Database, prompt: int) -> str | None:
    text: str | None = database.value("SELECT text FROM answers WHERE prompt = ?", prompt)
    return text


def keep(database: Database, prompt: int, text: str) -> None:
    database.rows("INSERT OR REPLACE INTO answers VALUES (?, ?)", prompt, text)


def opinion(database: Database, message: int) -> bytes | None:
    data: bytes | None = database.value("SELECT data FROM opinions WHERE message = ?", message)
    return data


def keep_opinion(database: Database, message: int, data: bytes) -> None:
    if opinion(database, message) != data:
        with database.writing() as connection:
            database.rows("INSERT OR REPLACE INTO opinions VALUES (?, ?)", message, data)
            changes.note(connection, "opinion", [message])
            database.changed()


def usage(database: Database) -> list[tuple[str, int, int]]:
    """Day, calls and tokens, newest first."""
    return database.rows("SELECT day, calls, tokens FROM model_usage ORDER BY day DESC")


def spent(database: Database, day: date) -> tuple[int, int]:
    rows = database.rows("SELECT calls, tokens FROM model_usage WHERE day = ?", day.isoformat())
    return rows[0] if rows else (0, 0)


def spend(database: Database, day: date, calls: int, tokens: int) -> None:
    database.rows(
        "INSERT INTO model_usage VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET calls = calls + ?2,"
        " tokens = tokens + ?3",
        day.isoformat(),
        calls,
        tokens,
    )
