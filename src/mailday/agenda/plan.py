"""The daily plan: four kinds of record in one ranked list."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, datetime, timedelta, tzinfo
from urllib.parse import urlsplit

from msgspec.structs import replace

from mailday.agenda.kinds import NOUNS
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.planned import Planned, RankedDay, TaskOrigin
from mailday.agenda.tracked import PENDING
from mailday.core.phrasing import count, series
from mailday.core.records import Bill, DailyPlan, Event, PlanItem, Task, When
from mailday.core.times import DAY, day_of, day_words, instant, localised, span, when_words

MIRRORS = ("task", "bill")

_LONG_PLAN = 12
_OVERDUE_SHOWN = 4
_CLASHES_NAMED = 3


def build_daily_plan(
    day: date,
    *,
    now: datetime,
    events: Iterable[Event] = (),
    bills: Iterable[Bill] = (),
    tasks: Iterable[Task] = (),
    bill_horizon_days: int = 7,
    task_window_days: int = 0,
) -> DailyPlan:
    """The plan for `day`, in the zone of `now`. Tasks with `wait_for` are the follow-ups."""
    return rank_day(
        day,
        now=now,
        events=events,
        bills=bills,
        tasks=tasks,
        bill_horizon_days=bill_horizon_days,
        task_window_days=task_window_days,
    ).public()


def rank_day(
    day: date,
    *,
    now: datetime,
    events: Iterable[Event] = (),
    bills: Iterable[Bill] = (),
    tasks: Iterable[Task] = (),
    bill_horizon_days: int = 7,
    task_window_days: int = 0,
    tracked_tasks: Mapping[str, TrackedTask] | None = None,
) -> RankedDay:
    """`build_daily_plan`, with each item's record. `tracked_tasks` tells, by id, where the tasks came from."""
    if now.utcoffset() is None:
        raise ValueError("`now` needs a time zone: pass datetime.now(ZoneInfo('Europe/Berlin')), for example")
    zone = now.tzinfo or UTC
    # A snooze is over once the planned day has reached it.
    moment = max(instant(now, zone), instant(day, zone))

    def awake(record: Bill | Task) -> bool:
        until = record.snoozed_until
        return until is None or instant(until, zone) <= moment or day_of(until, zone) <= day > day_of(now, zone)

    def within(when: When | None, days: int) -> bool:
        return when is not None and day_of(when, zone) <= day + timedelta(days=days)

    def origin(task: Task) -> TaskOrigin:
        return _origin_of(tracked_tasks[task.id], zone) if tracked_tasks and task.id in tracked_tasks else TaskOrigin()

    todays = events_on(day, events, zone)
    unpaid = [bill for bill in bills if bill.status == "open" and awake(bill)]
    pending = [task for task in tasks if task.status in PENDING and awake(task)]
    planned = [
        _event_item(event, clashes, day, zone) for event, clashes in with_clashes(todays, zone) if not event.attended
    ]
    planned += [_bill_item(bill, day, zone) for bill in unpaid if within(bill.due, bill_horizon_days)]
    planned += [
        _task_item(task, origin(task), day, zone)
        for task in pending
        if not task.wait_for and within(when_of(task, zone), task_window_days)
    ]
    planned += [_followup_item(task, origin(task), day, zone) for task in pending if task.wait_for]
    placed = (_placed(one, day, now, zone) for one in planned)
    return RankedDay(day, tuple(sorted(placed, key=lambda one: _rank(one.item, zone))))


def folded(plan: RankedDay) -> tuple[list[Planned], list[str]]:
    """A long plan as the items to show and counts of the rest. Bills and urgent work are never folded."""
    if len(plan.planned) <= _LONG_PLAN:
        return list(plan.planned), []
    late = [one.item for one in plan.planned if one.item.overdue and not one.is_pressing]
    older = late[:-_OVERDUE_SHOWN]
    later = [
        item
        for item in (one.item for one in plan.planned)
        if item.kind == "followup" and (item.when is None or item.when.toordinal() > plan.date.toordinal())
    ]
    groups = [
        (older, "older overdue item", "older overdue items"),
        (later, "follow-up not yet due", "follow-ups not yet due"),
    ]
    groups = [group for group in groups if len(group[0]) > 1]
    hidden = {item.id for items, _, _ in groups for item in items}
    shown = [one for one in plan.planned if one.item.id not in hidden]
    return shown, [count(len(items), singular, plural) for items, singular, plural in groups]


def warning_of(record: Bill | Task) -> str:
    return f"CHECK FIRST: {record.warning}" if record.warning else ""


def link_host(link: str) -> str:
    """Where a link really leads, with look-alike letters spelled out."""
    return (urlsplit(link).hostname or "").encode("ascii", "backslashreplace").decode()


def whereabouts(record: Task | Event) -> str:
    """A booking's reference, and the host of its link."""
    host = link_host(record.link)
    reference = record.reference if isinstance(record, Event) else ""
    return _detail(reference and f"reference {reference}", host and f"link to {host}")


def events_on(day: date, events: Iterable[Event], zone: tzinfo) -> list[Event]:
    opens, closes = instant(day, zone), instant(day + DAY, zone)

    def overlaps(event: Event) -> bool:
        start, end = span(event.start, event.end, zone)
        has_length = event.end not in (None, event.start) or not isinstance(event.start, datetime)
        return start < closes and (end > opens if has_length else start >= opens)

    return [e for e in events if e.status != "cancelled" and e.source not in MIRRORS and overlaps(e)]


def clashes_with(event: Event, others: Iterable[Event], zone: tzinfo) -> list[Event]:
    if not takes_time(event):
        return []
    start, end = span(event.start, event.end, zone)
    spans = (
        (other, span(other.start, other.end, zone)) for other in others if other is not event and takes_time(other)
    )
    return [other for other, (other_start, other_end) in spans if start < other_end and other_start < end]


def with_clashes(events: list[Event], zone: tzinfo) -> Iterator[tuple[Event, list[Event]]]:
    """Each event with the first few that it clashes with, in one sweep through the day."""
    yield from ((event, []) for event in events if not takes_time(event))
    timed = sorted(filter(takes_time, events), key=lambda event: instant(event.start, zone))
    begun: deque[Event] = deque()
    for place, event in enumerate(timed):
        running: list[Event] = []
        while begun and len(running) < _CLASHES_NAMED:
            running += clashes_with(event, [begun.popleft()], zone)
        begun.extendleft(reversed(running))
        begun.append(event)
        following = clashes_with(event, timed[place + 1 : place + 1 + _CLASHES_NAMED], zone)
        yield event, (running + following)[:_CLASHES_NAMED]


def takes_time(event: Event) -> bool:
    return (
        event.busy and event.status != "cancelled" and event.source not in MIRRORS and isinstance(event.start, datetime)
    )


def when_of(task: Task, zone: tzinfo) -> When | None:
    return min((when for when in (task.due, task.reply_by) if when), key=lambda w: instant(w, zone), default=None)


def _origin_of(tracked: TrackedTask, zone: tzinfo) -> TaskOrigin:
    if tracked.role in ("promise", "preparation"):
        return TaskOrigin(promised=tracked.role == "promise", prepares_for=tracked.event)
    mails = [change for change in tracked.trail if change.email_id]
    # Whoever asked first may have asked again.
    return TaskOrigin(asked_on=tuple(day_of(c.at, zone) for c in mails if c.sender == mails[0].sender))


def _placed(one: Planned, day: date, now: datetime, zone: tzinfo) -> Planned:
    item = one.item
    if item.when is None:
        return one
    late = (
        item.when.timestamp() < now.timestamp()
        if isinstance(item.when, datetime) and item.when.tzinfo
        else day_of(item.when, zone) < day
    )
    return replace(one, item=replace(item, when=localised(item.when, zone), overdue=late and item.kind != "event"))


def _rank(item: PlanItem, zone: tzinfo) -> tuple[bool, float, int, str, str]:
    moment = instant(item.when, zone).timestamp() if item.when else 0
    return item.when is None, moment, list(NOUNS).index(item.kind), item.title.casefold(), item.id


def _detail(*parts: str | None) -> str:
    return "; ".join(part for part in parts if part)


def _extent(event: Event, day: date, zone: tzinfo) -> str:
    end = localised(event.end, zone) if event.end and event.end != event.start else None
    if isinstance(end, datetime):
        return f"until {end:%H:%M}" if end.date() == day else f"until {when_words(end, day)}"
    if end and end > day:
        return f"all day, until {day_words(end, day)}"
    return "" if isinstance(event.start, datetime) else "all day"


def _event_item(event: Event, others: list[Event], day: date, zone: tzinfo) -> Planned:
    clashes = [f"“{other.title}”" for other in others]
    detail = _detail(
        _extent(event, day, zone),
        event.location,
        "tentative" if event.status == "tentative" else None,
        f"clashes with {series(clashes)}" if clashes else None,
        event.note,
        whereabouts(event),
    )
    item = PlanItem("event", event.title, event.start, detail or "in your calendar", False, event.id, event.email_id)
    return Planned(item, event, tuple(others))


def _bill_item(bill: Bill, day: date, zone: tzinfo) -> Planned:
    detail = _detail(
        warning_of(bill),
        "high priority",
        f"due {when_words(localised(bill.due, zone), day)}" + " (inferred)" * bill.due_inferred,
        f"invoice {bill.number}" if bill.number else None,
        bill.note,
    )
    return Planned(PlanItem("bill", TrackedBill.title_of(bill), bill.due, detail, False, bill.id, bill.email_id), bill)


def _task_item(task: Task, origin: TaskOrigin, day: date, zone: tzinfo) -> Planned:
    reply = due = None
    if task.reply_by:
        since = "since " if task.reply_by < day else "" if task.reply_by == day else "by "
        reply = f"reply owed {since}{day_words(task.reply_by, day)}"
    if task.due:
        due = f"{'the work is due' if reply else 'due'} {when_words(localised(task.due, zone), day)}"
    particulars = _detail("started" if task.status == "doing" else None, reply, due, task.note, whereabouts(task))
    particulars = _detail(warning_of(task), particulars)
    detail = _detail(f"{task.priority} priority", particulars)
    item = PlanItem("task", task.title, when_of(task, zone), detail, False, task.id, task.email_id)
    return Planned(item, task, origin=origin, particulars=particulars)


def _followup_item(task: Task, origin: TaskOrigin, day: date, zone: tzinfo) -> Planned:
    expected = f"expected {when_words(localised(task.due, zone), day)}" if task.due else None
    detail = _detail(expected, task.note) or f"waiting for {task.wait_for}"
    return Planned(
        PlanItem("followup", task.title, task.due, detail, False, task.id, task.email_id), task, origin=origin
    )
