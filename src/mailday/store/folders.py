"""What is known of each IMAP folder: a UID is listed first and fetched later, so a sync resumes anywhere."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from mailday.mail.message import Flag
from mailday.store.database import Database
from mailday.store.intake import Intake


class Known(NamedTuple):
    key: int
    validity: int
    next_uid: int
    modseq: int | None
    messages: int
    role: int


def known(database: Database, account: str) -> dict[str, Known]:
    sql = "SELECT name, key, validity, next_uid, modseq, messages, role FROM folders WHERE account = ?"
    return {name: Known(*rest) for name, *rest in database.rows(sql, account)}


def create(database: Database, account: str, name: str, validity: int, role: Flag) -> Known:
    sql = "INSERT INTO folders (account, name, validity, role) VALUES (?, ?, ?, ?) RETURNING key"
    return Known(database.value(sql, account, name, validity, int(role)), validity, 1, None, 0, role)


def forget(database: Database, folder: int) -> None:
    with database.writing():
        _unlist(database, folder, uids(database, folder))
        database.rows("DELETE FROM folders WHERE key = ?", folder)


def uids(database: Database, folder: int, *, recent: bool = False) -> set[int]:
    sql = "SELECT uid FROM uids WHERE folder = ?" + " AND recent" * recent
    return {uid for (uid,) in database.rows(sql, folder)}


def _unlist(database: Database, folder: int, gone: Collection[int]) -> None:
    sql = "DELETE FROM uids WHERE folder = ? AND uid IN (SELECT value FROM json_each(?)) RETURNING message"
    _settle(database, database.rows(sql, folder, json.dumps(list(gone))))


def _settle(database: Database, messages: Iterable[tuple[int | None]]) -> None:
    with database.writing() as connection:
        if sum(Intake(connection).settle_flags(key) for (key,) in set(messages) if key):
            database.changed()


def update(
    database: Database, now: Known, new: Mapping[int, bool], gone: Collection[int], flags: Mapping[int, Flag]
) -> None:
    """One look at the folder, whole or not at all. `new` says of each UID whether it is recent."""
    with database.writing() as connection:
        rows = [(now.key, uid, recent) for uid, recent in new.items()]
        connection.executemany("INSERT OR IGNORE INTO uids (folder, uid, recent) VALUES (?, ?, ?)", rows)
        _unlist(database, now.key, gone)
        sql = "UPDATE uids SET flags = ?1 WHERE folder = ?2 AND uid = ?3 AND flags != ?1 RETURNING message"
        _settle(database, [row for uid, one in flags.items() for row in database.rows(sql, int(one), now.key, uid)])
        database.rows(
            "UPDATE folders SET next_uid = ?2, modseq = ?3, messages = messages + ?4 WHERE key = ?1",
            now.key,
            now.next_uid,
            now.modseq,
            len(new) - len(gone),
        )


def waiting(database: Database, folder: int, *, recent: bool) -> list[int]:
    """Newest first."""
    sql = "SELECT uid FROM uids INDEXED BY waiting_uids WHERE folder = ? AND waiting AND recent = ? ORDER BY uid DESC"
    return [uid for (uid,) in database.rows(sql, folder, recent)]


def count_waiting(database: Database, account: str) -> int:
    sql = "SELECT count(*) FROM uids INDEXED BY waiting_uids JOIN folders ON folder = key WHERE waiting AND account = ?"
    return int(database.value(sql, account))


def match_by_id(database: Database, folder: int, ids: Mapping[int, str], flags: Flag) -> None:
    """Note copies that are known by their Message-ID alone."""
    with database.writing():
        sql = (
            "UPDATE uids SET waiting = 0, flags = ?, message = (SELECT message FROM message_ids WHERE id = ?)"
            " WHERE folder = ? AND uid = ? RETURNING message"
        )
        _settle(
            database, [row for uid, name in ids.items() for row in database.rows(sql, int(flags), name, folder, uid)]
        )


def copies(database: Database, keys: Iterable[int]) -> list[tuple[int, str, str, int, int, int]]:
    """Message, account, folder, UIDVALIDITY, UID and flags of each copy on a server."""
    return database.rows(
        "SELECT message, account, name, validity, uid, flags FROM uids JOIN folders ON folder = key"
        " WHERE message IN (SELECT value FROM json_each(?)) ORDER BY account, name, uid",
        json.dumps(list(keys)),
    )
