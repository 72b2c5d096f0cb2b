"""Ranges of days. Either end takes from the other what it leaves unsaid: "5-7 May", "Nov 18 to Dec 19, 2027"."""

from datetime import date, timedelta

from mailday.language.dates.chart import Rules
from mailday.language.dates.periods import Period, day_of_month, relative
from mailday.language.dates.spans import Span
from mailday.language.dates.times import Length

rule = Rules()

_WIDTH = {"week": 1, "month": 2, "year": 3, "": 4}

rule.same("edge", "Period", "on Period")


@rule("edge", "now")
def now() -> Period:
    return relative("day", 0)


@rule("period", "from? Period to the? Edge", "between Edge and the? Edge", "from Edge to Edge")
def between(first: Period, last: Period) -> Period | None:
    if "range" in (first.form, last.form) or (first.unit == "year" and last.unit == "month"):
        return None
    if (first.unit, last.unit) == ("month", "year") or (first.unit, last.unit) == ("day", "year"):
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


@rule("period", "from? the? Dom|Nth to Period", "between the? Dom|Nth and Period")
def number_to_date(day: int, last: Period) -> Period | None:
    return between(day_of_month(day), last) if last.form == "date" and last.cycle != "month" else None


@rule("period", "from? Period to Dom|Nth", "between Period and Dom|Nth")
def date_to_number(first: Period, day: int) -> Period | None:
    if first.form != "date" or first.doubt:
        return None

    def stretch(start: Span) -> Span:
        return _ordered(start, day_of_month(day).place(start.first))

    return first.derive("span", stretch, "range")._replace(doubt="noun")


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
