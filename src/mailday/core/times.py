"""Whole days and instants, side by side."""

from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

from mailday.core.records import When

DAY = timedelta(days=1)
DEFAULT_LENGTH = timedelta(minutes=30)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


def local(moment: datetime, zone: tzinfo) -> datetime:
    """The instant with the zone's offset fixed, so that it compares rightly in the hour that repeats in autumn."""
    there = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    return there.replace(tzinfo=timezone(there.utcoffset() or timedelta()), fold=0)


def localised(when: When, zone: tzinfo) -> When:
    return local(when, zone) if isinstance(when, datetime) else when


def instant(when: When, zone: tzinfo) -> datetime:
    """A whole day counts as its local midnight."""
    return local(when, zone) if isinstance(when, datetime) else _midnight(when, zone)


@lru_cache(maxsize=1024)
def _midnight(day: date, zone: tzinfo) -> datetime:
    return local(datetime.combine(day, time()), zone)


def day_of(when: When, zone: tzinfo) -> date:
    return local(when, zone).date() if isinstance(when, datetime) else when


def span(start: When, end: When | None, zone: tzinfo) -> tuple[datetime, datetime]:
    """From the first instant to just after the last. A time with no end lasts half an hour."""
    first = instant(start, zone)
    if end is not None and not isinstance(end, datetime):
        return first, instant(end + DAY, zone)
    if end is not None and end > first:
        return first, local(end, zone)
    return first, first + DEFAULT_LENGTH if isinstance(start, datetime) else instant(start + DAY, zone)


def parse_iso(text: str) -> When:
    return date.fromisoformat(text) if len(text) <= len("2000-01-01") else datetime.fromisoformat(text)


def day_words(day: date, today: date) -> str:
    """`today`, `Tuesday` or `20 March`: the shortest that cannot be mistaken."""
    distance = (day - today).days
    if abs(distance) <= 1:
        return ("yesterday", "today", "tomorrow")[distance + 1]
    if abs(distance) < 7:
        return WEEKDAYS[day.weekday()]
    return f"{day.day} {MONTHS[day.month - 1]}" + (f" {day.year}" if abs(distance) > 180 else "")


def when_words(when: When, today: date) -> str:
    if isinstance(when, datetime):
        return f"{day_words(when.date(), today)} at {when:%H:%M}"
    return day_words(when, today)


def full_words(when: When) -> str:
    """`Tuesday 10 March at 14:00`: for text that is read on another day."""
    day = f"{WEEKDAYS[when.weekday()]} {when.day} {MONTHS[when.month - 1]}"
    return f"{day} at {when:%H:%M}" if isinstance(when, datetime) else day


def short_words(when: When | None, day: date) -> str:
    """For a column: the clock time on `day` itself, else `12 Mar`."""
    if when is None:
        return "-"
    if isinstance(when, datetime) and when.date() == day:
        return f"{when:%H:%M}"
    return "today" if when == day else f"{when.day} {MONTHS[when.month - 1][:3]}"
