"""Calendar arithmetic. Weeks run from Monday to Sunday; business days are Monday to Friday."""

from datetime import date, timedelta
from typing import NamedTuple

MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120, "century": 1200}
DAYS_IN = {"day": 1, "week": 7, "weekend": 7, "workweek": 7, "fortnight": 14}
MINUTES_IN = {"second": 1 / 60, "minute": 1, "hour": 60}
THURSDAY, FRIDAY, SATURDAY = 4, 5, 6


class Span(NamedTuple):
    """Whole days, both ends included."""

    first: date
    last: date


def one_day(day: date) -> Span:
    return Span(day, day)


def shift(day: date, unit: str, count: float) -> date:
    if unit == "workday":
        return _add_business_days(day, int(count))
    if unit in DAYS_IN:
        return day + timedelta(round(count * DAYS_IN[unit]))
    months, fraction = divmod(count * MONTHS_IN[unit], 1)
    wanted = day.year * 12 + day.month - 1 + int(months)
    last = _first_of_month(wanted + 1) - timedelta(1)
    return last.replace(day=min(day.day, last.day)) + timedelta(round(fraction * 30))


def around(day: date, unit: str) -> Span:
    """The calendar week, month or other unit that holds the day."""
    if unit in ("day", "workday"):
        return one_day(day)
    if unit in DAYS_IN:
        first = weekday_in_week(day, SATURDAY if unit == "weekend" else 1)
        return Span(first, first + timedelta({"weekend": 1, "workweek": 4}.get(unit, DAYS_IN[unit] - 1)))
    size = MONTHS_IN[unit]
    month = (day.year * 12 + day.month - 1) // size * size
    return Span(_first_of_month(month), _first_of_month(month + size) - timedelta(1))


def weekday_in_week(day: date, weekday: int) -> date:
    """That weekday (Monday is 1) of the week that holds the day."""
    return day + timedelta(weekday - day.isoweekday())


def nth_weekday(span: Span, weekday: int, nth: int) -> date:
    """Counted from the span's start, or from its end if `nth` is negative."""
    if nth > 0:
        return span.first + timedelta((weekday - span.first.isoweekday()) % 7 + 7 * (nth - 1))
    return span.last - timedelta((span.last.isoweekday() - weekday) % 7 - 7 * (nth + 1))


def nth_unit(span: Span, unit: str, nth: int) -> Span:
    """As in ISO 8601, a week belongs to the month or year that holds its Thursday."""
    if unit in ("week", "workweek", "weekend"):
        return around(nth_weekday(span, SATURDAY if unit == "weekend" else THURSDAY, nth), unit)
    if unit == "half" and (span.last - span.first).days < 360:
        middle = span.first + (span.last - span.first) // 2
        return Span(span.first, middle) if nth == 1 else Span(middle + timedelta(1), span.last)
    if unit == "workday":
        return one_day(shift(span.first - timedelta(1) if nth > 0 else span.last + timedelta(1), unit, nth))
    return around(shift(span.first, unit, nth - 1) if nth > 0 else shift(span.last, unit, nth + 1), unit)


def _first_of_month(months: int) -> date:
    year, month = divmod(months, 12)
    return date(year, month + 1, 1)


def _add_business_days(day: date, count: int) -> date:
    step = 1 if count > 0 else -1
    weeks = max(abs(count) - 1, 0) // 5
    day += timedelta(7 * weeks * step)
    for _ in range(abs(count) - 5 * weeks):
        day += timedelta(step)
        while day.isoweekday() > FRIDAY:
            day += timedelta(step)
    return day
