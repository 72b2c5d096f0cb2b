"""Stored calendar events."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from mailday.calendars.entries import Entry
from mailday.core.codec import digest, encode
from mailday.store.database import Database

_INSERT = "INSERT INTO calendar_entries VALUES (?, ?, ?, ?, ?, ?, ?)"


def _rows(calendar: str, entries: Sequence[Entry], reader: str) -> list[tuple[str, str, str, int, str, str, bytes]]:
    return [
        (
            calendar,
            e.uid,
            e.ical,
            digest(e.details.title, e.start),
            (e.last_day or date.max).isoformat(),
            reader,
            encode(e),
        )
        for e in entries
    ]


def put_items(
    database: Database, account: str, items: Mapping[str, Sequence[Entry]], reader: str, *, whole: bool
) -> None:
    """Each item replaces the one of its name. If they are `whole`, the account's others go."""
    prefix = f"account {account} "
    with database.writing() as connection:
        if whole:
            connection.execute(
                "DELETE FROM calendar_entries WHERE calendar >= ?1 AND calendar < ?1 || char(1114111)", (prefix,)
            )
        for name, entries in items.items():
            connection.execute("DELETE FROM calendar_entries WHERE calendar = ?", (prefix + name,))
            connection.executemany(_INSERT, _rows(prefix + name, entries, reader))
        if whole or items:
            database.changed()


def put(database: Database, calendar: str, entries: Sequence[Entry], reader: str) -> None:
    """A new export of the same calendar replaces the old one. Another calendar under the same name adds to it."""
    rows = _rows(calendar, entries, reader)
    uids, likenesses = {row[1] for row in rows}, {row[3] for row in rows}
    with database.writing() as connection:
        old = database.rows("SELECT uid, likeness FROM calendar_entries WHERE calendar = ?", calendar)
        # An invitation file says nothing of the versions that it does not hold.
        whole = all(entry.method in ("", "PUBLISH") for entry in entries)
        if whole and any(uid in uids or likeness in likenesses for uid, likeness in old):
            connection.execute("DELETE FROM calendar_entries WHERE calendar = ?", (calendar,))
        connection.executemany(
            "DELETE FROM calendar_entries WHERE calendar = ? AND uid = ? AND ical = ?", [row[:3] for row in rows]
        )
        connection.executemany(_INSERT, rows)
        database.changed()


def reaching(database: Database, day: date, uids: Iterable[str]) -> list[tuple[str, str, bytes]]:
    """Text, reader and entry of every version of the events that last until `day` or have one of these UIDs."""
    return database.rows(
        "SELECT ical, reader, entry FROM calendar_entries WHERE uid IN"
        " (SELECT uid FROM calendar_entries WHERE last_day >= ? UNION SELECT value FROM json_each(?))",
        day.isoformat(),
        json.dumps(list(uids)),
    )
