"""Events that Mailday exported, when a calendar brings them back. Their steps come after all others."""

from collections.abc import Sequence

from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.ledger import Ledger
from mailday.calendars.entries import Entry
from mailday.core.codec import digest
from mailday.core.records import Event

_ECHO = "@event.mailday.invalid"


def uid_of(event: Event) -> str:
    return f"{event.id}@{event.source}.mailday.invalid" if event.source in ("task", "bill") else event.id + _ECHO


def is_echo(uid: str) -> bool:
    return uid.endswith(_ECHO)


def place_echo(ledger: Ledger, versions: Sequence[Entry]) -> None:
    """An echo of a known event tells only where the user has moved it. One from another store is an event."""
    entry = max(versions, key=lambda entry: (entry.sequence, entry.stamp))
    if not entry.start:
        return
    known = [
        one
        for one in ledger.find(TrackedEvent, [("id", entry.uid.removesuffix(_ECHO).partition("~")[0])])
        if not one.removed
    ]
    for tracked in (tracked for tracked in known if tracked.booked):
        tracked.copy = entry.start, entry.end
    if not known:
        details = entry.details
        event = Event(
            "", details.title, entry.start, entry.end, details.status, location=details.location, busy=details.busy
        )
        ledger.add(TrackedEvent(event, digest("event", entry.uid, ""), uid=entry.uid))
