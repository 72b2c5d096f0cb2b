"""When one VEVENT happens, in the zone that it was written in."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from icalendar import vDuration

from mailday.calendars.components import Component, Property
from mailday.calendars.repeats import Repeat, read_repeat
from mailday.calendars.zones import Zones

MAX_RULES = 10
TIMED_PROPERTIES = ("DTSTART", "DTEND", "RECURRENCE-ID", "RDATE", "EXDATE")


class EventTiming(NamedTuple):
    """Times are aware. Ends are exclusive, as in iCalendar, and of the same type as their starts."""

    span: tuple[date, date] | None
    recurrence_id: date | None
    and_future: bool
    repeats: list[Repeat]
    added: list[tuple[date, date | None]]
    excluded: list[date]


def read_timing(event: Component, zones: Zones, zone: tzinfo, method: str) -> EventTiming:
    """`zone` is the user's. Raises ValueError, with a cause that the user can read."""
    clock = _Clock(zones, zones.default or zone)
    start = event.first("DTSTART")
    span = clock.span(event, start) if start else None
    if span and (_is_abroad(span[0], zone) or (method in ("REQUEST", "CANCEL") and _is_all_day(event))):
        span = _as_days(span)
    if span and isinstance(span[0], datetime) and span[0].tzinfo:
        clock = _Clock(zones, span[0].tzinfo)
    if original := event.first("RECURRENCE-ID"):
        # Some programs copy the series' rule into each exception; it means nothing there.
        and_future = original.parameters().get("RANGE", "").upper() == "THISANDFUTURE"
        return EventTiming(span, clock.read(original), and_future, [], [], [])
    if not (start and span):
        return EventTiming(None, None, False, [], [], [])
    rules = sorted({found.value for found in event.all("RRULE")})
    if len(rules) > MAX_RULES:
        raise ValueError(f"it has more than {MAX_RULES} repeat rules")
    floating = not (start.value.upper().endswith("Z") or zones.default or start.parameters().get("TZID"))
    return EventTiming(
        span,
        None,
        False,
        [read_repeat(rule, at_midnight(span[0], None), floating=floating) for rule in rules],
        [period for found in event.all("RDATE") for period in clock.periods(found)],
        [period[0] for found in event.all("EXDATE") for period in clock.periods(found)],
    )


def at_midnight(when: date, zone: tzinfo | None) -> datetime:
    return when if isinstance(when, datetime) else datetime.combine(when, time(), zone)


def _is_all_day(event: Component) -> bool:
    return event.text("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE"


def _is_abroad(start: date, zone: tzinfo) -> bool:
    """Written in a place whose days are not the user's."""
    return (
        isinstance(start, datetime)
        and start.tzinfo is not UTC
        and start.utcoffset() != start.astimezone(zone).utcoffset()
    )


def _as_days(span: tuple[date, date]) -> tuple[date, date]:
    """Some programs write a whole day as midnight to midnight in the organiser's zone."""
    start, end = (at_midnight(when, None) for when in span)
    return (start.date(), end.date()) if start.time() == end.time() == time() and start < end else span


class _Clock(NamedTuple):
    zones: Zones
    floating: tzinfo

    def read(self, found: Property) -> date:
        return self._value(found.name, found.value, self._zone(found))

    def span(self, event: Component, start_property: Property) -> tuple[date, date]:
        start = end = self.read(start_property)
        zone = start.tzinfo if isinstance(start, datetime) else self.floating
        if found := event.first("DTEND"):
            end = _Clock(self.zones, zone or self.floating).read(found)
        elif found := event.first("DURATION"):
            length = _duration(found.value)
            end = (at_midnight(start, zone) if length.seconds else start) + length
        if isinstance(end, datetime) or isinstance(start, datetime):
            start, end = at_midnight(start, getattr(end, "tzinfo", None)), at_midnight(end, zone)
            return min(start, end), max(start, end)
        start, end = sorted((start, end))
        return start, max(end, start + timedelta(days=1))

    def periods(self, found: Property) -> list[tuple[date, date | None]]:
        zone = self._zone(found)
        periods: list[tuple[date, date | None]] = []
        for item in filter(None, "".join(found.value.split()).split(",")):
            first, _, last = item.partition("/")
            start = self._value(found.name, first, zone)
            if "P" in last.upper():
                periods.append((start, start + _duration(last)))
            else:
                periods.append((start, self._value(found.name, last, zone) if last else None))
        return periods

    def _zone(self, found: Property) -> tzinfo:
        return self.zones.find(found.parameters().get("TZID", "")) or self.floating

    def _value(self, name: str, value: str, zone: tzinfo) -> date:
        try:
            when = datetime.fromisoformat(value.upper())
        except ValueError:
            raise ValueError(f"its {name} is not a date: {value[:40]}") from None
        if len(value) <= len("2000-01-01"):
            return when.date()
        if when.tzinfo is None:
            return when.replace(tzinfo=zone)
        # Google writes UTC times for series that keep to the wall clock of X-WR-TIMEZONE.
        return when.astimezone(self.zones.default or UTC)


def _duration(value: str) -> timedelta:
    try:
        return vDuration(value.upper()).td
    except ValueError:
        raise ValueError(f"its length is not a duration: {value[:40]}") from None
