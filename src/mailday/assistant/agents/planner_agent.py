"""The Planner agent: tasks, what comes first, and when there is time for it."""

from datetime import datetime, timedelta

from mailday.agenda.headline import by_urgency
from mailday.agenda.plan import when_of
from mailday.assistant.agents.findings import (
    AgentFinding,
    AnswerLine,
    ends,
    falls_in,
    is_late,
    narrowed,
    open_tasks,
    overdue_words,
    task_line,
)
from mailday.assistant.agents.periods import AskedPeriod
from mailday.assistant.agents.sources import AgentSources
from mailday.core.phrasing import count, sentence, shorten
from mailday.core.records import Slot
from mailday.core.times import DEFAULT_LENGTH, day_words, when_words

_MOST_PRIORITIES = 5


def tasks(
    sources: AgentSources,
    *,
    period: AskedPeriod | None = None,
    person: str = "",
    about: str = "",
    overdue: bool = False,
) -> AgentFinding:
    """The user's open tasks, soonest first. A period that holds today includes what is overdue."""
    settings = sources.settings
    named, choice = narrowed(open_tasks(sources), person, about)
    found = [
        tracked
        for tracked in named
        if (not period or any(falls_in(due, period, settings) for due in (tracked.record.due, tracked.record.reply_by)))
        and (not overdue or is_late(when_of(tracked.record, settings.tz), settings))
    ]
    lines = tuple(task_line(tracked, settings) for tracked in found)
    state = "overdue" if overdue else period.due_words if period else "open"
    subject = count(len(found), "task is", "tasks are") if found else "No task is"
    scope = f"{f' for {person}' if person else ''}{choice.about}{'' if overdue else overdue_words(lines)}"
    return choice.finding(f"{subject} {state}{scope}.", lines, found)


def priorities(sources: AgentSources, *, period: AskedPeriod | None = None) -> AgentFinding:
    """The day's plan, the most urgent first. For several days, the first of them that is still to come."""
    settings, today = sources.settings, sources.settings.clock().date()
    day = max(period.start.date(), today) if period else today
    plan = sources.plan(day)
    ranked = [
        AnswerLine(
            one.item.id, one.item.when, one.item.title, one.detail_without("medium"), one.item.overdue, one.item.kind
        )
        for one in by_urgency(plan, settings)[:_MOST_PRIORITIES]
    ]
    words = day_words(day, today)
    if not ranked:
        return AgentFinding(f"Nothing is due {'on ' * ((day - today).days > 1)}{words}.")
    return AgentFinding(
        f"First: {shorten(ranked[0].title, 70)}. {sentence(f'{words} has {plan.summary}')}", tuple(ranked)
    )


def preparation(sources: AgentSources, *, meeting: AgentFinding) -> AgentFinding:
    """What a meeting calls for, and what is open with its people."""
    if not meeting.records:
        return AgentFinding("")
    event, everything = meeting.records[0], [*open_tasks(sources), *open_tasks(sources, waiting=True)]
    own = [t for t in everything if t.event == event.record.id or (event.thread and t.thread == event.thread)]
    shared = [t for t in everything if t not in own and not set(event.people).isdisjoint((t.who.email, *t.people))]
    text = f"It calls for {count(len(own), 'task')}." if own else "It calls for no preparation."
    text += f" {count(len(shared), 'other thing is', 'other things are')} open with its people." * bool(shared)
    return AgentFinding(text, tuple(task_line(tracked, sources.settings) for tracked in own + shared), tuple(own))


def fit(sources: AgentSources, *, work: AgentFinding, free: AgentFinding, minutes: int = 0) -> AgentFinding:
    """A time for each task, the soonest due first. Nothing is booked."""
    if not work.records:
        return AgentFinding("")
    settings, length = sources.settings, timedelta(minutes=minutes) or DEFAULT_LENGTH
    slots, lines, missed = list(free.slots), [], 0
    for tracked in work.records:
        task, start = tracked.record, _take(slots, length)
        due = task.due or task.reply_by
        late = bool(start and due and not is_late(due, settings) and start + length > ends(due, settings))
        missed += late or not start
        advice = f"do it {when_words(start, settings.clock().date())}" if start else "no free time was found"
        lines.append(AnswerLine(task.id, start, task.title, advice + ", which is too late" * late))
    outcome = f"{missed} cannot be done in time" if missed else f"there is time for {'all' if lines[1:] else 'it'}"
    each = f"{length // timedelta(minutes=1)} minutes{' each' * (len(lines) > 1)}"
    return AgentFinding(
        f"Allowing {each} between your meetings, {outcome}. Nothing is booked.", tuple(lines), advises=True
    )


def _take(slots: list[Slot], length: timedelta) -> datetime | None:
    for place, slot in enumerate(slots):
        if slot.end - slot.start >= length:
            slots[place] = Slot(slot.start + length, slot.end)
            return slot.start
    return None
