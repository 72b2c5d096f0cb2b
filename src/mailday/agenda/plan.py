"""The daily plan: four kinds of record in one ranked list."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta, tzinfo

from msgspec.structs import replace

from mailday.agenda.tracked import PENDING
from mailday.core.phrasing import count, money, sentence, series
from mailday.core.records import Bill, DailyPlan, Event, ItemKind, PlanItem, Task, When
from mailday.core.times import DAY, day_of, day_words, instant, localised, span, when_words

KINDS: dict[ItemKind, str] = {"event": "event", "bill": "bill", "task": "task", "followup": "follow-up"}
MIRRORS = ("task", "bill")

_DOUBTFUL = "CHECK FIRST"
_PRESSING = "high priority"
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

    todays = events_on(day, events, zone)
    unpaid = [bill for bill in bills if bill.status == "open" and awake(bill)]
    pending = [task for task in tasks if task.status in PENDING and awake(task)]
    items = [_event_item(event, clashes, day, zone) for event, clashes in with_clashes(todays, zone)]
    items += [_bill_item(bill, day, zone) for bill in unpaid if within(bill.due, bill_horizon_days)]
    items += [
        _task_item(t, day, zone) for t in pending if not t.wait_for and within(when_of(t, zone), task_window_days)
    ]
    items += [_followup_item(task, day, zone) for task in pending if task.wait_for]
    items = [_placed(item, day, now, zone) for item in items]
    items.sort(key=lambda item: _rank(item, zone))
    return DailyPlan(day, summary_of(items), tuple(items))


def folded(plan: DailyPlan) -> tuple[list[PlanItem], list[str]]:
    """A long plan as the items to show and counts of the rest. Bills and urgent work are never folded."""
    if len(plan.items) <= _LONG_PLAN:
        return list(plan.items), []
    late = [item for item in plan.items if item.overdue and not is_pressing(item)]
    older = late[:-_OVERDUE_SHOWN]
    later = [
        item
        for item in plan.items
        if item.kind == "followup" and (item.when is None or item.when.isoformat()[:10] > plan.date.isoformat())
    ]
    groups = [
        (older, "older overdue item", "older overdue items"),
        (later, "follow-up not yet due", "follow-ups not yet due"),
    ]
    groups = [group for group in groups if len(group[0]) > 1]
    hidden = {item.id for items, _, _ in groups for item in items}
    return [item for item in plan.items if item.id not in hidden], [count(len(g), one, many) for g, one, many in groups]


# A plan item's fields are public, so these two facts travel at the start of its detail. Only in a bill and a task are
# those words Mailday's own: an event's detail may start with its place, and a follow-up's with its note.


def is_pressing(item: PlanItem) -> bool:
    return item.kind == "bill" or (item.kind == "task" and item.detail.startswith(_PRESSING))


def is_doubtful(item: PlanItem) -> bool:
    return item.kind == "bill" and item.detail.startswith(_DOUBTFUL)


def warning_of(bill: Bill) -> str:
    return f"{_DOUBTFUL}: {bill.warning}" if bill.warning else ""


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


def _placed(item: PlanItem, day: date, now: datetime, zone: tzinfo) -> PlanItem:
    if item.when is None:
        return item
    late = (
        item.when.timestamp() < now.timestamp()
        if isinstance(item.when, datetime) and item.when.tzinfo
        else day_of(item.when, zone) < day
    )
    return replace(item, when=localised(item.when, zone), overdue=late and item.kind != "event")


def _rank(item: PlanItem, zone: tzinfo) -> tuple[bool, float, int, str, str]:
    moment = instant(item.when, zone).timestamp() if item.when else 0
    return item.when is None, moment, list(KINDS).index(item.kind), item.title.casefold(), item.id


def _detail(*parts: str | None) -> str:
    return "; ".join(part for part in parts if part)


def _extent(event: Event, day: date, zone: tzinfo) -> str:
    end = localised(event.end, zone) if event.end and event.end != event.start else None
    if isinstance(end, datetime):
        return f"until {end:%H:%M}" if end.date() == day else f"until {when_words(end, day)}"
    if end and end > day:
        return f"all day, until {day_words(end, day)}"
    return "" if isinstance(event.start, datetime) else "all day"


def _event_item(event: Event, others: list[Event], day: date, zone: tzinfo) -> PlanItem:
    clashes = [f"“{other.title}”" for other in others]
    detail = _detail(
        _extent(event, day, zone),
        event.location,
        "tentative" if event.status == "tentative" else None,
        f"clashes with {series(clashes)}" if clashes else None,
        event.note,
    )
    return PlanItem("event", event.title, event.start, detail or "in your calendar", False, event.id, event.email_id)


def bill_title(bill: Bill) -> str:
    amount = money(bill.amount, bill.currency)
    return f"Pay {bill.payee} " + (f"({amount})" if bill.amount is None else amount)


def _bill_item(bill: Bill, day: date, zone: tzinfo) -> PlanItem:
    detail = _detail(
        warning_of(bill),
        _PRESSING,
        f"due {when_words(localised(bill.due, zone), day)}" + " (inferred)" * bill.due_inferred,
        f"invoice {bill.number}" if bill.number else None,
        bill.note,
    )
    return PlanItem("bill", bill_title(bill), bill.due, detail, False, bill.id, bill.email_id)


def _task_item(task: Task, day: date, zone: tzinfo) -> PlanItem:
    reply = due = None
    if task.reply_by:
        since = "since " if task.reply_by < day else "" if task.reply_by == day else "by "
        reply = f"reply owed {since}{day_words(task.reply_by, day)}"
    if task.due:
        due = f"{'the work is due' if reply else 'due'} {when_words(localised(task.due, zone), day)}"
    priority = _PRESSING if task.priority == "high" else f"{task.priority} priority"
    detail = _detail(priority, "started" if task.status == "doing" else None, reply, due, task.note)
    return PlanItem("task", task.title, when_of(task, zone), detail, False, task.id, task.email_id)


def _followup_item(task: Task, day: date, zone: tzinfo) -> PlanItem:
    detail = _detail(f"expected {when_words(localised(task.due, zone), day)}" if task.due else None, task.note)
    return PlanItem(
        "followup", task.title, task.due, detail or f"waiting for {task.wait_for}", False, task.id, task.email_id
    )


def summary_of(items: list[PlanItem]) -> str:
    if not items:
        return "The day is clear."
    counts = Counter(item.kind for item in items)
    overdue = sum(item.overdue for item in items)
    kinds = series([count(counts[kind], noun) for kind, noun in KINDS.items() if counts[kind]])
    return sentence(f"{kinds}; {overdue or 'none'} overdue")
