"""Making records by carrying out the planner's tool calls."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from mailday.agenda.kinds.bills import from_mail as bills
from mailday.agenda.kinds.events import LONG_EVENTS, TrackedEvent, days_of
from mailday.agenda.kinds.events.meetings import Meetings, events_under
from mailday.agenda.kinds.events.moving import asked_to_move, with_new_times
from mailday.agenda.kinds.events.stated import place_stated
from mailday.agenda.kinds.suggestions import from_mail as suggestions
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.kinds.tasks import opening as tasks
from mailday.agenda.kinds.tasks.matching import may_mean, pending
from mailday.agenda.ledger import Ledger
from mailday.agenda.plan import takes_time
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.tracked import PENDING
from mailday.core.phrasing import shorten
from mailday.core.records import Task
from mailday.planner.calls import ComposeReply, CreateTask, NotifyUser, ScheduleEvent
from mailday.planner.extract import Found
from mailday.planner.five_rules import Planner, deadline_of
from mailday.planner.memory import KnownEvent, KnownTask, Memory

# From the evening before a proposal, to the days on which other times would be offered.
_BEFORE, _AFTER = timedelta(days=1), timedelta(days=7)
_HINTED = 0.3


def busy_memory(events: Iterable[TrackedEvent], unfinished: Iterable[TrackedTask]) -> Memory:
    """All that takes the user's time."""
    timed = (t.record for t in unfinished if isinstance(t.record.due, datetime) and t.role != "preparation")
    return Memory(
        tuple(KnownTask(t.id, t.title, due=t.due) for t in timed if t.status in PENDING and not t.wait_for),
        tuple(
            KnownEvent(e.record.start, e.record.end, e.record.id, e.record.title)
            for e in events
            if takes_time(e.record)
        ),
    )


def carry_out(ledger: Ledger, meetings: Meetings, mail: ThreadedMail, found: Found) -> TrackedTask | None:
    """Returns the task that the action made or repeated, if any."""
    if found.role == "info":
        if not _may_owe(ledger, mail, found):
            return None
        title = f"Check the payment in “{shorten(mail.reading.topic or found.action.description, 50)}”"
        found = replace(found, action=replace(found.action, title=title))
    if found.role == "event":
        place_stated(ledger, meetings, mail, found)
        return None
    if meetings.has_taken(found):
        return None
    moves: tuple[str, ...] = ()
    if found.role == "proposal":
        found = meetings.hear_proposal(found)
        if moved := asked_to_move(mail, found, _events_around(ledger, mail, found)):
            found = with_new_times(found, moved)
            moves = tuple(one.record.id for one in moved if any(date.exact for date in found.action.dates))
    found = _tied_to_meeting(ledger, mail, found)
    theirs = (one for one in pending(ledger, mail, found.who.email) if may_mean(mail, one))
    related = {t.record.id: t for t in (*pending(ledger, mail), *theirs)}
    memory = _memory(ledger, mail, found, related.values(), moves)
    call = Planner(found.action, memory, ledger.settings, mail.at).advise().call
    match call:
        case CreateTask() if found.role == "bill" and call.due:
            bills.take_bill(ledger, mail, found, call.due)
        case CreateTask():
            return tasks.take_task(ledger, mail, found, Task("", call.title, due=call.due, priority=call.priority))
        case ScheduleEvent() if found.role == "proposal":
            meetings.pencil_in(call.start, call.end)
        case ComposeReply() if not mail.sent:
            return _compose_reply(ledger, mail, found, call, moves)
        case NotifyUser():
            task = related[call.task_id]
            tasks.repeat(ledger, mail, task, found, deadline_of(found.action, ledger.settings))
            suggestions.notify(ledger, mail, found, call)
            return task
    return None


def _tied_to_meeting(ledger: Ledger, mail: ThreadedMail, found: Found) -> Found:
    """What is tied to a moment that its mail does not name is tied to the thread's next meeting."""
    if not found.intent or not found.intent.lapses or found.intent.until:
        return found
    days = (ledger.day(event.record.start) for event in ledger.in_thread(mail, TrackedEvent))
    until = min((day for day in days if day >= ledger.day(mail.at)), default=None)
    return replace(found, intent=replace(found.intent, until=until))


def _may_owe(ledger: Ledger, mail: ThreadedMail, found: Found) -> bool:
    """Talk of payments in sent mail, noise and circulars is no debt of the user's."""
    is_literal = ledger.settings.invoice_keywords == "literal"
    is_hinted = any(one.pays and one.confidence >= _HINTED for one in mail.own.doubts)
    return bool(found.action.body) and (is_literal or (is_hinted and mail.me.is_alone(mail.reading)))


def _days_around(ledger: Ledger, mail: ThreadedMail, found: Found) -> list[date]:
    asked = [date.start for date in found.action.dates if date.start] or [mail.at]
    return sorted({day for start in asked for day in days_of(start - _BEFORE, start + _AFTER, ledger.zone)})


def _events_around(ledger: Ledger, mail: ThreadedMail, found: Found) -> list[TrackedEvent]:
    """A meeting does not conflict with itself, nor with the one that it replaces, so none is of the mail's thread."""
    events = events_under(ledger, mail, [*_days_around(ledger, mail, found), LONG_EVENTS])
    return [event for event in events if event.thread != mail.thread and takes_time(event.record)]


def _memory(
    ledger: Ledger, mail: ThreadedMail, found: Found, related: Iterable[TrackedTask], moves: tuple[str, ...]
) -> Memory:
    if found.action.type == "schedule":
        others = (event for event in _events_around(ledger, mail, found) if event.record.id not in moves)
        return busy_memory(others, ledger.find(TrackedTask, _days_around(ledger, mail, found)))
    if found.role in ("bill", "promise"):
        return Memory()
    return Memory(tuple(KnownTask(t.record.id, t.record.title, t.quote, created_at=t.opened_at) for t in related))


def _compose_reply(
    ledger: Ledger, mail: ThreadedMail, found: Found, call: ComposeReply, moves: tuple[str, ...]
) -> TrackedTask | None:
    action = found.action
    if action.type != "delegate":
        if found.role == "proposal" or call.intent == "propose_alternatives":
            suggestions.reply(ledger, mail, found, call, moves=moves)
        return None
    # Passing something on is work with a deadline, whether or not the suggested text is used.
    wanted = Task("", action.title, due=deadline_of(action, ledger.settings), priority=action.priority)
    task = tasks.take_task(ledger, mail, found, wanted)
    if task:
        suggestions.reply(ledger, mail, replace(found, who=action.contacts[0]), call, task)
    return task
