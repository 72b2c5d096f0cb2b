"""Places what a phrase says on the calendar and the clock."""

from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from mailday.core.records import When
from mailday.text.dates.arithmetic import FRIDAY, weekday_in_week
from mailday.text.dates.periods import Tense
from mailday.text.dates.times import Hours, Length, Moment
from mailday.text.facts import Context


class Resolved(NamedTuple):
    start: When
    end: When | None
    exact: bool
    over: bool  # it lies before the time of writing


def resolve(moment: Moment, context: Context, tense: Tense, deadline: bool) -> Resolved:
    """Raises ValueError or OverflowError for a day that the calendar does not have."""
    today = context.now.date()
    if moment.from_now:
        return _from_now(*moment.from_now, moment.lasting, context)
    first, last = moment.period.settle(today, tense) if moment.period else (today, today)
    if not moment.hours:
        if deadline and moment.period and moment.period.unit == "week":
            last = max(weekday_in_week(last, FRIDAY), min(today, last))
        if deadline and moment.period and moment.period.unit == "weekend" and first > today:
            first = last = first - timedelta(1)
        return Resolved(first, last if last > first else None, False, last < today)
    hours = moment.hours
    if moment.until and moment.until.period and moment.until.hours:
        period, closing = moment.until.period, moment.until.hours
        last = (period.first_from(first) if period.cycle else period.place(today)).last
        start = _instants(first, hours._replace(zone=hours.zone or closing.zone), context)[0]
        end = _instants(last, closing._replace(zone=closing.zone or hours.zone), context)
        final = end[1] or end[0]
        return Resolved(start, final if final > start else None, not hours.window, final < context.now)
    start, stop = _instants(first, hours, context)
    stop = stop if stop and stop > start else None
    return Resolved(start, stop, not hours.window, moment.period is not None and (stop or start) < context.now)


def _from_now(length: Length, sign: int, lasting: bool, context: Context) -> Resolved:
    now = context.now.astimezone(context.zone)
    then = (now.astimezone(UTC) + length.elapsed(now.date(), sign)).astimezone(context.zone)
    if lasting:
        return Resolved(min(now, then), max(now, then), False, sign < 0)
    return Resolved(then, None, True, sign < 0)


def _instants(day: date, hours: Hours, context: Context) -> tuple[datetime, datetime | None]:
    midnight = datetime.combine(day, time(), _zone(hours.zone, context))
    # Going by way of UTC also mends a time that the change to summer time skips.
    start, end = (
        None if minutes is None else (midnight + timedelta(minutes=minutes)).astimezone(UTC)
        for minutes in hours.minutes()
    )
    assert start is not None
    if hours.length and not end:
        end = start + hours.length.elapsed(day)
    return start.astimezone(context.zone), end and end.astimezone(context.zone)


def _zone(name: str, context: Context) -> tzinfo | None:
    if name in ("", "writer"):
        return context.now.tzinfo
    if name == "reader":
        return context.zone
    if name[0] in "+-":
        return timezone(timedelta(minutes=int(name)))
    zones, now = list(map(ZoneInfo, name.split())), context.now
    return next((zone for zone in zones if now.astimezone(zone).utcoffset() == now.utcoffset()), zones[0])
