"""The user's decisions. Entries are added, never changed: undo adds one that voids another."""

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


def standing(database: Database) -> list[Decision]:
    return [decision for decision in history(database) if not decision.undone]


def length(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(number), 0) FROM decisions"))


def targets(database: Database, kind: str) -> list[Target]:
    """Of the decisions that stand, oldest first."""
    return [target for decision in standing(database) for target in decision.targets if target.kind == kind]
