"""Writing messages and their copies. Call these within a write transaction."""

import sqlite3
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mailday.mail.message import FOLDED_FLAGS, Flag
from mailday.store import changes

if TYPE_CHECKING:  # `plan` comes by here, and has no time for the reader
    from mailday.store.rows import MessageRow

# These hold for a message only if they hold for each of its copies; the rest, if for any.
_OF_ALL_COPIES = Flag.DELETED | Flag.DRAFT | Flag.JUNK


def merged_flags(copies: Sequence[int]) -> Flag:
    if len(copies) == 1:
        return Flag(copies[0])
    kept = [flags for flags in copies if not flags & Flag.DELETED] or copies
    anywhere, everywhere = 0, int(_OF_ALL_COPIES)
    for flags in copies:
        anywhere |= flags
    for flags in kept:
        everywhere &= flags
    return Flag(anywhere & ~int(_OF_ALL_COPIES) | everywhere)


class Intake:
    def __init__(self, connection: sqlite3.Connection, run: int = 0, first_import: float = 0) -> None:
        self._connection = connection
        self._execute = connection.execute
        self._execute_many = connection.executemany
        self._run = run
        self._first_import = first_import
        self._places: dict[str, int] = {}

    def add(self, row: "MessageRow", bytes_fingerprint: int) -> bool:
        """Whether the message is new."""
        prints = (bytes_fingerprint, *row.fingerprints)
        known = self._execute(
            "SELECT DISTINCT key, preference FROM fingerprints JOIN messages ON key = message"
            f" WHERE fingerprint IN ({', '.join('?' * len(prints))}) ORDER BY preference",
            prints,
        ).fetchall()
        if known:
            (key, preference), *twins = known
            for twin, _ in twins:
                self._merge(twin, key)
            if row.preference < preference:
                self._execute("UPDATE messages SET preference = ? WHERE key = ?", (row.preference, key))
                self._execute("UPDATE sources SET data = ? WHERE message = ?", (row.source, key))
                self.reread(key, row)
        else:
            key = self._insert(row)
        self._execute_many("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", [(mark, key) for mark in prints])
        self._execute("INSERT OR IGNORE INTO message_ids VALUES (?, ?)", (key, row.id))
        self._index(key, row)
        return not known

    def _insert(self, row: "MessageRow") -> int:
        key = self._execute(
            "INSERT INTO messages (at, written, preference, first_import, matters_until, billing, author, recipients,"
            " delivered_to, topic) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (row.at.timestamp(), row.at.isoformat(), row.preference, self._first_import, *_derived(row)),
        ).lastrowid
        assert key
        self._execute("INSERT INTO sources VALUES (?, ?)", (key, row.source))
        self._execute("INSERT INTO readings VALUES (?, ?, ?)", (key, row.reader, row.reading))
        self._execute(
            "INSERT INTO search (rowid, subject, sender, recipients, body) VALUES (?, ?, ?, ?, ?)", (key, *row.words)
        )
        return key

    def reread(self, key: int, row: "MessageRow") -> None:
        self._execute(
            "UPDATE messages SET matters_until = ?, billing = ?, author = ?, recipients = ?, delivered_to = ?,"
            " topic = ? WHERE key = ?",
            (*_derived(row), key),
        )
        self._execute("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", (key, row.reader, row.reading))
        self._index(key, row)

    def _index(self, key: int, row: "MessageRow") -> None:
        changes.note(self._connection, "message", [key])
        self._execute_many("INSERT OR IGNORE INTO links VALUES (?, ?)", [(link, key) for link in row.links])
        if row.personal:
            letters = [(row.author, recipient, row.at.timestamp(), row.topic) for recipient in row.recipients]
            self._execute_many("INSERT OR IGNORE INTO letters VALUES (?, ?, ?, ?)", letters)

    def _merge(self, twin: int, key: int) -> None:
        """A third copy has shown two stored messages to be one."""
        changes.note(self._connection, "message", [twin])
        moved = "source = ?1, data = json_set(CAST(data AS TEXT), '$.claim.source', ?1)"
        self._execute(f"UPDATE anchors SET {moved} WHERE source = ?2", (key, twin))
        for table in ("fingerprints", "message_ids", "copies", "uids", "links"):
            self._execute(f"UPDATE OR REPLACE {table} SET message = ? WHERE message = ?", (key, twin))
        for table, column in (("messages", "key"), ("sources", "message"), ("readings", "message")):
            self._execute(f"DELETE FROM {table} WHERE {column} = ?", (twin,))

    def note_copy(self, bytes_fingerprint: int, place: str, flags: Flag) -> None:
        if place not in self._places:
            self._execute("INSERT OR IGNORE INTO places (name) VALUES (?)", (place,))
            self._places[place] = self._execute("SELECT key FROM places WHERE name = ?", (place,)).fetchone()[0]
        where = self._places[place]
        key = self._seen(bytes_fingerprint)
        # A place seen again gives the flags anew. Within one import it may hold the message twice.
        sql = "SELECT flags FROM copies WHERE message = ? AND place = ? AND run = ?"
        here = merged_flags([flags, *(old for (old,) in self._execute(sql, (key, where, self._run)))])
        self._execute("INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?)", (key, where, int(here), self._run))
        self.settle_flags(key)

    def note_uid(self, bytes_fingerprint: int | None, folder: int, uid: int | bytes, flags: Flag) -> None:
        """A copy on a server has been fetched. With no fingerprint, nothing is kept of it."""
        key = None if bytes_fingerprint is None else self._seen(bytes_fingerprint)
        sql = "UPDATE uids SET waiting = 0, message = ?, flags = ? WHERE folder = ? AND uid = ?"
        self._execute(sql, (key, int(flags), folder, uid))
        if key:
            self.settle_flags(key)

    def _seen(self, bytes_fingerprint: int) -> int:
        (key,) = self._execute(
            "SELECT message FROM fingerprints WHERE fingerprint = ?", (bytes_fingerprint,)
        ).fetchone()
        sql = "UPDATE messages SET first_import = ?1 WHERE key = ?2 AND first_import > ?1"
        if self._execute(sql, (self._first_import, key)).rowcount:
            changes.note(self._connection, "copy", [key])
        return int(key)

    def settle_flags(self, key: int) -> bool:
        """Whether they changed. A message that has left every folder stays as it last was."""
        sql = "SELECT flags FROM copies WHERE message = ?1 UNION ALL SELECT flags FROM uids WHERE message = ?1"
        if not (copies := [flags for (flags,) in self._execute(sql, (key,))]):
            return False
        (old,), new = self._execute("SELECT flags FROM messages WHERE key = ?", (key,)).fetchone(), merged_flags(copies)
        if old != new:
            self._execute("UPDATE messages SET flags = ? WHERE key = ?", (int(new), key))
        if (old ^ new) & FOLDED_FLAGS:
            changes.note(self._connection, "copy", [key])
        return bool(old != new)


def _derived(row: "MessageRow") -> tuple[object, ...]:
    return row.matters_until, row.billing, row.author, " ".join(row.recipients), row.delivered_to, row.topic
