"""Days and instants that are counted from another: "in two weeks", "3 days before Easter", "the last 6 months"."""

from datetime import date, timedelta

from mailday.text.dates.arithmetic import MINUTES_IN, MONTHS_IN, Span, around, one_day, shift
from mailday.text.dates.chart import Productions
from mailday.text.dates.periods import Period, relative, weekday_period
from mailday.text.dates.times import Length, Moment

rule = Productions()

rule.same("period", "Offset_day")
rule.same("ahead", "in about? Length time_after?", "Length hence", "in? Length from|after now")
rule.same("behind", "Length ago", "ago_before about? Length", "Length before now")


@rule("offset_day", "Ahead")
def days_ahead(length: Length, sign: int = 1) -> Period | None:
    return None if length.on_clock else Period("day", lambda today: one_day(length.after(today, sign)))


@rule("offset_day", "Behind")
def days_ago(length: Length) -> Period | None:
    return days_ahead(length, -1)


@rule("moment", "Ahead")
def minutes_ahead(length: Length, sign: int = 1) -> Moment | None:
    return Moment(from_now=(length, sign)) if length.on_clock else None


@rule("moment", "Behind")
def minutes_ago(length: Length) -> Moment | None:
    return minutes_ahead(length, -1)


@rule("offset_day", "in? Length from|after the? Period")
def after_day(length: Length, day: Period, sign: int = 1) -> Period | None:
    if length.on_clock or day.unit != "day":
        return None
    return Period("day", lambda today: one_day(length.after(day.settle(today).first, sign)))


@rule("offset_day", "Length before the? Period")
def before_day(length: Length, day: Period) -> Period | None:
    return after_day(length, day, -1)


@rule("period", "less_than Length from|after Period")
def soon_after(length: Length, day: Period, sign: int = 1) -> Period | None:
    if not (far := after_day(length, day, sign)):
        return None
    return Period("span", lambda today: Span(*sorted((day.settle(today).first, far.place(today).first))))


@rule("period", "less_than Length before Period")
def soon_before(length: Length, day: Period) -> Period | None:
    return soon_after(length, day, -1)


@rule("period", "a week on Period")
def week_on(day: Period) -> Period | None:
    return after_day(Length(((1, "week"),)), day) if day.form == "weekday" else None


@rule("period", "the? Unit after Period")
def unit_after(unit: str, period: Period, sign: int = 1) -> Period | None:
    if unit in MINUTES_IN or period.doubt:
        return None
    # The weekend after a weekday is in the same week.
    days = Length(((1, "day" if unit == "weekend" and sign > 0 else unit),))
    kind = "day" if unit == "workday" else unit
    return Period(kind, lambda today: around(days.after(period.settle(today)[sign > 0], sign), unit))


@rule("period", "the? Unit before Period")
def unit_before(unit: str, period: Period) -> Period | None:
    return unit_after(unit, period, -1)


@rule("period", "the Unit after")
def unit_after_that(unit: str, sign: int = 1) -> Period | None:
    return None if unit in MINUTES_IN else relative(unit, sign)._replace(form="vague", doubt="last_word")


@rule("period", "the Unit before")
def unit_before_that(unit: str) -> Period | None:
    return unit_after_that(unit, -1)


@rule("period", "the Weekday after Period")
def weekday_after(weekday: int, period: Period) -> Period:
    return period.derive("day", lambda span: weekday_period(weekday).first_from(span.last + timedelta(1)))


@rule("period", "the Weekday before Period")
def weekday_before(weekday: int, period: Period) -> Period:
    return period.derive("day", lambda span: weekday_period(weekday).last_until(span.first - timedelta(1)))


@rule("run", "Shift|Nearest Length")
def run(direction: int, length: Length) -> tuple[Length, int] | None:
    return (length, direction) if direction in (1, -1) and len(length.counts) == 1 else None


@rule("run", "Count Shift|Nearest Unit")
def run_count_first(count: float, direction: int, unit: str) -> tuple[Length, int] | None:
    return run(direction, Length(((count, unit),)))


@rule("run", "Shift|Nearest Unit")
def run_of_one(direction: int, unit: str) -> tuple[Length, int] | None:
    return run(direction, Length(((1, unit),))) if unit == "hour" else None


@rule("period", "Run")
def run_of_days(run: tuple[Length, int]) -> Period | None:
    length, direction = run

    def place(today: date) -> Span:
        far = length.after(today, direction)
        if length.unit == "quarter":
            days = (*around(shift(today, "quarter", direction), "quarter"), *around(far, "quarter"))
            return Span(min(days), max(days))
        return (
            Span(today + timedelta(1), max(far, today + timedelta(1)))
            if direction > 0
            else Span(far, max(far, today - timedelta(1)))
        )

    return None if length.on_clock else Period("span", place)


@rule("moment", "Run")
def run_of_minutes(run: tuple[Length, int]) -> Moment | None:
    return Moment(from_now=run, lasting=True) if run[0].on_clock else None


@rule("period", "within Length", "in less_than Length")
def allowed_days(length: Length) -> Period | None:
    """Days or weeks give the last day allowed. Months are too vague for that, and give the span."""
    day = None if length.unit in MONTHS_IN else days_ahead(length)
    return day._replace(due=True) if day else days_from_today((length, 1))


@rule("period", "within the? Run")
def days_from_today(run: tuple[Length, int]) -> Period | None:
    length, direction = run
    if length.on_clock or direction < 0:
        return None
    return Period("span", lambda today: Span(today, length.after(today)), due=True)


@rule("period", "within the Shift Unit")
def within_next(direction: int, unit: str) -> Period | None:
    return days_from_today((Length(((1, unit),)), direction))


@rule("period", "within Length of|from Period")
def allowed_after(length: Length, day: Period) -> Period | None:
    last = after_day(length, day)
    return last and last._replace(due=True)


@rule("moment", "within Length")
def allowed_minutes(length: Length) -> Moment | None:
    return minutes_ahead(length)


@rule("moment", "within the Unit")
def within_the_hour(unit: str) -> Moment | None:
    return minutes_ahead(Length(((1, unit),)))


@rule("period", "the? same_day of|in? Shift Unit")
def same_day(count: int, unit: str) -> Period | None:
    """ "The same day next week", "this day last year"."""
    return days_ahead(Length(((count, unit),)))


@rule("period", "Number Weekdays from now", "in Number Weekdays")
def weekdays_ahead(count: int, weekday: int) -> Period:
    return Period("day", lambda today: one_day(shift(weekday_period(weekday).settle(today).first, "week", count - 1)))


@rule("period", "Number Weekdays ago")
def weekdays_ago(count: int, weekday: int) -> Period:
    day = weekday_period(weekday)
    return Period("day", lambda today: one_day(shift(day.settle(today, "past").first, "week", 1 - count)))


@rule("period", "Period week")
def day_week(day: Period) -> Period | None:
    """ "Tuesday week" is a week after Tuesday."""
    later = week_on(day)
    return later and later._replace(doubt="last_word")


@rule("period", "Count Unit ago")
def weekends_ago(count: int, unit: str) -> Period | None:
    return relative(unit, -count) if unit == "weekend" else None


@rule("period", "Behind Named_day")
def anniversary(length: Length, days: int) -> Period | None:
    """ "Three years ago today"."""
    return before_day(length, relative("day", days))


@rule("period", "the? same Unit of|in? Shift Unit")
def same_unit(inner: str, count: int, outer: str) -> Period | None:
    day = None if inner in MINUTES_IN else same_day(count, outer)
    return day and day.derive(inner, lambda span: around(span.first, inner))


@rule("period", "on? the eve_of Period")
def eve_of(day: Period) -> Period | None:
    return unit_before("day", day)
