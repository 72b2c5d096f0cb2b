"""Days and spans of days as the text gives them, before they are placed on the calendar."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

from mailday.text.dates.arithmetic import Span, around, one_day, shift, weekday_in_week

Tense = Literal["past", "future", ""]

# How long ago a date with no year may lie before it is taken for next year's.
_DAYS_BACK = {"past": 305, "": 90, "future": 45}
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


class Period(NamedTuple):
    """`place` takes the day of writing. With a `cycle`, it takes any day and gives the period in that day's cycle.

    It raises ValueError or OverflowError if there is no such period.
    """

    unit: str  # a unit of arithmetic.py, or "span"
    place: Callable[[date], Span]
    cycle: str = ""  # what was left unsaid: which "week" for Friday, which "month" for the 5th, which "year" for 5 May
    form: str = ""  # "weekday", "placed" (Friday next week), "date", "named" (today), "full" (Friday 5 May), "range"
    doubt: str = ""  # what the words around it must show; see plausible.py
    due: bool = False  # a deadline by its own words

    def derive(self, unit: str, change: Callable[[Span], Span], form: str = "") -> "Period":
        return Period(unit, lambda day: change(self.place(day)), self.cycle, form)

    def inside(self, outer: "Period") -> "Period":
        """This period in the cycle that `outer` names: the 5th in May, 5 May in 2027."""
        form = "placed" if self.form == "weekday" else self.form
        return outer.derive(self.unit, lambda span: self.place(span.first), form)

    def settle(self, today: date, tense: Tense = "") -> Span:
        """The occurrence that a writer most likely means."""
        if not self.cycle:
            return self.place(today)
        if self.cycle == "year":
            # A month or a holiday is seldom named long after, unless in the past tense.
            vague = not tense and (self.unit in ("month", "span") or self.form == "holiday")
            return self.first_from(today - timedelta(_DAYS_BACK["future" if vague else tense]))
        if self.form == "range" and self.cycle == "week" and tense != "past":
            return _first(span for span in self._occurrences(today, range(2)) if span.first >= today)
        # Someone who means today says so, and does not name the weekday.
        skip = timedelta(1 if self.form == "weekday" and self.doubt != "this" else 0)
        return self.last_until(today - skip) if tense == "past" else self.first_from(today + skip)

    def first_from(self, day: date) -> Span:
        """The first occurrence that is not over on that day."""
        steps = range(-1 if self.form == "range" else 0, 9)
        return _first(span for span in self._occurrences(day, steps) if span.last >= day)

    def last_until(self, day: date) -> Span:
        return _first(span for span in self._occurrences(day, range(0, -9, -1)) if span.first <= day)

    def _occurrences(self, day: date, steps: range) -> Iterator[Span]:
        for step in steps:
            try:
                yield self.place(shift(day, self.cycle, step) if step else day)
            except ValueError:  # no 31st in that month, or no 29 February in that year
                continue


def _first(spans: Iterator[Span]) -> Span:
    for span in spans:
        return span
    raise ValueError("no such day")


def is_day_of_year(month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= _LONGEST_MONTHS[month - 1]


def calendar_day(month: int, day: int, year: int | None = None) -> Period:
    return Period("day", lambda near: one_day(date(year or near.year, month, day)), "" if year else "year", "date")


def day_of_month(day: int, doubt: str = "") -> Period:
    return Period("day", lambda near: one_day(near.replace(day=day)), "month", "date", doubt)


def weekday_period(weekday: int) -> Period:
    return Period("day", lambda near: one_day(weekday_in_week(near, weekday)), "week", "weekday")


def year_period(year: int, doubt: str = "") -> Period:
    return Period("year", lambda _: around(date(year, 1, 1), "year"), doubt=doubt)


def relative(unit: str, count: int) -> Period:
    """This, the next or the last day, week or other unit."""
    kind = {"workday": "day", "workweek": "week"}.get(unit, unit)
    return Period(kind, lambda today: around(shift(today, unit, count), unit), form="named" if unit == "day" else "")
