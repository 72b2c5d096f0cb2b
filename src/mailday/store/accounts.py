"""Accounts, how their last sync went, and the journal of writes to their servers."""

from datetime import date, datetime
from typing import Literal, NamedTuple

from msgspec import Struct

from mailday.core.accounts import Account, WriteKind
from mailday.core.codec import decode, encode
from mailday.store.database import Database


class StoredAccount(Struct, frozen=True):
    """An account, and how far its sync has come."""

    account: Account
    added: datetime  # its first import
    synced: datetime | None
    fault: str
    state: str  # a calendar source's own


class Write(NamedTuple):
    account: str
    kind: WriteKind
    name: str
    data: bytes
    state: Literal["begun", "made", "theirs"] = "begun"
    receipt: str | None = None


def sources(database: Database) -> list[StoredAccount]:
    return [
        StoredAccount(
            decode(data, Account), datetime.fromisoformat(added), synced and datetime.fromisoformat(synced), *rest
        )
        for data, added, synced, *rest in database.rows(
            "SELECT data, added, synced, fault, state FROM accounts ORDER BY name"
        )
    ]


def put(database: Database, account: Account, now: datetime) -> None:
    """An account that is there already keeps its progress."""
    with database.writing():
        database.rows(
            "INSERT INTO accounts (name, data, added) VALUES (?, ?, ?)"
            " ON CONFLICT (name) DO UPDATE SET data = excluded.data, fault = '', state = ''",
            account.name,
            encode(account).decode(),
            now.isoformat(),
        )
        database.changed()


def remove(database: Database, name: str) -> None:
    """Its mail stays, as it last stood."""
    with database.writing():
        database.rows("DELETE FROM uids WHERE folder IN (SELECT key FROM folders WHERE account = ?)", name)
        for table, column in (("folders", "account"), ("writes", "account"), ("accounts", "name")):
            database.rows(f"DELETE FROM {table} WHERE {column} = ?", name)
        note_writing(database, name, "")
        database.set_meta(f"calendar {name}", None)
        database.changed()


def note_sync(database: Database, name: str, now: datetime | None, fault: str) -> None:
    """`now` is None if it did not get through."""
    synced = now and now.isoformat()
    database.rows("UPDATE accounts SET synced = coalesce(?, synced), fault = ? WHERE name = ?", synced, fault, name)


def note_bytes(database: Database, name: str, day: date, total: int) -> None:
    database.set_meta(f"fetched {name}", f"{day} {total}")


def bytes_fetched(database: Database, name: str, day: date) -> int:
    noted, _, total = str(database.meta(f"fetched {name}")).partition(" ")
    return int(total) if noted == str(day) else 0


def note_pause(database: Database, name: str, until: float) -> None:
    database.set_meta(f"pause {name}", until)


def paused_until(database: Database, name: str) -> float:
    return float(database.meta(f"pause {name}") or 0)


def note_writing(database: Database, name: str, fault: str) -> None:
    if fault != writing_fault(database, name):
        database.set_meta(f"writing {name}", fault)


def writing_fault(database: Database, name: str) -> str:
    return str(database.meta(f"writing {name}") or "")


def set_state(database: Database, name: str, state: str) -> None:
    database.rows("UPDATE accounts SET state = ? WHERE name = ?", state, name)


def writes(database: Database) -> list[Write]:
    return [Write(*row) for row in database.rows("SELECT account, kind, name, data, state, receipt FROM writes")]


def journal(database: Database, write: Write) -> None:
    database.rows("INSERT OR REPLACE INTO writes VALUES (?, ?, ?, ?, ?, ?)", *write)


def strike(database: Database, write: Write) -> None:
    database.rows("DELETE FROM writes WHERE account = ? AND kind = ? AND name = ?", *write[:3])
