"""A record as a row of a list."""

from datetime import date, datetime

from msgspec import Struct

from mailday.agenda.kinds import kind_of
from mailday.agenda.kinds.tasks import is_snoozed
from mailday.agenda.plan import warning_of, when_of
from mailday.agenda.planned import Planned
from mailday.core.records import Bill, Event, Task, When
from mailday.core.settings import Settings
from mailday.core.times import day_of, day_words, localised, when_words


class Line(Struct, frozen=True):
    record: Task | Bill | Event
    kind: str
    title: str
    when: When | None
    detail: str
    overdue: bool = False
    pressing: bool = False
    snoozed: bool = False
    alarm: str = ""
    timing: str = ""  # the part of its detail that says when it is due


def of_planned(one: Planned) -> Line:
    item = one.item
    return Line(
        one.record,
        item.kind,
        item.title,
        item.when,
        one.detail_without("high", "medium"),
        item.overdue,
        one.is_pressing,
    )


def of_record(record: Task | Bill, settings: Settings) -> Line:
    """What is snoozed stands at the time when it comes back."""
    now, zone = settings.clock(), settings.tz
    today, due = now.date(), record.due if isinstance(record, Bill) else when_of(record, zone)
    due, until = due and localised(due, zone), record.snoozed_until if is_snoozed(record, now, zone) else None
    facts = [warning_of(record), timing := _timing(record, today, settings)]
    if isinstance(record, Bill):
        facts += ["paid automatically" * (record.status == "autopay"), f"invoice {record.number}" * bool(record.number)]
    is_late = due is not None and (due < now if isinstance(due, datetime) else due < today)
    wakes_late = until and due and day_of(until, zone) > day_of(due, zone)
    return Line(
        record,
        kind_of(record).group,
        kind_of(record).title_of(record),
        localised(until, zone) if until else due,
        "; ".join(filter(None, [*facts, record.note])),
        overdue=is_late and not until,
        pressing=isinstance(record, Task) and record.priority == "high",
        snoozed=bool(until),
        alarm="check first" if record.warning else "comes back after it is due" * bool(wakes_late),
        timing=timing,
    )


def _timing(record: Task | Bill, today: date, settings: Settings) -> str:
    due = when_words(localised(record.due, settings.tz), today) if record.due else ""
    if isinstance(record, Bill):
        return f"due {due}" + " (inferred)" * record.due_inferred
    if record.wait_for:
        return due and f"expected {due}"
    reply = f"reply owed {day_words(record.reply_by, today)}" if record.reply_by else ""
    return "; ".join(filter(None, [reply, due and f"due {due}"]))
