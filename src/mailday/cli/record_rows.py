"""Records on the screen, one row each."""

from datetime import datetime

from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.plan import warning_of, when_of, whereabouts
from mailday.agenda.repeating import repeat_words
from mailday.cli.command import Run
from mailday.cli.terminal import Cell
from mailday.core.phrasing import length_words
from mailday.core.records import Bill, Event, Record, Suggestion, Task, When
from mailday.core.times import MONTHS, WEEKDAYS, day_of, full_words, short_words


def _cells(run: Run, when: When | None, status: str, style: str) -> list[Cell]:
    today = run.settings.clock().date()
    late = when is not None and status in ("open", "doing") and day_of(when, run.settings.tz) < today
    return [
        ("!" if late else "", 2, "alarm"),
        (short_words(when, today), 8, "alarm" if late else "strong"),
        (status, 10, style),
    ]


def moment_cell(at: datetime, style: str) -> Cell:
    return f"{at.day} {MONTHS[at.month - 1][:3]} {at:%H:%M}", 14, style


def _snoozed(run: Run, until: When | None) -> str:
    today = run.settings.clock().date()
    return f"snoozed until {full_words(until)}" if until and day_of(until, run.settings.tz) >= today else ""


def _joined(*parts: str | None) -> str:
    return "; ".join(part for part in parts if part)


def _steered(record: Task | Bill) -> str:
    pinned = f"pinned to {full_words(record.pinned_to)}" if record.pinned_to else ""
    return _joined(pinned, repeat_words(record.repeat) if record.repeat else "")


def show_task(run: Run, task: Task) -> None:
    detail = _joined(
        warning_of(task),
        f"{task.priority} priority" if task.priority != "medium" else "",
        f"reply by {full_words(task.reply_by)}" if task.reply_by else "",
        f"due {full_words(task.due)}" if task.due else "",
        _snoozed(run, task.snoozed_until),
        _steered(task),
        length_words(task.minutes) if task.minutes else "",
        task.note,
        whereabouts(task),
    )
    cells = _cells(run, when_of(task, run.settings.tz), task.status, "followup" if task.wait_for else "task")
    run.screen.row(cells, task.title, detail, task.id)


def show_bill(run: Run, bill: Bill) -> None:
    detail = _joined(
        warning_of(bill),
        f"invoice {bill.number}" if bill.number else "",
        "due date inferred" if bill.due_inferred else "",
        _snoozed(run, bill.snoozed_until),
        _steered(bill),
        bill.note,
    )
    run.screen.row(_cells(run, bill.due, bill.status, "bill"), TrackedBill.name_of(bill), detail, bill.id)


def show_event(run: Run, event: Event) -> None:
    start, end = event.start, event.end
    day = day_of(start, run.settings.tz)
    hours = (
        f"{start:%H:%M}" + (f"-{end:%H:%M}" if isinstance(end, datetime) else "")
        if isinstance(start, datetime)
        else "all day"
    )
    detail = _joined(
        f"until {full_words(end)}" if end and day_of(end, run.settings.tz) != day else "",
        event.status if event.status != "confirmed" else "",
        f"a {event.source}" if event.source in ("task", "bill") else "",
        event.location,
        event.note,
        whereabouts(event),
    )
    cells = [
        (f"{WEEKDAYS[day.weekday()][:3]} {short_words(day, run.settings.clock().date())}", 11, "strong"),
        (hours, 12, "event"),
    ]
    run.screen.row(cells, event.title, detail, event.id)


def show_suggestion(run: Run, suggestion: Suggestion) -> None:
    to = ", ".join(contact.email or contact.name for contact in suggestion.to)
    detail = _joined(f"to {to}" if to else "", suggestion.subject)
    run.screen.row([(suggestion.status, 10, "event")], suggestion.title, detail, suggestion.id)
    run.screen.verbatim(suggestion.body, indent=12)
    run.screen.blank()


def show_record(run: Run, record: Record) -> None:
    match record:
        case Task():
            show_task(run, record)
        case Bill():
            show_bill(run, record)
        case Event():
            show_event(run, record)
        case Suggestion():
            show_suggestion(run, record)
