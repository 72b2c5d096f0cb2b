"""What has left the plan, by how it left."""

from datetime import date
from typing import Any

from msgspec import Struct

from mailday.agenda.kinds.tasks import TrackedTask, is_snoozed
from mailday.agenda.tracked import PENDING, Tracked
from mailday.app.workspace import Workspace
from mailday.core.records import Event, Suggestion, When
from mailday.core.settings import Settings
from mailday.core.times import instant, localised

SHELVES = ("finished", "dropped", "paid", "snoozed", "expired")

_BY_STATUS = {"done": "finished", "dropped": "dropped", "dismissed": "dropped", "paid": "paid"}


class Shelved(Struct, frozen=True):
    id: str
    kind: str
    title: str
    when: When  # it left; for what is snoozed, when it comes back
    why: str


def _shelf_of(tracked: Tracked[Any], settings: Settings) -> tuple[str, When | None]:
    record, now = tracked.record, settings.clock()
    if isinstance(record, Suggestion):
        return "", None
    if isinstance(record, Event):
        is_dropped = record.status == "cancelled" and "status" in tracked.decided
        return "dropped" if is_dropped else "finished" * record.attended, tracked.changed_at
    if isinstance(tracked, TrackedTask) and tracked.as_of(now).status == "expired":
        is_moot = tracked.role in ("rsvp", "preparation")
        return "expired" * (not is_moot), min(filter(None, (tracked.ends, tracked.expires)), default=None)
    if record.status in PENDING and is_snoozed(record, now, settings.tz):
        return "snoozed", record.snoozed_until
    return _BY_STATUS.get(record.status, ""), tracked.closed.at if tracked.closed else tracked.changed_at


def shelved(workspace: Workspace, shelf: str) -> list[Shelved]:
    """The latest first; of what is snoozed, the next to come back."""
    settings, found = workspace.settings, []
    for tracked in workspace.agenda(closed_since=None if shelf == "snoozed" else date.min).everything():
        name, when = _shelf_of(tracked, settings)
        if name == shelf:
            why = tracked.closed.what if tracked.closed and tracked.closed.email_id else ""
            when = localised(when or settings.clock(), settings.tz)
            found.append(Shelved(tracked.record.id, tracked.group, tracked.title_of(tracked.record), when, why))
    return sorted(found, key=lambda one: instant(one.when, settings.tz), reverse=shelf != "snoozed")
