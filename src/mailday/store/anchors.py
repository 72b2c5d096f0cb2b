"""The anchors that records have been given. Rows are added, never changed."""

import json
from collections.abc import Iterable

from mailday.agenda.identity import Anchored
from mailday.core.codec import ID_COUNT, decode, encode
from mailday.store.database import Database


def on_sources(database: Database, sources: Iterable[int]) -> list[Anchored]:
    """Oldest first."""
    sql = "SELECT data FROM anchors WHERE source IN (SELECT value FROM json_each(?)) ORDER BY rowid"
    return [decode(data, Anchored) for (data,) in database.rows(sql, json.dumps(list(sources)))]


def add(database: Database, rows: Iterable[Anchored]) -> None:
    with database.writing() as connection:
        values = [(one.claim.source, one.kind, one.anchor, one.record, encode(one)) for one in rows]
        connection.executemany("INSERT INTO anchors VALUES (?, ?, ?, ?, ?)", values)


def once_joined(database: Database, letter: str, number: int) -> list[int]:
    """The anchors that were ever part of one record with the anchor behind this id, the latest first."""
    sql = (
        "SELECT anchor, record FROM anchors WHERE substr(kind, 1, 1) = ?1 AND record IN"
        " (SELECT record FROM anchors WHERE substr(kind, 1, 1) = ?1 AND ?2 IN (anchor % ?3, record % ?3))"
        " ORDER BY rowid DESC"
    )
    return list(dict.fromkeys(anchor for row in database.rows(sql, letter, number, ID_COUNT) for anchor in row))
