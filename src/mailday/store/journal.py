"""The user's decisions. Entries are added, never changed: undo adds one that voids another."""

import json

from msgspec.structs import replace

from mailday.agenda.decisions import Decision, Target
from mailday.core.codec import decode, encode
from mailday.store.database import Database


def append(database: Database, decision: Decision, voids: int | None = None) -> Decision:
    with database.writing() as connection:
        sql = "INSERT INTO decisions (decision, voids) VALUES (?, ?)"
        number = connection.execute(sql, (encode(decision).decode(), voids)).lastrowid
    return replace(decision, number=number)


def history(database: Database) -> list[Decision]:
    """Oldest first, without the entries of undo itself."""
    rows = database.rows("SELECT number, decision, voids FROM decisions ORDER BY number")
    voided = {voids for _, _, voids in rows}
    return [
        replace(decode(text, Decision), number=number, undone=number in voided)
        for number, text, voids in rows
        if not voids
    ]


def latest(database: Database, limit: int, skip: int) -> list[Decision]:
    """A stretch of the history, newest first. One that was made again is left out for its new entry."""
    sql = (
        "SELECT number, decision, number IN (SELECT voids FROM decisions WHERE voids) FROM decisions"
        " WHERE voids IS NULL AND number NOT IN"
        " (SELECT json_extract(decision, '$.redoes') FROM decisions WHERE instr(decision, ',\"redoes\":'))"
        " ORDER BY number DESC LIMIT ? OFFSET ?"
    )
    rows = database.rows(sql, limit, skip)
    return [replace(decode(text, Decision), number=number, undone=bool(undone)) for number, text, undone in rows]


def changed_between(database: Database, after: int, last: int) -> list[Decision]:
    """The decisions that were made or undone by these entries, oldest first."""
    rows = database.rows("SELECT number, voids FROM decisions WHERE number > ? AND number <= ?", after, last)
    voided = {voids for _, voids in rows}
    wanted = json.dumps([voids or number for number, voids in rows])
    sql = "SELECT number, decision FROM decisions WHERE number IN (SELECT value FROM json_each(?)) ORDER BY number"
    return [replace(decode(text, Decision), number=n, undone=n in voided) for n, text in database.rows(sql, wanted)]


def last_by(database: Database, time: float, after: int) -> int:
    """The entry before the first one that was made later than this time, and not before the entry `after`."""
    sql = (
        "SELECT min(number) FROM decisions WHERE number > ? AND 0 + strftime('%s', json_extract(decision, '$.at')) > ?"
    )
    later: int | None = database.value(sql, after, time)
    return later - 1 if later else length(database)


def numbered(database: Database, number: int) -> Decision:
    text = database.value("SELECT decision FROM decisions WHERE number = ?", number)
    return replace(decode(text, Decision), number=number)


def standing(database: Database) -> list[Decision]:
    return [decision for decision in history(database) if not decision.undone]


def length(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(number), 0) FROM decisions"))


def targets(database: Database, kind: str) -> list[Target]:
    """Of the decisions that stand, oldest first."""
    # Decoding all of a long journal would cost more than the rest of most commands.
    sql = (
        "SELECT decision FROM decisions WHERE instr(decision, ?)"
        " AND number NOT IN (SELECT voids FROM decisions WHERE voids) ORDER BY number"
    )
    decisions = (decode(text, Decision) for (text,) in database.rows(sql, f'"kind":"{kind}"'))
    return [target for decision in decisions for target in decision.targets if target.kind == kind]
