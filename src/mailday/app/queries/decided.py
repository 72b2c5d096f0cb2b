"""The journal of decisions, as the user sees it."""

from datetime import datetime

from msgspec import Struct

from mailday.agenda.decisions import Decision
from mailday.app.workspace import Workspace
from mailday.store import journal


class HistoryEntry(Struct, frozen=True):
    number: int
    at: datetime
    verb: str
    summary: str
    ids: tuple[str, ...]
    undone: bool


def entry_of(decision: Decision) -> HistoryEntry:
    ids = tuple(target.snapshot["id"] for target in decision.targets if target.snapshot)
    return HistoryEntry(decision.number, decision.at, decision.verb, decision.summary, ids, decision.undone)


def latest(workspace: Workspace, limit: int, skip: int) -> list[HistoryEntry]:
    return list(map(entry_of, journal.latest(workspace.database(), limit, skip)))


def latest_number(workspace: Workspace) -> int:
    return journal.length(workspace.database())


def since(workspace: Workspace, number: int) -> list[HistoryEntry]:
    """Oldest first."""
    database = workspace.database()
    return [entry_of(one) for one in journal.changed_between(database, number, journal.length(database))]


def history(workspace: Workspace) -> list[HistoryEntry]:
    """Newest first."""
    return [entry_of(decision) for decision in reversed(journal.history(workspace.database()))]
