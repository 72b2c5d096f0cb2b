"""The day of a holiday, from its rule in the data files."""

from datetime import date, timedelta

from mailday.language.dates.spans import around, nth_weekday


def holiday_in(year: int, rule: str) -> date:
    """A rule is "date MONTH DAY", "easter DAYS_AFTER" or "weekday MONTH NTH WEEKDAY DAYS_AFTER"."""
    kind, *rest = rule.split()
    numbers = [int(number) for number in rest]
    if kind == "date":
        return date(year, numbers[0], numbers[1])
    if kind == "easter":
        from dateutil.easter import easter

        return easter(year) + timedelta(numbers[0])
    month, nth, weekday, days_after = numbers
    return nth_weekday(around(date(year, month, 1), "month"), weekday, nth) + timedelta(days_after)
