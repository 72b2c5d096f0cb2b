"""What has left the plan, by how it left."""

from datetime import date
from typing import Any

from msgspec import Struct

from mailday.agenda.kinds.tasks import TrackedTask, is_snoozed
from mailday.agenda.tracked import PENDING, Tracked
from mailday.app.workspace import Workspace
from mailday.core.records import Event, Suggestion, When
from mailday.core.settings import Settings
from mailday.core.times import DAY, day_of, instant, localised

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


def _since(workspace: Workspace, shelf: str, day: date | None) -> list[Shelved]:
    settings, found = workspace.settings, []
    for tracked in workspace.agenda(closed_since=day).everything():
        name, when = _shelf_of(tracked, settings)
        if name == shelf and (when := localised(when or settings.clock(), settings.tz)):
            why = tracked.closed.what if tracked.closed and tracked.closed.email_id else ""
            found.append(Shelved(tracked.record.id, tracked.group, tracked.title_of(tracked.record), when, why))
    found = [one for one in found if not day or day_of(one.when, settings.tz) >= day]
    return sorted(found, key=lambda one: instant(one.when, settings.tz), reverse=shelf != "snoozed")


def shelved(workspace: Workspace, shelf: str, limit: int) -> list[Shelved]:
    """The latest first; of what is snoozed, the next to come back. It looks back no further than it must."""
    if shelf == "snoozed":
        return _since(workspace, shelf, None)[:limit]
    today = workspace.settings.clock().date()
    for day in (today - 3 * DAY, today - 30 * DAY, date.min):
        if len(found := _since(workspace, shelf, day)) >= limit:
            break
    return found[:limit]
