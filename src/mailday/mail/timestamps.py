"""The times in headers: those of a message, and those that a mail program writes above a forward."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from email.utils import parsedate_tz

from mailday.mail.wordlists import any_of, fold, words

_YEARS = range(1971, 2100)  # outside these a clock was unset or wrong
_ZONE_HOURS = {"CET": 1, "MEZ": 1, "MET": 1, "BST": 1, "CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9}
_MONTHS = {start: month for month in range(1, 13) for start in words("months", str(month))}
_ISO_MONTHS = {start: f"{month:02}" for start, month in _MONTHS.items()}
_MONTH = re.compile(rf"(?<![^\W\d]){any_of(_MONTHS)}")
_CLOCK = re.compile(r"(?<![\d.])(\d\d?)[:.](\d\d)(?:[:.](\d\d))?(?![\d.])\s?([ap](?=\.?m\b))?")
_OFFSET = re.compile(r"(?:gmt|utc|\s|^)([+-])(\d\d?):?(\d\d)?\b")
_YEAR_FIRST = re.compile(r"(\d{4})[-/年]\s?(\d\d?)[-/月]\s?(\d\d?)")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d(?<!\.\d\d))\b")
_USUAL = re.compile(r" ?(?:\w{3}, )?(\d\d?) (\w{3}) (19[89]\d|20\d\d) (\d\d:\d\d:\d\d) ([+-](?:0\d|1[0-3])[0-5]\d)")
_NUMBER = re.compile(r"\d+")
_LONGEST = 200


def header_time(value: str) -> datetime | None:
    """A `Date` header, with the sender's offset. An unknown zone counts as UTC."""
    value = value[:_LONGEST]
    return _usual_time(value) or _unusual_time(value)


def _usual_time(value: str) -> datetime | None:
    """Several times faster than `email`."""
    if not (usual := _USUAL.match(value)):
        return None
    day, month, year, clock, offset = usual.groups()
    try:
        return datetime.fromisoformat(f"{year}-{_ISO_MONTHS[month.lower()]}-{day.zfill(2)}T{clock}{offset}")
    except (ValueError, KeyError):
        return None


def _unusual_time(value: str) -> datetime | None:
    with suppress(ValueError, OverflowError, IndexError):
        if fields := parsedate_tz(value):
            year, month, day, hour, minute, second = fields[:6]
            if " PM" in value and hour < 12:
                return written_time(value, None)
            offset = fields[9] or _ZONE_HOURS.get(value.rpartition(" ")[2], 0) * 3600
            zone = timezone(timedelta(seconds=offset)) if abs(offset) <= 14 * 3600 else UTC
            year += 1900 if 100 <= year < 200 else 0  # years since 1900, from programs older than 2000
            return datetime(year, month, day, hour, minute, min(second, 59), tzinfo=zone) if year in _YEARS else None
    return written_time(value, None)


def received_time(value: str) -> datetime | None:
    return header_time(value.rpartition(";")[2]) if ";" in value else None


def epoch_time(seconds: float) -> datetime | None:
    with suppress(ValueError, OverflowError):
        time = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
        return time if time.year in _YEARS else None
    return None


def written_time(text: str, quoted_at: datetime | None) -> datetime | None:
    """A time written for people. The message that quotes it gives the zone, and settles `03/04`."""
    days, rest = _days(fold(text[:_LONGEST]))
    zone = (quoted_at and quoted_at.tzinfo) or UTC
    hour = minute = second = 0
    times = []
    if clock := _CLOCK.search(rest):
        hour, minute, second = int(clock[1]), int(clock[2]), int(clock[3] or 0)
        if clock[4]:
            hour = hour % 12 + (12 if clock[4] == "p" else 0)
        if (offset := _OFFSET.search(rest[clock.end() :])) and int(offset[2]) <= 14:
            shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
            zone = timezone(-shift if offset[1] == "-" else shift)
    for year, month, day in days:
        if year in _YEARS:
            with suppress(ValueError):
                times.append(datetime(year, month, day, hour, minute, second, tzinfo=zone))
    if quoted_at:
        return max((time for time in times if time - quoted_at < timedelta(days=1)), default=None)
    return times[0] if times else None


def _days(text: str) -> tuple[list[tuple[int, int, int]], str]:
    """The days that the text can mean, as (year, month, day), and the text in which to look for the clock."""
    if found := _YEAR_FIRST.search(text):
        return [(int(found[1]), int(found[2]), int(found[3]))], text[found.end() :]
    if found := _YEAR_LAST.search(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        year += 0 if year > 99 else 1900 if year > 70 else 2000
        day_first, month_first = (year, second, first), (year, first, second)
        return [day_first] if found[2] == "." else [month_first, day_first], text[found.end() :]
    undated = _CLOCK.split(text, maxsplit=1)[0]
    months = _MONTH.findall(undated)
    numbers = _NUMBER.findall(undated)
    years = [int(number) for number in numbers if len(number) == 4]
    days = [int(number) for number in numbers if len(number) <= 2]
    # The last name is the month: a weekday before it can begin like one (mardi, martes).
    return [(years[0], _MONTHS[months[-1]], days[0])] if months and years and days else [], text
