"""What recent messages are about, as the encoder has it."""

import json
from collections.abc import Mapping

from mailday.store.database import Database


def latest(database: Database, until: float, limit: int) -> list[tuple[int, bytes | None]]:
    """The latest messages, newest first, each with its vector if it has one."""
    sql = "SELECT key, data FROM messages LEFT JOIN vectors ON message = key WHERE at <= ? ORDER BY at DESC LIMIT ?"
    return database.rows(sql, until, limit)


def keep(database: Database, fresh: Mapping[int, bytes], wanted: list[int]) -> None:
    """Those of other messages than the `wanted` go."""
    with database.writing() as connection:
        connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", fresh.items())
        connection.execute(
            "DELETE FROM vectors WHERE message NOT IN (SELECT value FROM json_each(?))", (json.dumps(wanted),)
        )
