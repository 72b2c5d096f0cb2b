"""Stored calendar events."""

from collections.abc import Mapping, Sequence
from datetime import date

from mailday.calendars.entries import Entry
from mailday.core.codec import digest, encode
from mailday.store import changes
from mailday.store.database import Database

_DELETE = "DELETE FROM calendar_entries WHERE {} RETURNING uid, ical"
_Row = tuple[str, str, str, int, str, str, bytes]


def _rows(calendar: str, entries: Sequence[Entry], reader: str) -> list[_Row]:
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
    with database.writing():
        gone = (
            database.rows(_DELETE.format("calendar >= ?1 AND calendar < ?1 || char(1114111)"), prefix) if whole else []
        )
        gone += [row for name in items for row in database.rows(_DELETE.format("calendar = ?"), prefix + name)]
        _replace(database, gone, [row for name, some in items.items() for row in _rows(prefix + name, some, reader)])


def put(database: Database, calendar: str, entries: Sequence[Entry], reader: str) -> None:
    """A new export of the same calendar replaces the old one. Another calendar under the same name adds to it."""
    rows = _rows(calendar, entries, reader)
    uids, likenesses = {row[1] for row in rows}, {row[3] for row in rows}
    with database.writing():
        old = database.rows("SELECT uid, likeness FROM calendar_entries WHERE calendar = ?", calendar)
        # An invitation file says nothing of the versions that it does not hold.
        whole = all(entry.method in ("", "PUBLISH") for entry in entries)
        replaces = whole and any(uid in uids or likeness in likenesses for uid, likeness in old)
        gone = database.rows(_DELETE.format("calendar = ?"), calendar) if replaces else []
        same = _DELETE.format("+calendar = ? AND uid = ? AND ical = ?")
        _replace(database, gone + [one for row in rows for one in database.rows(same, *row[:3])], rows)


def uids_reaching(database: Database, day: date) -> list[str]:
    """Of the events that last until this day."""
    sql = "SELECT DISTINCT uid FROM calendar_entries WHERE last_day >= ?"
    return [uid for (uid,) in database.rows(sql, day.isoformat())]


def uids_of_account(database: Database, account: str) -> list[str]:
    """Its name may be in any letter case."""
    sql = "SELECT DISTINCT uid FROM calendar_entries WHERE lower(substr(calendar, 1, length(?1))) = lower(?1)"
    return [uid for (uid,) in database.rows(sql, f"account {account} ")]


def versions_of(database: Database, uid: str) -> list[tuple[str, str, bytes]]:
    """Text, reader and entry of each."""
    return database.rows("SELECT ical, reader, entry FROM calendar_entries WHERE uid = ? ORDER BY ical", uid)


def _replace(database: Database, gone: list[tuple[str, str]], rows: list[_Row]) -> None:
    """Adds rows after others were deleted, and notes the UIDs that are not as they were."""
    with database.writing() as connection:
        connection.executemany("INSERT INTO calendar_entries VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        if differing := set(gone) ^ {row[1:3] for row in rows}:
            changes.note(connection, "series", {uid for uid, _ in differing})
            database.changed()
