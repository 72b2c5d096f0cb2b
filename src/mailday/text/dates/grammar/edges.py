"""The ends and stretches of a period: "end of the week", "COB Friday", "mid-April", "the rest of the year"."""

from datetime import date, timedelta

from mailday.text.dates.arithmetic import FRIDAY, Span, around, one_day, shift, weekday_in_week
from mailday.text.dates.chart import Productions
from mailday.text.dates.grammar.units import current, decade
from mailday.text.dates.periods import Period, relative

rule = Productions()

# Where "early", "mid" and "late" begin and end, as fractions of a week, a month or a year.
_SECTIONS: dict[str, dict[str, tuple[float, float]]] = {
    "early": {"week": (0, 2 / 7), "month": (0, 0.32), "year": (0, 0.32)},
    "mid": {"week": (1 / 7, 3 / 7), "month": (0.3, 0.66), "year": (0.25, 0.74)},
    "late": {"week": (3 / 7, 4 / 7), "month": (0.5, 1), "year": (0.5, 1)},
}


@rule("period", "the? end of|dash Whole", "Whole possessive|dash? end_after")
def end_of(whole: Period) -> Period | None:
    if whole.doubt == "lead" and whole.unit == "day":
        return None
    if whole.unit == "week" and not whole.cycle:
        return Period("day", lambda today: one_day(_friday(whole.place(today), today)), due=True)
    return whole.derive("day", lambda span: one_day(span.last), "end" if whole.unit == "day" else "")._replace(due=True)


@rule("period", "the? end Whole")
def end_without_of(whole: Period) -> Period | None:
    """ "End March". Before a day, "end" is a verb."""
    return end_of(whole) if whole.unit != "day" or whole.form == "vague" else None


def _friday(week: Span, today: date) -> date:
    """At the weekend, the end of the week is the one ahead."""
    friday = weekday_in_week(week.first, FRIDAY)
    return friday + timedelta(7) if friday < today <= week.last else friday


@rule("period", "Ends")
def end_of_current(unit: str) -> Period | None:
    period = end_of(relative(unit, 0))
    return period and period._replace(doubt="" if unit in ("day", "week") else "lead")


@rule("period", "Period comma|by|before|at|open? Period close?")
def end_of_that_day(first: Period, second: Period) -> Period | None:
    """ "COB Friday", "tomorrow by end of day"."""
    day = second if first.form == "end" else first if second.form == "end" else None
    return day._replace(form="due", doubt="", due=True) if day and day.unit == "day" and not day.due else None


@rule("period", "Period on|of Period")
def end_of_day_on(end: Period, day: Period) -> Period | None:
    return end_of_that_day(end, day) if end.form == "end" else None


@rule("period", "the? start of? Whole")
def start_of(whole: Period) -> Period | None:
    return None if whole.unit == "day" else whole.derive("day", lambda span: one_day(span.first))


@rule("period", "the? Section of|in|dash? Whole")
def section(name: str, whole: Period) -> Period | None:
    if whole.unit == "day":
        return whole if whole.form in ("named", "weekday") else None
    begin, end = _SECTIONS[name][whole.unit if whole.unit in ("week", "month") else "year"]

    def cut(span: Span) -> Span:
        days = (span.last - span.first).days + 1
        first, last = (span.first + timedelta(min(int(days * edge + 0.01), days - 1)) for edge in (begin, end))
        if whole.unit in ("decade", "century"):
            return Span(around(first + timedelta(2), "year").first, around(last, "year").last)
        if whole.unit == "year":
            return Span(around(first, "month").first, around(last, "month").last)
        return Span(span.first + timedelta(15) if (whole.unit, name) == ("month", "late") else first, last)

    return whole.derive("span", cut)


@rule("period", "Section dash? Decade", "Section dash? apostrophe? Two_digits plural|possessive")
def section_of_decade(name: str, year: int) -> Period | None:
    whole = decade(year)
    return whole and section(name, whole)


@rule("period", "later in Whole", "later Period")
def later_in(whole: Period) -> Period | None:
    late = section("late", whole)
    return (
        late
        if not late or late.cycle or whole.unit == "day"
        else Period(late.unit, lambda today: _not_before(today, late.place(today)))
    )


@rule("period", "earlier in Whole", "earlier Period")
def earlier_in(whole: Period) -> Period | None:
    if whole.cycle or whole.unit == "day":
        return section("early", whole)
    return Period("span", lambda today: _not_after(today, whole.place(today)))


@rule("period", "the? rest of? own? Whole")
def rest_of(whole: Period) -> Period:
    return Period("day" if whole.unit == "day" else "span", lambda today: _not_before(today, whole.settle(today)))


@rule("period", "Unit dash? to_date")
def to_date(unit: str) -> Period | None:
    whole = current(unit)
    return whole and earlier_in(whole)


def _not_before(today: date, span: Span) -> Span:
    if today > span.last and shift(span.last, "day", 2) < today:
        return span
    return Span(max(span.first, today), max(span.last, today))


def _not_after(today: date, span: Span) -> Span:
    return Span(span.first, today) if span.first <= today <= span.last else span
