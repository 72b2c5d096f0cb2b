"""From iCalendar's start and exclusive end to Mailday's, and the days that they cover."""

from datetime import UTC, date, datetime, timedelta, tzinfo

from mailday.core.times import day_of


def local_span(start: date, end: date, zone: tzinfo) -> tuple[date, date | None]:
    """Instants in `zone`, or a first and a last day. One day, or no length, has no end."""
    if isinstance(start, datetime) and isinstance(end, datetime):
        # Going through UTC turns a wall time that a clock change skipped into a real one.
        start, end = start.astimezone(UTC), end.astimezone(UTC)
        return start.astimezone(zone), end.astimezone(zone) if end > start else None
    last = end - timedelta(days=1)
    return start, last if last > start else None


def final_day(start: date, end: date | None, zone: tzinfo) -> date:
    """An event that ends at midnight does not touch the day that begins then."""
    if isinstance(end, datetime):
        return day_of(end.astimezone(UTC) - timedelta(seconds=1), zone)
    return day_of(end or start, zone)


def instance_name(original_start: date) -> str:
    if isinstance(original_start, datetime):
        original_start = original_start.astimezone(UTC)
    return original_start.isoformat()


def like(start: date, when: date) -> date:
    """`when` in the form of a series' start: a day, or an instant in its zone."""
    if not isinstance(start, datetime):
        return when.date() if isinstance(when, datetime) else when
    return when.astimezone(start.tzinfo) if isinstance(when, datetime) else datetime.combine(when, start.timetz())
