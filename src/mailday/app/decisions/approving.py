"""Approving replies and events. The decision holds exactly what will be written, and where."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from mailday.agenda.decisions import Target
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.tracked import Tracked
from mailday.app.decisions import deciding, drafts
from mailday.app.queries.connected import address_to
from mailday.app.queries.suggesting import all_as_of_now
from mailday.app.workspace import Workspace
from mailday.core.accounts import WriteKind
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series
from mailday.sources.writes import writable_calendars
from mailday.store import accounts, folders, journal
from mailday.store.accounts import StoredAccount


def replies(
    workspace: Workspace, found: Sequence[TrackedSuggestion], edits: Mapping[str, str] = {}
) -> deciding.Outcome:
    """Not journalled yet. A reply's text and times are fixed as they stand, or as `edits` has them."""
    changes: list[tuple[Tracked[Any], dict[str, Any]]] = []
    written = []
    for tracked, suggestion in zip(found, all_as_of_now(found, workspace.agenda(), workspace.settings), strict=True):
        if suggestion.status != "waiting":
            raise MaildayError(f"{suggestion.id} is {suggestion.status}", "`mailday suggestions list` shows what waits")
        changes.append((tracked, {"status": "approved", "body": suggestion.body, "slots": suggestion.slots, **edits}))
        if suggestion.kind == "compose_reply":
            message = drafts.draft_of(workspace, tracked, replace(suggestion, **edits))
            written.append(draft_target(workspace, tracked, message))
    return deciding.prepare(workspace, "approve", changes, more=written)


def draft_target(workspace: Workspace, tracked: Tracked[Any], message: bytes) -> Target:
    values = {"name": tracked.record.id, "message": message.decode()}
    values |= address_to(home) if (home := _account_of(workspace, tracked)) else {}
    return Target("draft", tuple(tracked.anchors), values, messages=tuple(tracked.messages))


def _account_of(workspace: Workspace, tracked: Tracked[Any]) -> StoredAccount | None:
    """A draft goes only to the account that holds its thread: work mail must not land in a private one."""
    holders = {account for _, account, *_ in folders.copies(workspace.database(), tracked.messages)}
    able = _able_to_write(workspace, "draft")
    if not tracked.messages and len(able) == 1:
        return able[0]
    return next((stored for stored in able if stored.account.name in holders), None)


def _able_to_write(workspace: Workspace, kind: WriteKind) -> list[StoredAccount]:
    return [stored for stored in accounts.sources(workspace.database()) if kind in stored.account.source_kind.writes]


def events(workspace: Workspace, found: Sequence[TrackedEvent], calendar: str | None) -> deciding.Outcome:
    """Not journalled yet. With a CalDAV account, an event that is in no calendar is also booked there."""
    unlisted = [tracked for tracked in found if tracked.record.source != "calendar"]
    place = _calendar(workspace, calendar) if unlisted else None
    bookings = _bookings(workspace, unlisted, *place) if place else []
    changes = [(tracked, {"status": "confirmed"}) for tracked in found]
    return deciding.prepare(workspace, "approve", changes, more=bookings)


def _bookings(
    workspace: Workspace, found: Sequence[TrackedEvent], source: StoredAccount, calendar_url: str
) -> list[Target]:
    from mailday.app.queries.exporting import ical, vevent

    earlier = {target.anchors[0]: target.values for target in journal.targets(workspace.database(), "booking")}
    bookings = []
    for tracked in found:
        people = f"With {series(tracked.people)}." * bool(any(tracked.people))
        event = replace(tracked.record, status="confirmed", note=people)
        values = {"url": f"{calendar_url.rstrip('/')}/mailday-{event.id}.ics", **address_to(source)}
        # Approving it again updates the copy that is there.
        values |= next((earlier[anchor] for anchor in tracked.anchors if anchor in earlier), {})
        values |= {"ical": ical([vevent(event, workspace.settings.clock())]).decode(), "start": event.start.isoformat()}
        bookings.append(Target("booking", tuple(tracked.anchors), values))
    return bookings


def _calendar(workspace: Workspace, wanted: str | None) -> tuple[StoredAccount, str] | None:
    able = _able_to_write(workspace, "event")
    if not able and not wanted:
        return None
    choices = [(one, url, name) for one in able for url, name in writable_calendars(one.account).users.items()]
    wanted = wanted or workspace.settings.calendar
    fitting = [
        (one, url, name)
        for one, url, name in choices
        if not wanted or wanted.casefold() in (name.casefold(), one.account.name.casefold())
    ]
    if len(fitting) != 1:
        names = series([f"`{name}`" for _, _, name in fitting or choices], "or")
        remedy = f"Choose {names} with --calendar, or set `calendar`" if names else "Add a CalDAV account that has one"
        raise MaildayError(
            "It is not clear which calendar to write to" if fitting else "No such calendar can be written to", remedy
        )
    return fitting[0][:2]
