"""The brief's headline, computed from the plan and from what comes first."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import pairwise

from mailday.agenda.brief import BriefMail
from mailday.agenda.focus.free_time import free_stretches
from mailday.agenda.plan import clashes_with, takes_time
from mailday.agenda.planned import RankedDay
from mailday.core.phrasing import count, money, series, shorten
from mailday.core.records import URGENT, Bill, Event, FocusItem
from mailday.core.settings import Settings
from mailday.core.times import day_of, day_words, instant, span

_USEFUL_STRETCH = timedelta(minutes=45)
_TITLE = 70


def headline(
    plan: RankedDay, first: Sequence[FocusItem], worth_reading: Sequence[BriefMail], settings: Settings, now: datetime
) -> str:
    records = [one.record for one in plan.planned]
    meetings = [record for record in records if isinstance(record, Event) and takes_time(record)]
    ahead = [event for event in meetings if span(event.start, event.end, settings.tz)[1] > now]
    ahead.sort(key=lambda event: (span(event.start, event.end, settings.tz), event.title))
    sentences = [
        _lead(first, worth_reading),
        _first_meeting(ahead, len(ahead) < len(meetings), now),
        _clash(ahead, settings),
        _money_due([record for record in records if isinstance(record, Bill)], plan.date, settings),
        _free_stretch(ahead, plan.date, settings, now) if ahead else "",
    ]
    waiting = sum(one.item.kind == "followup" for one in plan.planned)
    quiet = f"Nothing is due; you are waiting for {count(waiting, 'answer')}." if waiting else "Nothing is due today."
    return " ".join(filter(None, sentences)) or (quiet if plan.planned else plan.summary)


def leads_with_mail(worth_reading: Sequence[BriefMail]) -> bool:
    """Whether urgent mail that made no record comes before all that is in the plan."""
    return bool(worth_reading) and worth_reading[0].priority >= URGENT


def _lead(first: Sequence[FocusItem], worth_reading: Sequence[BriefMail]) -> str:
    mail = next(iter(worth_reading), None)
    read = f"“{shorten(mail.subject, _TITLE)}” from {mail.sender}" if mail else ""
    if not first:
        return f"{'Read first' if leads_with_mail(worth_reading) else 'Worth reading'}: {read}." * bool(mail)
    action = f"{shorten(first[0].title, _TITLE)} ({first[0].signals[0].name})"
    return f"Read first: {read}. Then: {action}." if leads_with_mail(worth_reading) else f"First: {action}."


def _first_meeting(ahead: list[Event], some_are_over: bool, now: datetime) -> str:
    if not ahead:
        return ""
    event = ahead[0]
    assert isinstance(event.start, datetime)
    title = f"“{shorten(event.title, _TITLE)}”"
    if event.start < now:
        return f"{title} is under way."
    return f"Your {'next' if some_are_over else 'first'} meeting is {title} at {event.start:%H:%M}."


def _clash(ahead: list[Event], settings: Settings) -> str:
    spans = sorted(span(event.start, event.end, settings.tz) for event in ahead)
    starts = [start for start, _ in spans]
    clashes = sum(bisect_left(starts, end) - place - 1 for place, (_, end) in enumerate(spans))
    if not clashes:
        return ""
    timed = sorted(ahead, key=lambda event: instant(event.start, settings.tz))
    one, other = next((one, other) for one, other in pairwise(timed) if clashes_with(one, [other], settings.tz))
    more = f", and {count(clashes - 1, 'more clash', 'more clashes')}" * (clashes > 1)
    return f"“{shorten(one.title, 40)}” clashes with “{shorten(other.title, 40)}” at {other.start:%H:%M}{more}."


def _money_due(bills: list[Bill], day: date, settings: Settings) -> str:
    if not bills:
        return ""
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for bill in bills:
        if bill.amount is not None:
            totals[bill.currency or ""] += bill.amount
    sums = [money(total, currency) for currency, total in sorted(totals.items())]
    if unread := sum(bill.amount is None for bill in bills):
        sums.append(count(unread, "bill whose amount was not read", "bills whose amounts were not read"))
    last = max(day_of(bill.due, settings.tz) for bill in bills)
    when = f"by {day_words(last, day)}" if last > day else "now" if last < day else "today"
    return f"To pay {when}: {series(sums)}."


def _free_stretch(ahead: list[Event], day: date, settings: Settings, now: datetime) -> str:
    if day.weekday() not in settings.work_days:
        return ""
    longest = max(free_stretches(ahead, day, settings, now), key=lambda slot: slot.end - slot.start, default=None)
    if longest is None or longest.end - longest.start < _USEFUL_STRETCH:
        return ""
    return f"Longest free stretch: {longest.start:%H:%M}-{longest.end:%H:%M}."
