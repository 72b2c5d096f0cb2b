"""What a token of digits can mean: a count, a day, a year, a clock time or a whole date."""

import re
from datetime import date
from functools import lru_cache

from mailday.text.dates.arithmetic import around
from mailday.text.dates.chart import Item, WordMeaning
from mailday.text.dates.periods import Period, calendar_day, is_day_of_year
from mailday.text.dates.times import Clock

_DIGITS = re.compile("[0-9]+")
_USUAL_DENOMINATORS = (2, 3, 4, 5, 8, 10, 16)
_LONGEST = 16


@lru_cache(maxsize=2048)
def read_numeral(token: str, day_first: bool) -> WordMeaning:
    parts = _DIGITS.findall(token)
    separator = token[len(parts[0]) :].lstrip()[:1]
    meanings: dict[str, object]
    if len(token) > _LONGEST or separator == ",":
        meanings = {}
    elif not separator:
        meanings = _whole_number(token)
    elif separator == ":":
        meanings = {"clock": _clock(parts)}
    elif len(parts) == 3:
        # 03.04.2026 is the European way of writing, whoever writes it.
        european = separator == "." and len(parts[0]) == len(parts[1]) == 2
        meanings = {"period": _full_date(parts, separator, day_first or european)}
    elif len(parts) == 2 and len(parts[0]) == 4:
        meanings = {"period": _year_and_month(*parts)}
    elif len(parts) == 2:
        meanings = (
            _dotted_pair(parts[0], parts[1], day_first)
            if separator == "."
            else {"period": _slashed_pair(parts, day_first)}
        )
    else:
        meanings = {}
    items: list[Item] = [(tag, 1, value) for tag, value in meanings.items() if value is not None]
    return WordMeaning(tuple(items), frozenset({"digits", *(item[0] for item in items)}))


def full_year(short: int) -> int:
    return short + (2000 if short < 40 else 1900)


def _whole_number(digits: str) -> dict[str, object]:
    number, width = int(digits), len(digits)
    if width <= 2:
        return {
            "number": number,
            "dom": number if 1 <= number <= 31 else None,
            "hour": Clock(number, fixed=digits[0] == "0", doubt="alone") if number <= 24 else None,
            "two_digits": number if width == 2 else None,
        }
    if width == 8:
        day = _full_date([digits[:4], digits[4:6], digits[6:]], "", day_first=False)
        return {"period": day and day._replace(doubt="noun")}
    hour, minute = divmod(number, 100)
    return {
        "number": number if width <= 4 else None,
        "year": number if width == 4 and 1600 <= number <= 2100 else None,
        "packed_clock": Clock(hour, minute, fixed=width == 4 and hour < 10) if hour < 24 and minute < 60 else None,
    }


def _clock(parts: list[str]) -> Clock | None:
    hour, minute = int(parts[0]), int(parts[1])
    if len(parts[0]) > 2 or len(parts[1]) != 2 or hour > 24 or minute > 59:
        return None
    return Clock(hour, minute, fixed=parts[0][0] == "0")


def _dotted_pair(left: str, right: str, day_first: bool) -> dict[str, object]:
    """Both "8.30" and "13.3" are more often a price or a version, so neither stands alone."""
    clock, found = _clock([left, right]), _month_and_day(left, right, day_first)
    return {
        "clock": clock and clock._replace(doubt="odd" if clock.minute % 5 else "alone"),
        "dotted_date": found and calendar_day(*found),
        "number": float(f"{left}.{right}") if right in ("5", "25", "75") else None,
    }


def _year_and_month(year: str, month: str) -> Period | None:
    if not "1990" <= year <= "2039" or len(month) != 2 or not "01" <= month <= "12":
        return None
    return Period("month", lambda _: around(date(int(year), int(month), 1), "month"), doubt="lead")


def _month_and_day(left: str, right: str, day_first: bool) -> tuple[int, int] | None:
    """The writer's order if that gives a day of the year, else the other."""
    month, day = (int(right), int(left)) if day_first else (int(left), int(right))
    if is_day_of_year(month, day):
        return month, day
    return (day, month) if is_day_of_year(day, month) else None


def _slashed_pair(parts: list[str], day_first: bool) -> Period | None:
    left, right = parts
    if not (found := _month_and_day(left, right, day_first)):
        return None
    fraction = "0" not in (left[0], right[0]) and int(left) <= int(right) and int(right) in _USUAL_DENOMINATORS
    return calendar_day(*found)._replace(doubt="lead" if fraction else "")


def _full_date(parts: list[str], separator: str, day_first: bool) -> Period | None:
    if len(parts[0]) == 4:
        year, found = int(parts[0]), _month_and_day(parts[1], parts[2], day_first=False)
    elif len(parts[0]) <= 2 and len(parts[2]) in (2, 4):
        year = int(parts[2]) if len(parts[2]) == 4 else full_year(int(parts[2]))
        found = _month_and_day(parts[0], parts[1], day_first)
    else:
        return None
    if not found or not 1900 <= year <= 2100:
        return None
    like_version = separator == "." and sum(map(len, parts)) < 6
    return calendar_day(*found, year)._replace(doubt="lead" if like_version else "")
