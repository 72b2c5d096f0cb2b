"""The Calendar agent: meetings and free time."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby

from msgspec.structs import replace

from mailday.agenda.focus.free_time import free_stretches
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.plan import MIRRORS, takes_time, with_clashes
from mailday.assistant.agents.findings import AgentFinding, AnswerLine, details, narrowed
from mailday.assistant.agents.periods import AskedPeriod, coming
from mailday.assistant.agents.sources import AgentSources
from mailday.core.phrasing import count, series
from mailday.core.records import Contact, Event, Slot
from mailday.core.settings import Settings
from mailday.core.times import DEFAULT_LENGTH, full_words, local, localised, span, when_words
from mailday.text.names import full_name

_LOOK_AHEAD = 60
_MOST_PEOPLE = 4
_ALL_HOURS = (time.min, time(23, 59))


def _events(sources: AgentSources, period: AskedPeriod) -> list[TrackedEvent]:
    zone, days = sources.settings.tz, period.days
    found = [
        tracked
        for tracked in sources.agenda(days[0], days[-1]).events
        if (event := tracked.record).status != "cancelled"
        and event.source not in MIRRORS
        and period.overlaps(*span(event.start, event.end, zone))
    ]
    return sorted(found, key=lambda t: (span(t.record.start, t.record.end, zone), t.record.title))


def _ahead(sources: AgentSources, days: int) -> AskedPeriod:
    return replace(coming(days, sources.settings), start=sources.settings.clock())


def _clashing(events: Sequence[TrackedEvent], settings: Settings) -> dict[str, list[Event]]:
    """By each event's id, the first few that it clashes with."""
    return {event.id: others for event, others in with_clashes([t.record for t in events], settings.tz)}


def _line(tracked: TrackedEvent, clashing: Mapping[str, list[Event]], settings: Settings) -> AnswerLine:
    event = tracked.record
    start, end = span(event.start, event.end, settings.tz)
    people = [
        full_name(tracked.who if tracked.who.email == email else Contact(email=email)) for email in tracked.people
    ]
    if len(people) > _MOST_PEOPLE:
        people[_MOST_PEOPLE - 1 :] = [f"{len(people) - _MOST_PEOPLE + 1} others"]
    clashes = [f"“{other.title}”" for other in clashing[event.id]]
    detail = details(
        f"{start:%H:%M}-{end:%H:%M}" if isinstance(event.start, datetime) else "all day",
        event.location,
        f"with {series(people)}" if people else None,
        "tentative" * (event.status == "tentative"),
        f"clashes with {series(clashes)}" if clashes else None,
    )
    return AnswerLine(event.id, localised(event.start, settings.tz), event.title, detail, kind="event")


def meetings(
    sources: AgentSources, *, period: AskedPeriod | None = None, person: str = "", about: str = ""
) -> AgentFinding:
    """The events in the calendar: today's, unless a time, a person or a subject is given."""
    period = period or (_ahead(sources, _LOOK_AHEAD) if person or about else coming(1, sources.settings))
    everything = _events(sources, period)
    found, choice = narrowed(everything, person, about)
    if choice.missed and len(period.days) >= _LOOK_AHEAD:
        return AgentFinding(f"No event {period.words} matches “{about}”.")
    scope = f"{f' with {person}' if person else ''}{choice.about} {period.words}"
    text = f"{count(len(found), 'event')}{scope}." if found else f"Nothing is in your calendar{scope}."
    repeats, lines = Counter(tracked.uid for tracked in found), dict[str, AnswerLine]()
    clashing = _clashing(everything, sources.settings)
    for tracked in found:
        # A daily stand-up must not push the week's other meetings off the list.
        again = repeats[tracked.uid] - 1 if tracked.uid and repeats[tracked.uid] > 2 else 0
        line = _line(tracked, clashing, sources.settings)
        line = replace(line, detail=details(line.detail, f"and {again} more times" * bool(again)))
        lines.setdefault(tracked.uid if again else line.id, line)
    return choice.finding(text, lines.values(), found)


def next_meeting(
    sources: AgentSources, *, period: AskedPeriod | None = None, person: str = "", about: str = ""
) -> AgentFinding:
    """The one meeting that is meant: the next, or the one at a time, with a person or on a subject."""
    settings, now = sources.settings, sources.settings.clock()
    period = period or _ahead(sources, _LOOK_AHEAD)
    everything = _events(sources, period)
    found, choice = narrowed([t for t in everything if isinstance(t.record.start, datetime)], person, about)
    if not found or (choice.missed and not (period.exact or person)):
        scope = f"{f' with {person}' if person else ''}{f' about “{about}”' if about else ''}"
        return AgentFinding(f"No meeting{scope} is in your calendar {period.words}.")
    earliest = period.start if period.exact else now
    tracked = next((t for t in found if span(t.record.start, None, settings.tz)[0] >= earliest), found[-1])
    line, event = _line(tracked, _clashing(everything, settings), settings), tracked.record
    start = span(event.start, None, settings.tz)[0]
    text = f"“{event.title}” {'began' if start < now else 'is'} {when_words(start, now.date())}."
    return AgentFinding(text, (line,), (tracked,))


def clashes(sources: AgentSources, *, period: AskedPeriod | None = None) -> AgentFinding:
    """The meetings that overlap another."""
    period = period or _ahead(sources, 14)
    everything = _events(sources, period)
    clashing = _clashing(everything, sources.settings)
    found = [tracked for tracked in everything if clashing[tracked.record.id]]
    text = f"{len(found)} meetings clash {period.words}." if found else f"No meetings clash {period.words}."
    return AgentFinding(text, tuple(_line(tracked, clashing, sources.settings) for tracked in found))


def free_time(sources: AgentSources, *, period: AskedPeriod | None = None, minutes: int = 0) -> AgentFinding:
    """When the user is free: in working hours, unless other hours are given. `minutes` is the length needed."""
    settings, now = sources.settings, local(sources.settings.clock(), sources.settings.tz)
    period, length = period or coming(7, settings), timedelta(minutes=minutes)
    if period.exact and minutes and period.end - period.start == DEFAULT_LENGTH:
        period = replace(period, end=period.start + length)
    if period.end <= now:
        return AgentFinding(f"That time has passed: {period.words}.")
    everything = _events(sources, replace(period, start=max(period.start, now)))
    busy = [tracked for tracked in everything if takes_time(tracked.record)]
    whole_days = [tracked for tracked in everything if not isinstance(tracked.record.start, datetime)]
    slots = _slots(busy, period, length or min(DEFAULT_LENGTH, period.end - period.start), settings)
    by_day = groupby(slots, key=lambda slot: slot.start.date())
    hours = {day: series([f"{s.start:%H:%M}-{s.end:%H:%M}" for s in free]) for day, free in by_day}
    need = f" for {minutes} minutes" * bool(minutes)
    clashing = _clashing(everything, settings)
    notes = [_line(tracked, clashing, settings) for tracked in whole_days]
    caveat = f" Note the all-day {'events' if len(notes) > 1 else 'event'}." * bool(notes)
    if len(period.days) > 1:
        lines = [AnswerLine("", day, f"{full_words(day).split()[0]} {words}") for day, words in hours.items()]
        text = f"You are not free{need} {period.words}."
        if slots:
            first = when_words(slots[0].start, now.date())
            text = f"You are free{need} {first}. These are your free hours {period.words}."
        return AgentFinding(text, (*lines, *notes), slots=tuple(slots))
    if not busy and (slots or not minutes):
        text = f"You are free {period.words}: no meeting is in the way."
    elif slots and not period.exact:
        text = f"You are partly free{need} {period.words}: {hours[period.days[0]]}."
    else:
        text = f"You are not free{need} {period.words}."
        if later := _slots(_events(sources, _after(period)), _after(period), length or DEFAULT_LENGTH, settings):
            text += f" The next free time is {when_words(later[0].start, now.date())}, until {later[0].end:%H:%M}."
    return AgentFinding(text + caveat, (*notes, *(_line(t, clashing, settings) for t in busy)), slots=tuple(slots))


def _after(period: AskedPeriod) -> AskedPeriod:
    return AskedPeriod(period.start, period.start + timedelta(days=14), "")


def _slots(events: Sequence[TrackedEvent], period: AskedPeriod, least: timedelta, settings: Settings) -> list[Slot]:
    """One day that is asked for by name counts though it is a day off, and so do hours that are asked for."""
    days = period.days
    working = [day for day in days if day.weekday() in settings.work_days] or days
    opens, closes = settings.work_hours
    if len(days) == 1 and (period.exact or period.start.time() >= closes or time.min < period.end.time() <= opens):
        settings = replace(settings, work_hours=_ALL_HOURS)
    on_day: dict[date, list[Event]] = defaultdict(list)
    for event in (tracked.record for tracked in events):
        start, end = span(event.start, event.end, settings.tz)
        for day in AskedPeriod(max(start, period.start), min(end, period.end), "").days:
            on_day[day].append(event)
    stretches = (slot for day in working for slot in free_stretches(on_day[day], day, settings, settings.clock()))
    inside = (Slot(max(slot.start, period.start), min(slot.end, period.end)) for slot in stretches)
    return [slot for slot in inside if slot.end - slot.start >= least]
