"""RRULE values: mended where calendars commonly write them wrong, and refused where expansion would be too costly."""

from calendar import isleap
from contextlib import suppress
from datetime import MAXYEAR, date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from dateutil.rrule import rrulestr
from icalendar import vRecur

MAX_PER_DAY = 100
MAX_OCCURRENCES = 100_000  # from the start of a series to the horizon
_HORIZON = date(2050, 1, 1)
_CENTURY = 36_525
_DAY_FILTERS = {"BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYSETPOS"}


class Repeat(NamedTuple):
    pattern: str  # the rule without COUNT and UNTIL
    until: datetime | None  # inclusive; aware if the start is


def read_repeat(value: str, start: datetime, *, floating: bool = False) -> Repeat:
    """Raises ValueError for a rule that is malformed, never falls on a day, or is over the limits."""
    parts = _parts(value, start)
    try:
        count = int(parts.pop("COUNT", "-1"))
        parts["INTERVAL"] = str(max(1, int(parts.get("INTERVAL", "1"))))
        until = _until(parts.pop("UNTIL"), start, floating) if "UNTIL" in parts else None
    except ValueError:
        raise ValueError(f"its repeat rule cannot be read: {value[:80]}") from None
    pattern = ";".join(f"{key}={part}" for key, part in parts.items())
    per_day = _per_day(pattern, start, count)

    days = max((_HORIZON - start.date()).days, _CENTURY // 10)
    if until:
        days = min(days, (until.date() - start.date()).days + 1)
    counted = 0 <= count <= min(MAX_OCCURRENCES, per_day * _CENTURY)
    if not counted and per_day * days > MAX_OCCURRENCES:
        raise ValueError(f"it repeats more than {MAX_OCCURRENCES:,} times")
    if counted:
        last = max(islice(rrulestr(pattern, dtstart=start), count), default=start)
        until = min(until, last) if until else last
    return Repeat(pattern, until)


def _parts(value: str, start: datetime) -> dict[str, str]:
    pairs = (part.partition("=") for part in "".join(value.upper().split()).split(";"))
    parts = {key: part for key, _, part in pairs if part and not key.startswith("X-")}
    if parts.get("RSCALE") == "GREGORIAN":
        del parts["RSCALE"]
        parts = {key: part for key, part in (parts | _skipping(parts, start) | {"SKIP": ""}).items() if part}
    frequency = parts.get("FREQ")
    if frequency == "SECONDLY":
        raise ValueError("it repeats by the second")
    if frequency in ("MINUTELY", "HOURLY") and _DAY_FILTERS & parts.keys():
        raise ValueError("it repeats by the hour or minute on chosen dates")
    return parts


def _skipping(parts: dict[str, str], start: datetime) -> dict[str, str]:
    """RFC 7529: where a month lacks the day, `BACKWARD` takes its last, and `FORWARD` the next."""
    day, is_yearly = parts.get("BYMONTHDAY", str(start.day)), parts.get("FREQ") == "YEARLY"
    month, skip = parts.get("BYMONTH", str(start.month)), parts.get("SKIP")
    if day not in ("29", "30", "31") or "BYDAY" in parts or not (is_yearly or parts.get("FREQ") == "MONTHLY"):
        return {}
    if skip == "BACKWARD" and "," not in month:
        days = ",".join(map(str, range(28, int(day) + 1)))
        return {"BYMONTHDAY": days, "BYSETPOS": "-1"} | ({"BYMONTH": month} if is_yearly else {})
    is_leap_day = is_yearly and (month, day) == ("2", "29")
    return {"BYYEARDAY": "60", "BYMONTH": "", "BYMONTHDAY": ""} if skip == "FORWARD" and is_leap_day else {}


def _until(value: str, start: datetime, floating: bool) -> datetime | None:
    until = datetime.fromisoformat(value)
    if until.year == MAXYEAR:
        return None
    if "T" not in value:
        return datetime.combine(until, time(23, 59, 59), start.tzinfo)
    if until.tzinfo and start.tzinfo and not floating:
        return until
    return until.replace(tzinfo=start.tzinfo)


def _per_day(pattern: str, start: datetime, count: int) -> float:
    """How often the rule falls, judged by its first occurrences."""
    # dateutil searches until the year 9999 for a date that never comes, so the trial starts shortly before then.
    trial = start.replace(year=_late_twin(start.year), tzinfo=None)
    sample: list[datetime] = []
    try:
        # Expansion passes the rule through both libraries, and each refuses some that the other takes.
        rule = rrulestr(vRecur.from_ical(pattern).to_ical().decode(), dtstart=trial)
        with suppress(ValueError):  # the last week of 9999 runs off the calendar
            sample.extend(islice(rule, MAX_PER_DAY + 1))
    except (ValueError, TypeError, IndexError):
        raise ValueError(f"its repeat rule cannot be read: {pattern[:80]}") from None
    if not sample:
        raise ValueError("its repeat rule never falls on a day")
    if len(sample) <= MAX_PER_DAY:
        return len(sample) / (date.max - trial.date()).days
    span = sample[-1] - sample[0]
    if span < timedelta(days=1) and not 0 <= count <= MAX_PER_DAY:
        raise ValueError(f"it repeats more than {MAX_PER_DAY} times a day")
    return MAX_PER_DAY / (span / timedelta(days=1) or 1)


def _late_twin(year: int) -> int:
    """A year some decades before the last whose days fall on the same weekdays."""
    shape = isleap(year), date(year, 1, 1).weekday()
    return next(twin for twin in range(MAXYEAR - 30, 0, -1) if (isleap(twin), date(twin, 1, 1).weekday()) == shape)
