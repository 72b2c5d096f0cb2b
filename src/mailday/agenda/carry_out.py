"""Making records by carrying out the planner's tool calls."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec.structs import replace

from mailday.agenda import bills, suggestions, tasks
from mailday.agenda.index import LONG_EVENTS, days_of
from mailday.agenda.ledger import Ledger, Turn
from mailday.agenda.meetings import Meetings
from mailday.agenda.plan import takes_time
from mailday.agenda.tracked import PENDING, Tracked
from mailday.core.phrasing import shorten
from mailday.core.records import Event, Task, ToolCall
from mailday.planner.extract import Found
from mailday.planner.five_rules import Planner, deadline_of
from mailday.planner.memory import KnownEvent, KnownTask, Memory

# From the evening before a proposal, to the days on which other times would be offered.
_BEFORE, _AFTER = timedelta(days=1), timedelta(days=7)


def busy_memory(events: Iterable[Tracked[Event]], pending: Iterable[Tracked[Task]]) -> Memory:
    """All that takes the user's time."""
    timed = (t.record for t in pending if isinstance(t.record.due, datetime) and t.role != "preparation")
    return Memory(
        tuple(KnownTask(t.id, t.title, due=t.due) for t in timed if t.status in PENDING and not t.wait_for),
        tuple(
            KnownEvent(e.record.start, e.record.end, e.record.id, e.record.title)
            for e in events
            if takes_time(e.record)
        ),
    )


def carry_out(ledger: Ledger, meetings: Meetings, turn: Turn, found: Found) -> Tracked[Task] | None:
    """Returns the task that the action made or repeated, if any."""
    if found.role == "info":
        if not _may_owe(ledger, turn, found):
            return None
        title = f"Check the payment in “{shorten(turn.reading.topic or found.action.description, 50)}”"
        found = replace(found, action=replace(found.action, title=title))
    if meetings.has_taken(turn, found):
        return None
    if found.role == "proposal":
        found = meetings.hear_proposal(turn, found)
    related = {t.record.id: t for t in (*ledger.pending(turn), *ledger.pending_with(turn, found.who.email))}
    memory = _memory(ledger, turn, found, related.values())
    call = Planner(found.action, memory, ledger.settings, turn.at).recommend().tool_call
    if call is None:
        return None
    match call.name:
        case "create_task" if found.role == "bill":
            bills.take_bill(ledger, turn, found, call.args["due"])
        case "create_task":
            return tasks.take_task(
                ledger, turn, found, Task("", **{k: call.args[k] for k in ("title", "due", "priority")})
            )
        case "schedule_event" if found.role == "proposal":
            meetings.pencil_in(turn, call.args["start"], call.args["end"])
        case "compose_reply" if not turn.sent:
            return _compose_reply(ledger, turn, found, call)
        case "notify_user":
            task = related[call.args["task_id"]]
            tasks.repeat(ledger, turn, task, found, deadline_of(found.action, ledger.settings))
            suggestions.notify(ledger, turn, found, call)
            return task
    return None


def _may_owe(ledger: Ledger, turn: Turn, found: Found) -> bool:
    """Talk of payments in sent mail, noise and circulars is no debt of the user's."""
    is_literal = ledger.settings.invoice_keywords == "literal"
    return bool(found.action.body) and (is_literal or ledger.me.is_alone(turn.reading))


def _memory(ledger: Ledger, turn: Turn, found: Found, related: Iterable[Tracked[Task]]) -> Memory:
    if found.action.type == "schedule":
        asked = [date.start for date in found.action.dates if date.start] or [turn.at]
        days = {day for start in asked for day in days_of(start - _BEFORE, start + _AFTER, ledger.zone)}
        # A meeting does not conflict with itself, nor with the one that it replaces.
        others = (event for event in ledger.find(Event, [*days, LONG_EVENTS]) if event.thread != turn.thread)
        return busy_memory(others, ledger.find(Task, days))
    if found.role in ("bill", "promise"):
        return Memory()
    return Memory(tuple(KnownTask(t.record.id, t.record.title, t.quote, created_at=t.trail[0].at) for t in related))


def _compose_reply(ledger: Ledger, turn: Turn, found: Found, call: ToolCall) -> Tracked[Task] | None:
    action = found.action
    if action.type != "delegate":
        if found.role == "proposal" or call.args["intent"] == "propose_alternatives":
            suggestions.reply(ledger, turn, found, call)
        return None
    # Passing something on is work with a deadline, whether or not the suggested text is used.
    wanted = Task("", action.title, due=deadline_of(action, ledger.settings), priority=action.priority)
    task = tasks.take_task(ledger, turn, found, wanted)
    if task:
        suggestions.reply(ledger, turn, replace(found, who=action.contacts[0]), call, task)
    return task
