"""Weeks, months, quarters and years, and what is counted within them: "the last Friday of May"."""

from datetime import date, timedelta

from mailday.text.dates.arithmetic import MINUTES_IN, MONTHS_IN, Span, around, nth_unit, nth_weekday, one_day, shift
from mailday.text.dates.chart import Productions
from mailday.text.dates.numerals import full_year
from mailday.text.dates.periods import Period, day_of_month, relative, year_period

rule = Productions()

rule.same("whole", "the? Period")
rule.same("rank", "Nth")
rule("period", "year_word Year")(year_period)


@rule("period", "Month")
def month(number: int) -> Period:
    return Period("month", lambda near: around(date(near.year, number, 1), "month"), "year")


@rule("period", "Year")
def bare_year(year: int) -> Period | None:
    """ "1830" is more likely a time."""
    return year_period(year, doubt="lead") if year >= 1900 or year % 100 not in (0, 15, 30, 45) else None


@rule("period", "Month of|joint Two_digits")
def month_of_short_year(number: int, year: int) -> Period | None:
    return month(number).inside(year_period(full_year(year))) if year > 31 else None


@rule("period", "year_word Two_digits")
def short_fiscal_year(year: int) -> Period:
    return year_period(full_year(year), doubt="noun")


@rule("period", "Dom joint Year")
def month_number_and_year(number: int, year: int) -> Period | None:
    return month(number).inside(year_period(year)) if number <= 12 and year >= 1900 else None


@rule("period", "Year joint Dom")
def year_and_month_number(year: int, number: int) -> Period | None:
    return month_number_and_year(number, year)


@rule("period", "Year joint? Month joint Dom")
def year_month_day(year: int, number: int, day: int) -> Period:
    return Period("day", lambda _: one_day(date(year, number, day)), form="date")


@rule("period", "Period comma|of|in|joint? Year", "Period open Year close")
def in_year(period: Period, year: int) -> Period | None:
    return period.inside(year_period(year)) if period.cycle == "year" else None


@rule("period", "Year comma|joint|possessive? Period")
def year_first(year: int, period: Period) -> Period | None:
    return in_year(period, year) if period.form != "range" and not period.doubt else None


@rule("period", "Period comma|of|in? Period", "Period of|in the Period")
def within_unit(inner: Period, outer: Period) -> Period | None:
    """ "Friday next week", "the 5th of next month", "May next year"."""
    return inner.inside(outer) if inner.cycle == outer.unit and inner.doubt not in ("this", "lead") else None


@rule("period", "Digit_nth Shift Unit")
def nth_in_shifted_month(day: int, count: int, unit: str) -> Period | None:
    return day_of_month(day).inside(relative(unit, count)) if unit == "month" else None


@rule("period", "Period comma|on|colon|in|possessive? Period")
def unit_first(outer: Period, inner: Period) -> Period | None:
    return within_unit(inner, outer) if not outer.doubt and (not outer.cycle or outer.unit == "week") else None


@rule("period", "Nearest Unit|Short_unit")
def nearest_unit(direction: int, unit: str) -> Period | None:
    """On a weekday, the coming weekend is this week's."""
    if unit == "weekend" and direction > 0:
        return Period(unit, lambda today: around(today + timedelta(2), unit))
    return shifted_unit(direction, unit)


@rule("period", "Shift Unit|Short_unit", "Shift|Nearest whole_of Unit")
def shifted_unit(count: int, unit: str) -> Period | None:
    if unit in MINUTES_IN or unit == "half":
        return None
    # "The next day" and "my last day" are counted from something other than today.
    return relative(unit, count)._replace(form="vague") if unit == "day" else relative(unit, count)


@rule("period", "Unit Shift_after")
def unit_shifted(unit: str, count: int) -> Period | None:
    period = shifted_unit(count, unit)
    return period and period._replace(doubt="noun")


@rule("period", "the? Unit after_next")
def unit_after_next(unit: str) -> Period | None:
    return shifted_unit(2, unit)


@rule("period", "the? Unit before_last")
def unit_before_last(unit: str) -> Period | None:
    return shifted_unit(-2, unit)


@rule("whole", "the? Unit")
def current(unit: str) -> Period | None:
    return shifted_unit(0, unit)


@rule("period", "the Unit", "whole_of Unit")
def the_unit(unit: str) -> Period | None:
    period = current(unit)
    return period and period._replace(doubt="noun" if unit in ("weekend", "fortnight") else "for")


@rule("period", "weekend")
def bare_weekend() -> Period:
    return relative("weekend", 0)._replace(doubt="for")


@rule("period", "quarter_letter Dom", "Dom quarter_letter", "the? Nth dash? quarter")
def quarter(nth: int) -> Period | None:
    return _of_year("quarter", nth) if nth <= 4 else None


@rule("period", "half_letter Dom", "Dom half_suffix")
def half_year(nth: int) -> Period | None:
    return _of_year("half", nth)._replace(doubt="lead") if nth <= 2 else None


@rule("period", "quarter_letter Dom joint|year_word? Two_digits", "Dom quarter_letter Two_digits")
def quarter_of_short_year(nth: int, year: int) -> Period | None:
    period = quarter(nth)
    return period and period.inside(year_period(full_year(year)))._replace(doubt="noun")


@rule("period", "in? Dom half_suffix Year")
def half_then_year(nth: int, year: int) -> Period | None:
    return half_of_year(year, nth)


@rule("period", "Year joint? half_letter Dom")
def half_of_year(year: int, nth: int) -> Period | None:
    period = half_year(nth)
    return period and period.inside(year_period(year))


@rule("period", "week_word Number")
def numbered_week(nth: int) -> Period | None:
    return _of_year("week", nth)._replace(doubt="noun") if isinstance(nth, int) and 1 <= nth <= 53 else None


def _of_year(unit: str, nth: int) -> Period:
    return Period(unit, lambda near: nth_unit(around(near, "year"), unit, nth), "year")


@rule("period", "the? Year plural|possessive", "the Decade", "the apostrophe? Two_digits plural|possessive")
def decade(year: int) -> Period | None:
    first = year if year > 99 else year + (2000 if year < 30 else 1900)
    return None if year % 10 else Period("decade", lambda _: around(date(first, 1, 1), "decade"), doubt="noun")


@rule("period", "the? Nth century")
def century(nth: int) -> Period:
    return Period("century", lambda _: around(date(nth * 100 - 100, 1, 1), "century"))


@rule("rank", "final")
def final() -> int:
    return -1


@rule("period", "the? Rank Weekday of|in Whole")
def weekday_of(nth: int, weekday: int, whole: Period) -> Period | None:
    if whole.unit not in MONTHS_IN or nth > 5:
        return None
    return whole.derive("day", lambda span: one_day(nth_weekday(span, weekday, nth)))


@rule("period", "the? Rank Unit of|in Whole", "the? Rank Unit Period")
def unit_of(nth: int, unit: str, whole: Period) -> Period | None:
    if whole.unit in ("day", unit) or unit in MINUTES_IN:
        return None
    return whole.derive("day" if unit == "workday" else unit, lambda span: nth_unit(span, unit, nth))


@rule("period", "week_word Dom of|in Whole")
def numbered_week_of(nth: int, whole: Period) -> Period | None:
    return unit_of(nth, "week", whole)


@rule("period", "the? Rank Count Unit of|in Whole")
def units_of(end: int, count: int, unit: str, whole: Period) -> Period | None:
    """ "The last three weeks of the year"."""
    if end not in (1, -1) or not unit_of(end, unit, whole):
        return None

    def cut(span: Span) -> Span:
        days = (*nth_unit(span, unit, end), *nth_unit(span, unit, end * int(count)))
        return Span(min(days), max(days))

    return whole.derive("span", cut)


@rule("period", "the? Unit of Period", "the? Unit starting on|from? Period")
def unit_around(unit: str, period: Period) -> Period | None:
    """ "The week of the 18th", "the month of May"."""
    if period.unit == unit != "day":
        return period._replace(doubt="")
    if unit == "weekend" and period.form == "holiday":
        return holiday_weekend(period)
    if unit not in ("week", "weekend") or (period.unit != "day" and period.form != "range"):
        return None
    # A working week that is said to start on a Sunday is the week after that Sunday.
    ahead = timedelta(1 if unit == "week" else 0)
    return period.derive(unit, lambda span: around(span.first + ahead, unit))


@rule("period", "the? Unit ending on? Period")
def unit_ending(unit: str, day: Period) -> Period | None:
    if day.unit != "day" or unit == "day" or unit in MINUTES_IN:
        return None
    return day.derive("span", lambda end: Span(shift(end.last + timedelta(1), unit, -1), end.last))


@rule("period", "week_commencing Period")
def week_commencing(period: Period) -> Period | None:
    return unit_around("week", period)


@rule("period", "Period week")
def holiday_week(day: Period) -> Period | None:
    return day.derive("week", lambda span: around(span.first, "week")) if day.form == "holiday" else None


@rule("period", "Period weekend")
def holiday_weekend(day: Period) -> Period | None:
    def stretch(span: Span) -> Span:
        weekend = around(span.first - timedelta(2), "weekend")
        return Span(min(weekend.first, span.first), max(weekend.last, span.last))

    return day.derive("weekend", stretch) if day.form == "holiday" else None
