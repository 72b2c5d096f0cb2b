"""Reads clock times and days as all that they may mean: "Friday" is the last or the next, "at 2" is 02:00 or 14:00."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date

from mailday.assistant.llm.narrative.tokens import NarrativeToken
from mailday.core.times import DAY, MONTHS, WEEKDAYS

_CLOCK = re.compile(r"(\d{1,2})(?::(\d\d))? ?([ap]m|o'clock)?")
_DAY_OF_MONTH = re.compile(r"(\d{1,2})(st|nd|rd|th)?")
_WEEKDAYS = {name.lower(): number for number, name in enumerate(WEEKDAYS)}
_MONTHS = {form: number for number, name in enumerate(MONTHS, 1) for form in (name, name[:3])}
_NOTHING = NarrativeToken("", "", "stop")

_Found = tuple[NarrativeToken, int] | None  # and how many tokens it takes


def with_moments(tokens: list[NarrativeToken], today: date) -> list[NarrativeToken]:
    padded = [*tokens, *[_NOTHING] * 4]
    read: list[NarrativeToken] = []
    at = 0
    while at < len(tokens):
        ahead, before = padded[at : at + 4], read[-1] if read else _NOTHING
        found = _date(ahead, today) or _named_day(ahead, today) or _distance(ahead, before, today) or _time(ahead, read)
        token, length = found or (tokens[at], 1)
        if token.role == "day" and before.means("day", "weekday") and token.meaning == "date":
            weekdays = {day.weekday() for day in read.pop().days}
            token.days = frozenset(day for day in token.days if day.weekday() in weekdays)
        read.append(token)
        at += length
    return read


def _day(tokens: list[NarrativeToken], days: Iterable[date], meaning: str = "") -> _Found:
    text = " ".join(token.text for token in tokens)
    return NarrativeToken(text, text.lower(), "day", meaning, days=frozenset(days)), len(tokens)


def _around(day: date, first: int, last: int) -> list[date]:
    return [day + offset * DAY for offset in range(first, last + 1)]


def _real_days(years: Iterable[int], month: int, day: int) -> Iterator[date]:
    for year in years:
        with suppress(ValueError):
            yield date(year, month, day)


def _date(ahead: list[NarrativeToken], today: date) -> _Found:
    one, other = ahead[:2]
    for figure, month in ((one, other), (other, one)):
        if (number := _DAY_OF_MONTH.fullmatch(figure.text)) and month.text in _MONTHS:
            has_year = len(ahead[2].text) == 4 and ahead[2].text.isdecimal()
            years = [int(ahead[2].text)] if has_year else range(today.year - 1, today.year + 2)
            return _day(ahead[: 2 + has_year], _real_days(years, _MONTHS[month.text], int(number[1])), "date")
    if (number := _DAY_OF_MONTH.fullmatch(one.text)) and number[2]:
        return _day([one], (day for day in _around(today, -15, 15) if day.day == int(number[1])), "date")
    return None


def _named_day(ahead: list[NarrativeToken], today: date) -> _Found:
    token = ahead[0]
    if token.role in ("offset", "week"):
        origin = today - today.weekday() * DAY if token.role == "week" else today
        return _day([token], _around(origin, *map(int, token.meaning.split())))
    reach = {"last": (-7, -1), "next": (1, 7)}.get(token.stem)
    weekday = _WEEKDAYS.get(ahead[bool(reach)].stem)
    if weekday is None:
        return None
    days = (day for day in _around(today, *reach or (-6, 6)) if day.weekday() == weekday)
    return _day(ahead[: 1 + bool(reach)], days, "weekday")


def _distance(ahead: list[NarrativeToken], before: NarrativeToken, today: date) -> _Found:
    number, unit, after = ahead[:3]
    if unit.stem != "day" or not (number.role == "number" or number.means("glue", "a")):
        return None
    days = min(int(number.meaning), 9999) if number.role == "number" else 1
    if after.stem == "ago" or after.means("claim", "overdue"):
        return _day(ahead[: 3 if after.stem == "ago" else 2], [today - days * DAY])
    return _day(ahead[:2], [today + days * DAY]) if before.stem == "in" else None


def _time(ahead: list[NarrativeToken], read: list[NarrativeToken]) -> _Found:
    token = ahead[0]
    if token.role == "clock":
        return NarrativeToken(token.text, token.stem, "time", minutes=frozenset({int(token.meaning) * 60})), 1
    clock = _CLOCK.fullmatch(token.meaning if token.role == "number" else token.text.lower())
    if not clock or (token.role == "number" and not _is_hour(ahead, read)):
        return None
    hour, minute, half = int(clock[1]), int(clock[2] or 0), clock[3]
    if half in ("am", "pm"):
        hours = {hour % 12 + 12 * (half == "pm")} if 1 <= hour <= 12 else set()
    else:
        hours = {hour, hour + 12} if 1 <= hour < 12 and not clock[1].startswith("0") else {hour}
    minutes = frozenset(hour * 60 + minute for hour in hours if minute < 60)
    return NarrativeToken(token.text, token.stem, "time", minutes=minutes), 1


def _is_hour(ahead: list[NarrativeToken], read: list[NarrativeToken]) -> bool:
    """Whether a bare number tells the time."""
    number, after, third = ahead[:3]
    if number.meaning == "0" or after.role in ("kind", "claim") or after.means("glue", "other"):
        return False
    before = read[-1] if read else _NOTHING
    opens_range = after.means("glue", "to") and bool(_CLOCK.fullmatch(third.text.lower()))
    closes_range = len(read) > 1 and read[-2].role == "time" and (before.means("glue", "to") or before.stem == "and")
    led = before.means("glue", "at", "until", "between") or before.means("link", "before", "after")
    return led or opens_range or closes_range
