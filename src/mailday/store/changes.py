"""What has changed since the last fold. Note a change in the transaction that makes it."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from mailday.store.database import Database

# `message`: new, read again, or gone. `copy`: only its flags or its first import. `series`: a calendar's UID.
ChangeKind = Literal["message", "copy", "series", "opinion"]


def note(connection: sqlite3.Connection, kind: ChangeKind, names: Iterable[int | str]) -> None:
    connection.executemany("INSERT OR REPLACE INTO changes (kind, name) VALUES (?, ?)", [(kind, n) for n in names])


def latest(database: Database) -> int:
    """It grows with each change, and stays when they are cleared."""
    return int(database.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") or 0)


def count(database: Database) -> int:
    return int(database.value("SELECT count(*) FROM changes"))


def by_kind(database: Database) -> dict[ChangeKind, list[Any]]:
    names = defaultdict(list)
    for kind, name in database.rows("SELECT kind, name FROM changes"):
        names[kind].append(name)
    return names


def clear(database: Database, up_to: int) -> None:
    database.rows("DELETE FROM changes WHERE number <= ?", up_to)
