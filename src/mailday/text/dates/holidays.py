"""The day of a holiday, from its rule in the data files."""

from collections.abc import Callable
from datetime import date, timedelta
from math import ceil, floor, radians, sin

from mailday.text.dates.arithmetic import around, nth_weekday

_LUNATION = 29.530588861  # days
_NEW_MOON = date(2000, 1, 6).toordinal() + 0.5977
_HIJRA = date(622, 7, 18).toordinal()


def holiday_in(year: int, rule: str) -> date:
    """A rule names one of the calendars below, and gives its numbers: "date 12 25"."""
    calendar, *numbers = rule.split()
    return _CALENDARS[calendar](year, *map(int, numbers))


def _weekday(year: int, month: int, nth: int, weekday: int, days_after: int) -> date:
    return nth_weekday(around(date(year, month, 1), "month"), weekday, nth) + timedelta(days_after)


def _easter(year: int, days_after: int) -> date:
    from dateutil.easter import easter

    return easter(year) + timedelta(days_after)


def _islamic(year: int, month: int, day: int) -> date:
    """By the tabular calendar. Where the moon is sighted, the feast can fall a day later."""
    likely = (year - 622) * 33 // 32
    days = (
        date.fromordinal(_HIJRA + (hijri - 1) * 354 + (3 + 11 * hijri) // 30 + ceil(29.5 * (month - 1)) + day - 1)
        for hijri in range(likely - 2, likely + 3)
    )
    return next(found for found in days if found.year >= year)


def _hebrew(year: int, days_after: int) -> date:
    """Counted from the autumn's Rosh Hashanah, which is the day of the mean new moon, put off by fixed rules."""

    def elapsed(hebrew_year: int) -> int:
        months = (235 * hebrew_year - 234) // 19
        days = 29 * months + (12084 + 13753 * months) // 25920
        return days + (3 * (days + 1) % 7 < 3)

    before, days, after = map(elapsed, range(year + 3760, year + 3763))
    delay = 2 if after - days == 356 else days - before == 382
    return date.fromordinal(days + delay - 1373427 + days_after)


def _new_moon(year: int, month: int, day: int, hours_east: int) -> date:
    """The first new moon from that day on, by a clock set so far ahead of UTC. Meeus's three largest terms."""
    earliest = date(year, month, day).toordinal()

    def day_of(nth: int) -> int:
        sun, moon = radians(2.5534 + 29.1053567 * nth), radians(201.5643 + 385.81693528 * nth)
        wobble = -0.4072 * sin(moon) + 0.17241 * sin(sun) + 0.01608 * sin(2 * moon)
        return floor(_NEW_MOON + _LUNATION * nth + wobble + hours_east / 24)

    previous = floor((earliest - _NEW_MOON) / _LUNATION)
    return date.fromordinal(next(found for found in map(day_of, range(previous, previous + 3)) if found >= earliest))


_CALENDARS: dict[str, Callable[..., date]] = {
    "date": date,
    "weekday": _weekday,
    "easter": _easter,
    "islamic": _islamic,
    "hebrew": _hebrew,
    "moon": _new_moon,
}
