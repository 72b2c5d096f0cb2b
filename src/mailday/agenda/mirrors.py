"""Dated tasks and bills, shown in the calendar."""

from datetime import datetime

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.plan import MIRRORS, warning_of
from mailday.agenda.tracked import PENDING
from mailday.core.records import Bill, Event, Task


def facts_of(record: Task | Bill) -> list[str]:
    """What to know about it elsewhere, beside its title, its day and its note. A doubtful link is left out."""
    link = record.link * (not record.warning) if isinstance(record, Task) else ""
    number = f"invoice {record.number}" if isinstance(record, Bill) and record.number else ""
    return [fact for fact in (warning_of(record), number, link) if fact]


def particulars(record: Task | Bill) -> str:
    return "; ".join(filter(None, [*facts_of(record), record.note]))


def calendar_of(agenda: Agenda, now: datetime) -> list[Event]:
    """Mirrors are computed, so those that came back from a calendar are passed over. Each has its record's id."""
    events = [tracked.record for tracked in agenda.events if tracked.record.source not in MIRRORS]
    events += [
        Event(task.id, task.title, task.due, source="task", email_id=task.email_id, busy=False, note=particulars(task))
        for task in agenda.tasks_as_of(now)
        if task.due and task.status in PENDING and not task.wait_for
    ]
    bills = (tracked.record for tracked in agenda.bills if tracked.record.status == "open")
    return events + [
        Event(b.id, TrackedBill.title_of(b), b.due, source="bill", email_id=b.email_id, busy=False, note=particulars(b))
        for b in bills
    ]
