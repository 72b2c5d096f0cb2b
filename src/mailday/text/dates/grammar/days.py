"""Single days: by name, by weekday, by date and by holiday."""

from datetime import date, timedelta

from mailday.text.dates.arithmetic import Span, around, one_day, shift, weekday_in_week
from mailday.text.dates.chart import Productions
from mailday.text.dates.holidays import holiday_in
from mailday.text.dates.numerals import full_year
from mailday.text.dates.periods import (
    Period,
    calendar_day,
    day_of_month,
    is_day_of_year,
    relative,
    weekday_period,
    year_period,
)

rule = Productions()

_SPOKEN = ("weekday", "placed", "named")
_AGREEING = {("date", "weekday"), ("named", "weekday"), ("weekday", "named"), ("named", "full")}
_MONTHS_TO_TRY = (0, 1, -1, 2, 3)

rule("period", "Weekday")(weekday_period)
rule.same("period", "Dotted_date ordinal_suffix")


@rule("period", "Named_day")
def named_day(days: int) -> Period:
    return relative("day", days)


@rule("period", "Shift Weekday", "Shift week on|comma? Weekday")
def shifted_weekday(weeks: int, weekday: int) -> Period:
    if weeks == 0:
        return weekday_period(weekday)._replace(doubt="this")
    return weekday_period(weekday).inside(relative("week", weeks))._replace(form="weekday")


@rule("period", "Weekday Shift_after")
def weekday_shifted(weekday: int, weeks: int) -> Period:
    return shifted_weekday(weeks, weekday)


@rule("period", "Nearest Weekday")
def nearest_weekday(direction: int, weekday: int) -> Period:
    period = weekday_period(weekday)
    return Period("day", lambda today: period.settle(today, "past" if direction < 0 else ""), form="weekday")


@rule("period", "Weekday after_next")
def weekday_after_next(weekday: int) -> Period:
    return shifted_weekday(2, weekday)


@rule("period", "Month joint|the? Dom|Nth", "Month dot Digit_nth")
def month_and_day(month: int, day: int) -> Period | None:
    return calendar_day(month, day) if is_day_of_year(month, day) else None


@rule("period", "the? Dom|Nth of|joint? Month", "the? Nth day of Month")
def day_and_month(day: int, month: int) -> Period | None:
    return month_and_day(month, day)


@rule("period", "the? Nth of Period", "the Dom of Period")
def day_in_month(day: int, month: Period) -> Period | None:
    return day_of_month(day).inside(month) if month.unit == "month" else None


@rule("period", "Dom joint Year joint Month")
def year_in_the_middle(day: int, year: int, month: int) -> Period:
    return calendar_day(month, day, year)


@rule("period", "Month joint Year joint Dom")
def year_before_day(month: int, year: int, day: int) -> Period:
    return calendar_day(month, day, year)


@rule("period", "Dom Dom Year")
def spaced_date(left: int, right: int, year: int) -> Period | None:
    day = dashed_date(left, right)
    return day and day.inside(year_period(year))._replace(doubt="on")


@rule("period", "Year Dom Dom")
def spaced_date_from_year(year: int, month: int, day: int) -> Period | None:
    return calendar_day(month, day, year)._replace(doubt="on") if is_day_of_year(month, day) else None


@rule("period", "Month joint Dom joint Two_digits")
def with_short_year(month: int, day: int, year: int) -> Period:
    return calendar_day(month, day, full_year(year))


@rule("period", "Dom joint Month joint Two_digits", "the? Dom|Nth of? Month of Two_digits")
def day_first_with_short_year(day: int, month: int, year: int) -> Period:
    return with_short_year(month, day, year)


@rule("period", "Dom|Nth Month comma? Two_digits")
def with_spaced_short_year(day: int, month: int, year: int) -> Period:
    return with_short_year(month, day, year)._replace(doubt="noun")


@rule("period", "Dom joint|slash Two_digits")
def dashed_date(left: int, right: int) -> Period | None:
    """ "On 4-22". Where both orders would do, it is more likely a range."""
    day = month_and_day(min(left, right), max(left, right)) if max(left, right) > 12 else None
    return day and day._replace(doubt="on")


@rule("period", "Period comma? Two_digits")
def with_old_year(day: Period, year: int) -> Period | None:
    """Two digits after a date are its year only where they cannot be an hour, a day or a likely count."""
    if day.form != "date" or day.cycle != "year" or day.doubt or year < 70:
        return None
    return Period("day", lambda _: day.place(date(full_year(year), 1, 1)), form="date", doubt="noun")


@rule("period", "the Digit_nth")
def the_nth(day: int) -> Period:
    return day_of_month(day, doubt="noun")


@rule("period", "the Ordinal")
def the_spelled_nth(day: int) -> Period | None:
    """ "The first" and "the second" are seldom days; "the thirty-first" seldom anything else."""
    return the_nth(day) if day > 12 else bare_nth(day)


@rule("period", "the Dom", "Digit_nth")
def bare_nth(day: int) -> Period:
    return day_of_month(day, doubt="lead")


@rule("period", "Ordinal")
def spelled_nth(day: int) -> Period | None:
    return bare_nth(day) if day > 12 else None


@rule("period", "Dotted_date")
def bare_dotted_date(day: Period) -> Period:
    return day._replace(doubt="on")


@rule("period", "Weekday comma? the? Nth", "Weekday comma? the Dom", "Weekday open the? Nth close")
def weekday_and_nth(weekday: int, day: int) -> Period:
    def place(today: date) -> Span:
        return _falling_on(weekday, day, today, _MONTHS_TO_TRY) or day_of_month(day).first_from(today)

    return Period("day", place, form="full")


@rule("period", "Weekday Dom")
def weekday_and_number(weekday: int, day: int) -> Period:
    """ "Friday 13" is a date only if a 13th close by is a Friday."""

    def place(today: date) -> Span:
        if span := _falling_on(weekday, day, today, _MONTHS_TO_TRY[:2]):
            return span
        raise ValueError("no such day")

    return Period("day", place, form="full", doubt="noun")


def _falling_on(weekday: int, day: int, today: date, months: tuple[int, ...]) -> Span | None:
    for count in months:
        month = around(shift(today, "month", count), "month")
        if day <= month.last.day and (found := month.first.replace(day=day)).isoweekday() == weekday:
            return one_day(found)
    return None


@rule("period", "Weekday comma? Dotted_date")
def weekday_and_dotted(weekday: int, day: Period) -> Period:
    """ "Friday 13.3" is a date only if that date is a Friday."""
    named = weekday_period(weekday)
    return Period("day", lambda today: _agreed(day.settle(today), named, today), form="full")


@rule("period", "Weekday comma? Dom joint Dom")
def weekday_and_dashed(weekday: int, month: int, day: int) -> Period | None:
    """ "Friday 3-27". Numbers that can be a range of hours are read as one."""
    return weekday_and_dotted(weekday, calendar_day(month, day)) if month <= 12 else None


@rule("period", "Period comma|dash? Period", "Period open Period close", "Period comma a Period")
def said_twice(first: Period, second: Period) -> Period | None:
    """A day by two of its names: "Friday 13 March", "tomorrow (Tuesday)". A date that comes second is trusted."""
    if first.form in _SPOKEN and second.form == "date" and second.cycle != "month" and second.doubt != "on":
        return second._replace(form="full", doubt="")
    if first.form == "weekday" and second.form == "range" and second.cycle == "year":
        return second
    if first.form in _SPOKEN and second.cycle == "month" and second.doubt == "noun":
        return Period(
            "day", lambda today: second.first_from(first.settle(today).first - timedelta(7)), "", "full", "noun"
        )
    if (first.form, second.form) in _AGREEING:
        leading, other = (second, first) if first.form == "weekday" else (first, second)
        return Period("day", lambda today: _agreed(leading.settle(today), other, today), form="full")
    return None


def _agreed(span: Span, other: Period, today: date) -> Span:
    if other.place(span.first if other.cycle else today) != span:
        raise ValueError("two different days")
    return span


@rule("period", "Holiday")
def holiday(when: str) -> Period:
    return Period("day", lambda near: one_day(holiday_in(near.year, when)), "year", "holiday")


@rule("period", "Shift|Nearest Period")
def shifted_yearly(direction: int, period: Period) -> Period | None:
    """ "Next Easter", "last May"."""
    if period.cycle != "year" or period.form in ("range", "full") or period.doubt:
        return None

    def place(today: date) -> Span:
        if direction > 0:
            return period.first_from(around(today, period.unit).last + timedelta(1))
        return period.last_until(around(today, period.unit).first - timedelta(1))

    return Period(period.unit, place, form=period.form) if direction and period.unit in ("day", "month") else period


@rule("period", "Weekday comma? Offset_day")
def weekday_near(weekday: int, day: Period) -> Period:
    """ "Friday in two weeks"."""
    return day.derive("day", lambda span: one_day(weekday_in_week(span.first, weekday)), "placed")


@rule("period", "Offset_day comma|on Weekday")
def near_weekday(day: Period, weekday: int) -> Period:
    return weekday_near(weekday, day)
