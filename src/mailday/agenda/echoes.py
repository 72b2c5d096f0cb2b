"""Events that Mailday exported, when a calendar brings them back."""

from collections.abc import Iterable
from datetime import date

from mailday.agenda.tracked import Agenda, Tracked
from mailday.calendars.entries import Entry
from mailday.codec import digest, short_id
from mailday.records import Event

_ECHO = "@event.mailday.invalid"


def uid_of(event: Event) -> str:
    return f"{event.id}@{event.source}.mailday.invalid" if event.source in ("task", "bill") else event.id + _ECHO


def is_echo(entry: Entry) -> bool:
    return entry.uid.endswith(_ECHO)


def add_unknown(agenda: Agenda, echoes: Iterable[Entry], last: date) -> None:
    """An echo of a known event adds nothing. One from another store is an event like any other."""
    known = {name for tracked in agenda.events for name in tracked.ids}
    for entry in sorted(echoes, key=lambda entry: (-entry.sequence, -entry.stamp)):
        anchor, details = digest("event", entry.uid, ""), entry.details
        names = {entry.uid.removesuffix(_ECHO), short_id("e", anchor)}
        if entry.start and known.isdisjoint(names) and entry.start.isoformat()[:10] <= last.isoformat():
            known |= names
            event = Event(
                short_id("e", anchor),
                details.title,
                entry.start,
                entry.end,
                details.status,
                location=details.location,
                busy=details.busy,
            )
            agenda.events.append(Tracked(event, [anchor], uid=entry.uid))
