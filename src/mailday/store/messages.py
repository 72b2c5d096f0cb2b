"""Finding stored messages."""

import json
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from mailday.store.database import Database

_PAGE = 500


class Stored(NamedTuple):
    key: int
    flags: int
    written: str
    first_import: float
    ids: str  # separated by line feeds
    reader: str
    reading: bytes


_SELECT = (
    "SELECT key, flags, written, first_import,"
    " (SELECT group_concat(id, char(10)) FROM message_ids WHERE message = key), reader, data"
    " FROM messages JOIN readings ON message = key"
)


def _listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def is_empty(database: Database) -> bool:
    return not database.value(
        "SELECT EXISTS (SELECT 1 FROM messages) OR EXISTS (SELECT 1 FROM calendar_entries)"
        " OR EXISTS (SELECT 1 FROM decisions) OR EXISTS (SELECT 1 FROM accounts)"
    )


def count(database: Database) -> int:
    return int(database.value("SELECT count(*) FROM messages"))


def has_bytes(database: Database, fingerprint: int) -> bool:
    return database.value("SELECT 1 FROM fingerprints WHERE fingerprint = ?", fingerprint) is not None


def by_keys(database: Database, keys: Iterable[int]) -> list[Stored]:
    rows = database.rows(f"{_SELECT} WHERE key IN (SELECT value FROM json_each(?)) ORDER BY at, key", _listed(keys))
    return [Stored(*row) for row in rows]


def newest_first(database: Database, since: datetime | None = None) -> Iterator[Stored]:
    """In pages, so that no mailbox is held in memory."""
    earliest, last = since.timestamp() if since else -1e18, (1e18, 0)
    while page := database.rows(
        "SELECT at, key FROM messages WHERE at >= ? AND (at, key) < (?, ?) ORDER BY at DESC, key DESC LIMIT ?",
        earliest,
        *last,
        _PAGE,
    ):
        yield from reversed(by_keys(database, (key for _, key in page)))
        last = page[-1]


def keys_with_id(database: Database, message_id: str) -> list[int]:
    """Those with exactly this id, else the first few whose id starts with it."""
    exact = database.rows("SELECT message FROM message_ids WHERE id = ?", message_id)
    started = "SELECT DISTINCT message FROM message_ids WHERE id > ?1 AND id < ?1 || char(1114111) LIMIT 6"
    return [key for (key,) in exact or database.rows(started, message_id)]


def keys_ending_in(database: Database, remainder: int, modulus: int) -> list[int]:
    sql = "SELECT key FROM messages WHERE key IN (SELECT value FROM json_each(?)) LIMIT 6"
    return [key for (key,) in database.rows(sql, _listed(range(remainder, last_key(database) + 1, modulus)))]


def source(database: Database, key: int) -> bytes:
    return zlib.decompress(database.value("SELECT data FROM sources WHERE message = ?", key))


def sources(database: Database) -> Iterator[tuple[int, str, bytes]]:
    """Key, time of writing and bytes of every message."""
    last = 0
    sql = "SELECT key, written, data FROM messages JOIN sources ON message = key WHERE key > ? ORDER BY key LIMIT 20"
    while page := database.rows(sql, last):
        yield from ((key, written, zlib.decompress(data)) for key, written, data in page)
        last = page[-1][0]


def live_keys(database: Database, since: datetime, bills_since: datetime, among: Collection[int] | None) -> set[int]:
    """Each message with a date since then, or about a bill, and the rest of its thread. `among` are whole threads."""
    dated, billing = "matters_until >= ?1", "billing AND at >= ?2"
    if among is None:
        sql, values = f"SELECT key FROM messages WHERE {dated} UNION SELECT key FROM messages WHERE {billing}", []
    else:
        sql = f"SELECT m.key FROM json_each(?3) CROSS JOIN messages AS m ON m.key = value WHERE {dated} OR {billing}"
        values = [_listed(among)]
    rows = database.rows(sql, since.timestamp(), bills_since.timestamp(), *values)
    return whole_threads(database, {key for (key,) in rows})


def read_by_another(database: Database, keys: Iterable[int], reader: str) -> list[int]:
    """Those of the messages whose stored reading is not this reader's."""
    sql = "SELECT message FROM readings WHERE message IN (SELECT value FROM json_each(?)) AND reader != ?"
    return [key for (key,) in database.rows(sql, _listed(keys), reader)]


def replace_readings(database: Database, readings: Mapping[int, bytes], reader: str) -> None:
    for key, data in readings.items():
        database.rows("UPDATE readings SET data = ? WHERE message = ? AND reader = ?", data, key, reader)


def time_after(database: Database, after: float, count: int) -> float | None:
    """Of the message that comes this many after a time, if there are so many."""
    time: float | None = database.value(
        "SELECT at FROM messages WHERE at > ? ORDER BY at LIMIT 1 OFFSET ?", after, count
    )
    return time


def up_to(database: Database, keys: Iterable[int], until: float) -> list[int]:
    """Those of the messages that are not later than this time."""
    return list(times(database, keys, until))


def between(database: Database, after: float, until: float) -> list[int]:
    return [key for (key,) in database.rows("SELECT key FROM messages WHERE at > ? AND at <= ?", after, until)]


def envelopes(database: Database, keys: Iterable[int]) -> list[tuple[float, str, list[str], int]]:
    """Time, author, recipients and subject, oldest first."""
    sql = "SELECT at, author, recipients, topic FROM messages WHERE key IN (SELECT value FROM json_each(?)) ORDER BY at"
    return [(at, author, to.split(), topic) for at, author, to, topic in database.rows(sql, _listed(keys))]


def flags(database: Database, key: int) -> int:
    return int(database.value("SELECT flags FROM messages WHERE key = ?", key) or 0)


def linked(database: Database, link: int) -> list[int]:
    return [key for (key,) in database.rows("SELECT message FROM links WHERE link = ?", link)]


def whole_threads(database: Database, keys: set[int]) -> set[int]:
    found, fresh, followed = set(keys), keys, set[int]()
    while fresh:
        rows = database.rows("SELECT link FROM links WHERE message IN (SELECT value FROM json_each(?))", _listed(fresh))
        links = {link for (link,) in rows} - followed
        followed |= links
        rows = database.rows("SELECT message FROM links WHERE link IN (SELECT value FROM json_each(?))", _listed(links))
        fresh = {key for (key,) in rows} - found
        found |= fresh
    return found


def latest_up_to(database: Database, now: datetime) -> float | None:
    latest: float | None = database.value("SELECT max(at) FROM messages WHERE at <= ?", now.timestamp())
    return latest


def last_key(database: Database) -> int:
    """About how many there are, at no cost."""
    return int(database.value("SELECT max(key) FROM messages") or 0)


def times(database: Database, keys: Iterable[int], until: float) -> dict[int, float]:
    """Of those of the messages that are not later than this time."""
    sql = "SELECT key, at FROM messages WHERE key IN (SELECT value FROM json_each(?)) AND +at <= ?"
    return dict(database.rows(sql, _listed(keys), until))


def _any_of(forms: Iterable[str]) -> str:
    """Words are never read as query syntax. A form that ends in `*` stands for all that begin so."""
    plain = ((form.removesuffix("*").replace('"', '""').replace("\0", " "), form.endswith("*")) for form in forms)
    return "(" + " OR ".join(f'"{words}"' + "*" * is_start for words, is_start in plain) + ")"


def holding(database: Database, forms: Sequence[str]) -> set[int]:
    sql = "SELECT json_group_array(rowid) FROM search WHERE search MATCH ?"
    return set(json.loads(database.value(sql, _any_of(forms))))


def search(
    database: Database,
    terms: Iterable[tuple[str, Sequence[str]]],
    after: float,
    before: float,
    limit: int,
    skip: int = 0,
) -> list[int]:
    """Newest first. A term is a column (or "") and the forms of its words, one of which must be there."""
    query, matching = _matching(terms)
    sql = f"SELECT key {matching} ORDER BY at DESC, key DESC LIMIT ?4 OFFSET ?5"
    return [key for (key,) in database.rows(sql, after, before, query, limit, skip)]


def count_found(database: Database, terms: Iterable[tuple[str, Sequence[str]]], after: float, before: float) -> int:
    query, matching = _matching(terms)
    return int(database.value(f"SELECT count(*) {matching}", after, before, query))


def _matching(terms: Iterable[tuple[str, Sequence[str]]]) -> tuple[str, str]:
    query = " AND ".join(f"{column}: " * bool(column) + _any_of(forms) for column, forms in terms)
    test = "key IN (SELECT rowid FROM search WHERE search MATCH ?3)" if query else "?3 = ''"
    return query, f"FROM messages WHERE at >= ?1 AND at < ?2 AND {test}"
