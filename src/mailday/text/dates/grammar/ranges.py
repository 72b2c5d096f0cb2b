"""Ranges of days. Either end takes from the other what it leaves unsaid: "5-7 May", "Nov 18 to Dec 19, 2027"."""

from datetime import date, timedelta

from mailday.text.dates.arithmetic import Span
from mailday.text.dates.chart import Productions
from mailday.text.dates.grammar.units import month
from mailday.text.dates.periods import Period, relative
from mailday.text.dates.times import Length

rule = Productions()

_WIDTH = {"week": 1, "month": 2, "year": 3, "": 4}

rule.same("edge", "Period", "on Period")


@rule("edge", "now")
def now() -> Period:
    return relative("day", 0)


@rule("period", "from? Period to the? Edge", "between Edge and the? Edge", "from Edge to Edge")
def between(first: Period, last: Period) -> Period | None:
    if "range" in (first.form, last.form) or (last.unit == "year" and first.unit != "year"):
        return None
    doubt = "lead" if first.doubt and last.doubt and first.unit == "day" else ""
    if first.cycle == "week" and last.cycle != "week" and last.form != "placed":
        first = _settled(first)
    if _WIDTH[first.cycle] < _WIDTH[last.cycle]:
        period = last.derive("span", lambda end: Span(first.last_until(end.last).first, end.last), "range")
    elif last.cycle:
        period = first.derive("span", lambda start: Span(start.first, last.first_from(start.first).last), "range")
    else:
        period = Period("span", lambda today: _ordered(first.place(today), last.place(today)), form="range")
    return period._replace(doubt=doubt)


def _settled(period: Period) -> Period:
    return Period(period.unit, period.settle)


def _ordered(first: Span, last: Span) -> Span:
    if last.last < first.first:
        raise ValueError("ends before it starts")
    return Span(first.first, last.last)


@rule("days", "the? Dom|Nth to the? Dom|Nth", "from the? Dom|Nth to the? Dom|Nth")
@rule("days", "between the? Dom|Nth and|to the? Dom|Nth")
def two_days(first: int, last: int) -> tuple[int, int] | None:
    return (first, last) if first < last else None


@rule("period", "Days of|in? Period")
def days_in_month(days: tuple[int, int], whole: Period) -> Period | None:
    """ "5-7 May", "from 4 to 22 next month"."""
    if whole.unit != "month":
        return None
    return whole.derive("span", lambda span: Span(*(span.first.replace(day=day) for day in days)), "range")


@rule("period", "from? Month Days")
def month_and_days(number: int, days: tuple[int, int]) -> Period | None:
    return days_in_month(days, month(number))


@rule("period", "Shift Unit comma? Days")
def shifted_month_and_days(count: int, unit: str, days: tuple[int, int]) -> Period | None:
    period = days_in_month(days, relative(unit, count)) if unit == "month" else None
    return period and period._replace(doubt="noun")


@rule("period", "between Month Dom|Nth and Dom|Nth")
def between_days(number: int, first: int, last: int) -> Period | None:
    return month_and_days(number, (first, last)) if first < last else None


@rule("period", "from? Period for Length")
def day_for(first: Period, length: Length) -> Period | None:
    if length.on_clock or first.unit != "day" or first.doubt:
        return None

    def last(day: date) -> date:
        return max(day, length.after(day - timedelta(1)))

    return first.derive("span", lambda span: Span(span.first, last(span.first)), "range")


@rule("period", "for Length comma from Period", "for? Length comma? starting from|on? Period")
def for_days(length: Length, first: Period) -> Period | None:
    return day_for(first, length)


@rule("period", "for Length from Period")
def for_days_from(length: Length, first: Period) -> Period | None:
    """ "Away for 3 days from Monday" is a span, but "set for two weeks from today" is a day."""
    return day_for(first, length) if length.unit in ("day", "workday") else None


@rule("period", "Year joint Two_digits")
def two_years(first: int, last: int) -> Period | None:
    """ "2024-25". Up to 12, the second number is a month."""
    if last <= 12 or last != (first + 1) % 100:
        return None
    return Period("span", lambda _: Span(date(first, 1, 1), date(first + 1, 12, 31)), form="range")
