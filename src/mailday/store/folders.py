"""What is known of each folder of a mail account: a uid is listed first and fetched later, so a sync resumes anywhere.

The terms are those of `sources.mail_source`.
"""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from mailday.mail.message import Flag
from mailday.store.database import Database
from mailday.store.intake import Intake

# A cursor is kept as a blob in `modseq`. Format 1 had two numbers in its place, which read as IMAP's cursor.
_CURSOR = "CAST(iif(typeof(modseq) = 'blob', modseq, json_array(next_uid, modseq)) AS TEXT)"
_NUMBER = re.compile(r"[1-9][0-9]{0,17}")


class Known(NamedTuple):
    key: int
    validity: int
    cursor: str
    messages: int
    role: int


def stored_uid(uid: str) -> int | bytes:
    """Numbers sort as numbers. Anything else is a blob, since the column would turn the text "007" into 7."""
    return int(uid) if _NUMBER.fullmatch(uid) else uid.encode()


def known(database: Database, account: str) -> dict[str, Known]:
    sql = f"SELECT name, key, validity, {_CURSOR}, messages, role FROM folders WHERE account = ?"
    return {name: Known(*rest) for name, *rest in database.rows(sql, account)}


def create(database: Database, account: str, name: str, validity: int, role: Flag) -> Known:
    sql = "INSERT INTO folders (account, name, validity, role, modseq) VALUES (?, ?, ?, ?, x'') RETURNING key"
    return Known(database.value(sql, account, name, validity, int(role)), validity, "", 0, role)


def forget(database: Database, folder: int) -> None:
    with database.writing():
        _settle(database, database.rows("DELETE FROM uids WHERE folder = ? RETURNING message", folder))
        database.rows("DELETE FROM folders WHERE key = ?", folder)


def uids(database: Database, folder: int) -> set[str]:
    return {uid for (uid,) in database.rows("SELECT CAST(uid AS TEXT) FROM uids WHERE folder = ?", folder)}


def _settle(database: Database, messages: Iterable[tuple[int | None]]) -> None:
    with database.writing() as connection:
        if sum(Intake(connection).settle_flags(key) for (key,) in set(messages) if key):
            database.changed()


def update(
    database: Database,
    folder: int,
    cursor: str,
    new: Mapping[str, bool],
    gone: Collection[str],
    flags: Mapping[str, Flag],
) -> None:
    """One look at the folder, whole or not at all. `new` says of each uid whether it is recent."""
    with database.writing() as connection:
        rows = [(folder, stored_uid(uid), recent) for uid, recent in new.items()]
        added = connection.executemany("INSERT OR IGNORE INTO uids (folder, uid, recent) VALUES (?, ?, ?)", rows)
        sql = "DELETE FROM uids WHERE folder = ? AND uid = ? RETURNING message"
        removed = [row for uid in gone for row in connection.execute(sql, (folder, stored_uid(uid)))]
        sql = "UPDATE uids SET flags = ?1 WHERE folder = ?2 AND uid = ?3 AND flags != ?1 RETURNING message"
        flagged = [row for uid, one in flags.items() for row in database.rows(sql, int(one), folder, stored_uid(uid))]
        _settle(database, removed + flagged)
        sql = "UPDATE folders SET modseq = ?, messages = messages + ? WHERE key = ?"
        database.rows(sql, cursor.encode(), added.rowcount - len(removed), folder)


def waiting(database: Database, folder: int, *, recent: bool) -> list[str]:
    """The highest first."""
    sql = (
        "SELECT CAST(uid AS TEXT) FROM uids INDEXED BY waiting_uids"
        " WHERE folder = ? AND waiting AND recent = ? ORDER BY uid DESC"
    )
    return [uid for (uid,) in database.rows(sql, folder, recent)]


def give_up(database: Database, folder: int, uid: str) -> None:
    database.rows("UPDATE uids SET waiting = 0 WHERE folder = ? AND uid = ?", folder, stored_uid(uid))


def starred(database: Database) -> list[tuple[int, str, bool]]:
    """Message, account, and whether it was recent, of each starred copy that is not deleted or junk."""
    sql = "SELECT message, account, recent FROM uids JOIN folders ON folder = key WHERE message AND flags & ? = ?"
    return database.rows(sql, int(Flag.FLAGGED | Flag.DELETED | Flag.JUNK), int(Flag.FLAGGED))


def count_waiting(database: Database, account: str) -> int:
    sql = "SELECT count(*) FROM uids INDEXED BY waiting_uids JOIN folders ON folder = key WHERE waiting AND account = ?"
    return int(database.value(sql, account))


def match_by_id(database: Database, folder: int, ids: Mapping[str, str], flags: Flag) -> None:
    """Note copies that are known by their Message-ID alone."""
    with database.writing():
        sql = (
            "UPDATE uids SET waiting = 0, flags = ?, message = (SELECT message FROM message_ids WHERE id = ?)"
            " WHERE folder = ? AND uid = ? RETURNING message"
        )
        _settle(
            database,
            [row for uid, name in ids.items() for row in database.rows(sql, int(flags), name, folder, stored_uid(uid))],
        )


def copies(database: Database, keys: Iterable[int]) -> list[tuple[int, str, str, int, str, int]]:
    """Message, account, folder, validity, uid and flags of each copy on a server."""
    return database.rows(
        "SELECT message, account, name, validity, CAST(uid AS TEXT), flags FROM uids JOIN folders ON folder = key"
        " WHERE message IN (SELECT value FROM json_each(?)) ORDER BY account, name, uid",
        json.dumps(list(keys)),
    )
