"""Events that Mailday exported, when a calendar brings them back."""

from collections.abc import Iterable
from datetime import date

from msgspec.structs import replace

from mailday.agenda.decisions import Decision
from mailday.agenda.tracked import Agenda, Tracked
from mailday.calendars.entries import Entry
from mailday.core.codec import digest, short_id
from mailday.core.records import Event
from mailday.core.times import full_words, parse_iso

_ECHO = "@event.mailday.invalid"


def uid_of(event: Event) -> str:
    return f"{event.id}@{event.source}.mailday.invalid" if event.source in ("task", "bill") else event.id + _ECHO


def is_echo(entry: Entry) -> bool:
    return entry.uid.endswith(_ECHO)


def follow_bookings(agenda: Agenda, echoes: Iterable[Entry], decisions: Iterable[Decision]) -> None:
    """An approved event was copied into a calendar. Since then the user may have moved the copy, or mail the event."""
    booked = {
        anchor: t.values["start"] for d in decisions for t in d.targets if t.kind == "booking" for anchor in t.anchors
    }
    copies = {entry.uid.removesuffix(_ECHO): entry for entry in echoes}
    for tracked in agenda.events:
        if not (start := next((parse_iso(booked[anchor]) for anchor in tracked.anchors if anchor in booked), None)):
            continue
        event, copy = tracked.record, next((copies[name] for name in tracked.ids if name in copies), None)
        if copy and copy.start and copy.start != start:
            tracked.record = replace(event, start=copy.start, end=copy.end, note="moved in your calendar")
        elif event.start != start:
            note = f"your calendar still has it on {full_words(start)}; approve it again to move it there"
            tracked.record = replace(event, note=note)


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
