"""The Planner agent: tasks, what comes first, and when there is time for it."""

from typing import cast

from mailday.agenda.focus.free_time import FreeTime, Stretch, minute_of
from mailday.agenda.plan import when_of
from mailday.agenda.review import build_review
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
from mailday.assistant.agents.periods import AskedPeriod, days_from
from mailday.assistant.agents.sources import AgentSources
from mailday.core.phrasing import count, sentence, shorten
from mailday.core.records import Bill, ItemKind
from mailday.core.times import DAY, day_of, day_words, when_words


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
    """What comes first on a day, with its reasons. For several days, the first of them that is still to come."""
    settings, today = sources.settings, sources.settings.clock().date()
    day = max(period.start.date(), today) if period else today
    plan, focus = sources.plan(day), sources.focus(day)
    ranked = []
    for item in focus.first:
        duty = focus.duties[item.id]
        when = (duty.deadline or duty.wanted) if isinstance(duty.record, Bill) else when_of(duty.record, settings.tz)
        kind = cast(ItemKind, duty.tracked.group)
        ranked.append(AnswerLine(item.id, when, item.title, item.reason, is_late(when, settings), kind))
    words = day_words(day, today)
    if not ranked and any(one.item.kind in ("bill", "task") for one in plan.planned):
        return AgentFinding(
            f"Nothing comes first that you should not check first. {sentence(f'{words} has {plan.summary}')}"
        )
    if not ranked:
        return AgentFinding(f"Nothing is due {'on ' * ((day - today).days > 1)}{words}.")
    if not plan.planned:
        return AgentFinding(f"First: {shorten(ranked[0].title, 70)}. Nothing is due by then.", tuple(ranked))
    return AgentFinding(
        f"First: {shorten(ranked[0].title, 70)}. {sentence(f'{words} has {plan.summary}')}", tuple(ranked)
    )


def finished(sources: AgentSources, *, period: AskedPeriod | None = None) -> AgentFinding:
    """The tasks that were finished, the bills that were paid and the answers that came; by default in the last week."""
    today = sources.settings.clock().date()
    period = period or days_from(today - 6 * DAY, 7, "in the last 7 days", sources.settings)
    found = [one for one in build_review(sources.agenda(), period.days[0]).finished if one.when]
    days = set(period.days)
    lines = tuple(
        AnswerLine(one.id, one.when, one.title, one.detail)
        for one in reversed(found)
        if one.when and day_of(one.when, sources.settings.tz) in days
    )
    return AgentFinding(
        f"{count(len(lines), 'thing was', 'things were') if lines else 'Nothing was'} finished {period.words}.", lines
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
    """A time for each task, around the day's other work. Nothing is booked."""
    if not work.records:
        return AgentFinding("")
    settings, today = sources.settings, sources.settings.clock().date()
    room = FreeTime(Stretch(minute_of(slot.start), minute_of(slot.end)) for slot in free.slots)
    times = sources.focus(today).times_for([tracked.record.id for tracked in work.records], room, minutes)
    lines, missed = [], 0
    for task in (tracked.record for tracked in work.records):
        slots, due = times.get(task.id, []), task.due or task.reply_by
        late = bool(slots and due and not is_late(due, settings) and slots[-1].end > ends(due, settings))
        missed += late or not slots
        advice = f"do it {when_words(slots[0].start, today)}" if slots else "no free time was found"
        advice += f", in {len(slots)} parts" * (len(slots) > 1) + ", which is too late" * late
        lines.append(AnswerLine(task.id, slots[0].start if slots else None, task.title, advice))
    outcome = f"{missed} cannot be done in time" if missed else f"there is time for {'all' if lines[1:] else 'it'}"
    allowing = f"Allowing {minutes} minutes{' each' * (len(lines) > 1)} between" if minutes else "Between"
    return AgentFinding(f"{allowing} your meetings, {outcome}. Nothing is booked.", tuple(lines), advises=True)
