"""An iCalendar file or mail part as entries."""

from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from hashlib import sha256

from mailday.calendars.components import Component, Property, split_calendars
from mailday.calendars.details import read_details
from mailday.calendars.entries import Entry
from mailday.calendars.spans import final_day, like, local_span
from mailday.calendars.timing import TIMED_PROPERTIES, EventTiming, read_timing
from mailday.calendars.todos import as_event, is_wanted
from mailday.calendars.zones import Zones
from mailday.core.records import Skipped
from mailday.core.times import day_of

_NEEDS_NO_START = ("CANCEL", "REPLY", "REFRESH", "COUNTER", "DECLINECOUNTER")
_NOT_STORED = ("ATTACH", "X-ALT-DESC")
_MAX_SEQUENCE = 2**31 - 1


def read_calendar(data: bytes, name: str, zone: tzinfo) -> tuple[list[Entry], list[Skipped]]:
    """A file's events and to-dos, and those that cannot be read. `zone` is the user's, for times that name none."""
    calendars = split_calendars(data)
    if not calendars:
        return [], [Skipped(name, "it is not an iCalendar file")]
    entries: dict[object, Entry] = {}
    skipped = []
    for calendar in calendars:
        zones, method = Zones(calendar), calendar.text("METHOD").upper()
        todos = map(as_event, filter(is_wanted, calendar.named("VTODO")))
        for number, event in enumerate([*calendar.named("VEVENT"), *todos], 1):
            try:
                entry = _entry(event, zones, method, zone)
            except ValueError as error:
                skipped.append(Skipped(_label(name, event, number), str(error)))
            except OverflowError:
                skipped.append(Skipped(_label(name, event, number), "its dates are out of range"))
            else:
                # Of versions that nothing tells apart, only the file's order can choose.
                entries.setdefault((entry.uid, entry.recurrence_id, entry.sequence, entry.stamp, method), entry)
    return list(entries.values()), skipped


def _label(name: str, event: Component, number: int) -> str:
    title = " ".join((event.text("SUMMARY") or event.text("UID"))[:80].split())
    return f'{name}, event "{title}"' if title else f"{name}, event {number}"


def _entry(event: Component, zones: Zones, method: str, zone: tzinfo) -> Entry:
    if event.cut_off:
        raise ValueError("the file ends in the middle of it")
    event = Component("VEVENT", {name: group for name, group in event.properties.items() if name not in _NOT_STORED})
    timing, details = read_timing(event, zones, zone, method), read_details(event, method)
    if not (
        timing.span
        or timing.recurrence_id
        or method in _NEEDS_NO_START
        or details.status == "cancelled"
        or details.todo
    ):
        raise ValueError("it has no start")
    start, end = local_span(*timing.span, zone) if timing.span else (None, None)
    original = timing.recurrence_id or (timing.span[0] if timing.span and method == "ADD" else None)
    if isinstance(original, datetime):
        # The written offset is kept: in a series of whole days, it tells which day is meant.
        original = original.replace(tzinfo=timezone(original.utcoffset() or timedelta()))
    return Entry(
        uid=event.text("UID") or _content_uid(event),
        ical=_alone(event, zones, method),
        details=details,
        start=start,
        end=end,
        last_day=None if details.todo == "open" else _last_day(timing, zone),
        recurring=bool(timing.repeats or timing.added or timing.excluded),
        recurrence_id=original,
        sequence=_sequence(event),
        stamp=_stamp(event),
        method=method,
        and_future=timing.and_future,
    )


def _content_uid(event: Component) -> str:
    content = sorted(line for line in event.lines() if not line.startswith("DTSTAMP"))
    return sha256("\n".join(content).encode()).hexdigest()[:32] + "@content.mailday.invalid"


def _alone(event: Component, zones: Zones, method: str) -> str:
    """A calendar that holds this event and all that is needed to read it."""
    names = {found.parameters().get("TZID", "") for name in TIMED_PROPERTIES for found in event.all(name)}
    definitions = filter(None, map(zones.definition, sorted(names | {zones.default_name})))
    calendar = Component("VCALENDAR", children=[*definitions, event])
    head = {"VERSION": "2.0", "PRODID": "-//Mailday//EN", "METHOD": method}
    for name, value in (head | {"X-WR-TIMEZONE": zones.default_name if zones.default else ""}).items():
        if value:
            calendar.add(Property(name, "", value.replace("\\", "\\\\").replace("\n", "\\n")))
    return "\r\n".join([*calendar.lines(), ""])


def _last_day(timing: EventTiming, zone: tzinfo) -> date | None:
    untils = [repeat.until for repeat in timing.repeats]
    if timing.and_future or None in untils:
        return None
    if not timing.span:
        return day_of(timing.recurrence_id, zone) if timing.recurrence_id else None
    start, end = timing.span
    starts = filter(None, [start, timing.recurrence_id, *untils, *(first for first, _ in timing.added)])
    spans = [(first, first + (end - start)) for first in (like(start, when) for when in starts)]
    spans += [(first, last) for first, last in timing.added if last]
    return max(final_day(*local_span(first, last, zone), zone) for first, last in spans)


def _sequence(event: Component) -> int:
    try:
        return max(0, min(int(event.text("SEQUENCE")), _MAX_SEQUENCE))
    except ValueError:
        return 0


def _stamp(event: Component) -> float:
    try:
        stamp = datetime.fromisoformat(event.text("DTSTAMP") or event.text("LAST-MODIFIED"))
    except ValueError:
        return 0.0
    return stamp.replace(tzinfo=stamp.tzinfo or UTC).timestamp()
