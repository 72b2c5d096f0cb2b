"""The occurrences of a series and its exceptions, worked out by recurring-ical-events."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta, tzinfo

import recurring_ical_events
from icalendar import Calendar, Event, vDDDLists, vDDDTypes, vRecur

from mailday.calendars.components import split_calendars
from mailday.calendars.entries import Entry, Occurrence
from mailday.calendars.repeats import Repeat
from mailday.calendars.spans import instance_name, like, local_span
from mailday.calendars.timing import EventTiming, at_midnight, read_timing
from mailday.calendars.zones import Zones

_INDEX = "X-MAILDAY-INDEX"
_SLACK = timedelta(days=2)  # more than any two zones differ


def around(
    series: Entry, exceptions: Sequence[Entry], first: date, last: date, zone: tzinfo
) -> Iterator[tuple[Entry, Occurrence]]:
    """Each occurrence on or near those days, with the entry that describes it."""
    timing = _timing(series, zone)
    if timing.span is None:
        return
    calendar = Calendar()
    calendar.add_component(_series_event(series, timing, timing.span))
    for exception in exceptions:
        calendar.add_component(_exception_event(exception, timing.span, zone))
    for index, component in enumerate(calendar.subcomponents):
        component.update({"UID": "series", _INDEX: index})
    # In the series' own zone, comparing with each occurrence needs no zone look-up.
    own_zone = getattr(timing.span[0], "tzinfo", None)
    window = at_midnight(first - _SLACK, own_zone), at_midnight(last + _SLACK, own_zone)
    entries = [series, *exceptions]
    for event in recurring_ical_events.of(calendar).between(*window):
        entry = entries[event[_INDEX]]
        start, end = local_span(event["DTSTART"].dt, event["DTEND"].dt, zone)
        original = event["RECURRENCE-ID"].dt
        planned_for = original.isoformat()[: len("2000-01-01T00:00:00")]
        yield entry, Occurrence(series.uid, instance_name(original), start, end, entry.details, planned_for)


def _timing(entry: Entry, zone: tzinfo) -> EventTiming:
    calendar = split_calendars(entry.ical.encode())[0]
    return read_timing(calendar.named("VEVENT")[0], Zones(calendar), zone, entry.method)


def _event(entry: Entry, start: date, end: date) -> Event:
    event = Event()
    event.update({"DTSTART": vDDDTypes(start), "DTEND": vDDDTypes(end), "SEQUENCE": entry.sequence})
    return event


def _series_event(series: Entry, timing: EventTiming, span: tuple[date, date]) -> Event:
    start, end = span
    if isinstance(start, datetime) and isinstance(end, datetime):
        end = end.astimezone(start.tzinfo)
    event = _event(series, start, end)
    event["RRULE"] = [_rule(repeat) for repeat in timing.repeats]
    event["RDATE"] = [vDDDLists([_added(first, last, start)]) for first, last in timing.added]
    # A bare day excludes whatever falls on it, so it is not given the series' time.
    event["EXDATE"] = [
        vDDDLists([like(start, when) if isinstance(when, datetime) else when]) for when in timing.excluded
    ]
    return event


def _rule(repeat: Repeat) -> vRecur:
    rule: vRecur = vRecur.from_ical(repeat.pattern)
    if repeat.until:
        rule["UNTIL"] = [repeat.until.astimezone(UTC) if repeat.until.tzinfo else repeat.until]
    return rule


def _added(first: date, last: date | None, start: date) -> date | tuple[date, date]:
    if isinstance(start, datetime) and isinstance(first, datetime) and isinstance(last, datetime) and first < last:
        return first, last
    return like(start, first)


def _exception_event(exception: Entry, series_span: tuple[date, date], zone: tzinfo) -> Event:
    start, end = series_span
    timing = _timing(exception, zone)
    original = like(start, exception.recurrence_id or start)
    event = _event(exception, *(timing.span or (original, original + (end - start))))
    event["RECURRENCE-ID"] = vDDDTypes(original, params={"RANGE": "THISANDFUTURE"} if exception.and_future else {})
    if exception.method in ("REQUEST", "CANCEL") or "\nRRULE" in exception.ical:
        # Mail keeps exceptions that a later series has outdated. The library drops those, if they carry a rule.
        event["RRULE"] = []
    return event
