"""Today, the week, and one day of it."""

from collections import defaultdict
from datetime import date, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.agenda import Agenda
from mailday.agenda.brief import Brief, with_guesses_only
from mailday.agenda.focus.day import FocusDay
from mailday.agenda.plan import events_on, folded
from mailday.agenda.planned import RankedDay
from mailday.agenda.tracked import PENDING
from mailday.app.queries import briefing, views
from mailday.core.errors import MaildayError
from mailday.core.records import Bill, Event, Task
from mailday.core.settings import Settings
from mailday.core.times import DAY, day_of, instant, localised, span
from mailday.web import figures
from mailday.web.pages import lines
from mailday.web.pages.lines import Line
from mailday.web.pages.paging import paged
from mailday.web.visit import Values, Visit

_FIRST = 3
_MOST_UNFITTED = 6
_MOST_IN_SECTION = 8
_MOST_DUE = 4  # in a column of the week
_MOST_EVENTS = 40  # drawn for one day
_DAWN = 6
_FURTHEST = 366 * DAY


def _first_things(focus: FocusDay, plan: RankedDay, settings: Settings) -> list[Line]:
    planned = {one.item.id: one for one in plan.planned}
    return [
        replace(
            lines.of_planned(planned[item.id])
            if item.id in planned
            else lines.of_record(focus.duties[item.id].record, settings),
            detail=item.reason,
        )
        for item in focus.first[:_FIRST]
    ]


def today(visit: Visit) -> Values:
    (brief, plan, focus), settings = briefing.brief_and_plan(visit.workspace, texts=False), visit.workspace.settings
    first, unfold = _first_things(focus, plan, settings), "all" in visit.fields
    named = {line.record.id for line in first}
    rest = replace(plan, planned=tuple(one for one in plan.planned if one.item.id not in named))
    shown, folds = (list(rest.planned), []) if unfold else folded(rest)
    page = paged(shown, visit)
    events = events_on(plan.date, (one.record for one in visit.workspace.agenda().events), settings.tz)
    pinned = {name for name, duty in focus.duties.items() if isinstance(duty.record.pinned_to, datetime)}
    # What was left out has a page of its own.
    others = replace(
        with_guesses_only(brief),
        replies_owed=tuple(one for one in brief.replies_owed if one.id not in named),
        undated_tasks=tuple(one for one in brief.undated_tasks if one.id not in named),
    )
    sections = [
        replace(one, lines=one.lines[:_MOST_IN_SECTION], more=one.more + len(one.lines[_MOST_IN_SECTION:]))
        for one in briefing.sections(others, unfold=unfold)
    ]
    return {
        "brief": brief,
        "first": first,
        "rest": replace(page, rows=list(map(lines.of_planned, page.rows))),
        "folds": folds,
        "unfold": unfold,
        "unfitted": focus.does_not_fit[:_MOST_UNFITTED],
        "more_unfitted": len(focus.does_not_fit[_MOST_UNFITTED:]),
        "pushable": len(focus.pushable),
        "remarks": focus.remarks(),
        "sections": sections,
        "owed": {one.id: lines.of_record(one, settings) for one in _listed_tasks(others, sections)},
        "timeline": figures.timeline(events[:_MOST_EVENTS], plan.date, settings, focus.blocks, pinned),
    }


def _listed_tasks(brief: Brief, sections: list[briefing.Section]) -> list[Task]:
    shown = {line.id for section in sections for line in section.lines}
    return [one for one in (*brief.replies_owed, *brief.undated_tasks) if one.id in shown]


class Column(Struct, frozen=True):
    date: date
    due: list[Line]
    more: int
    apart: list[Event]  # all day, or at an hour that is not drawn
    timeline: figures.Timeline


def _due_by_day(agenda: Agenda, settings: Settings) -> dict[date | None, list[Line]]:
    """What is overdue is on today, after today's own."""
    now, zone, found = settings.clock(), settings.tz, defaultdict(list)
    records: list[Task | Bill] = [one.as_of(now) for one in agenda.tasks if one.role != "preparation"]
    records += [one.record for one in agenda.bills]
    for record in (one for one in records if one.status in PENDING):
        line, due = lines.of_record(record, settings), record.due
        found[max(day_of(line.when, zone), now.date()) if line.when else None].append(line)
        # Work whose reply is owed sooner is on both days.
        if due and line.when and not line.snoozed and day_of(due, zone) > max(day_of(line.when, zone), now.date()):
            found[day_of(due, zone)].append(replace(line, when=localised(due, zone), overdue=False))
    for some in found.values():
        some.sort(key=lambda line: (line.overdue, not line.pressing, instant(line.when or now, zone), line.title))
    return found


def _day_in(visit: Visit, name: str) -> date:
    settings = visit.workspace.settings
    day = views.day_named(visit.text(name) or "today", settings)
    if abs(day - settings.clock().date()) > _FURTHEST:
        raise MaildayError(f"{day} is more than a year away", "Choose a nearer day")
    return day


def _is_by_day(event: Event, settings: Settings) -> bool:
    """One night flight must not stretch the whole week's hours."""
    start, end = span(event.start, event.end, settings.tz)
    is_early = start.hour < min(settings.work_hours[0].hour, _DAWN)
    return isinstance(event.start, datetime) and not is_early and start.date() == (end - timedelta.resolution).date()


def week(visit: Visit) -> Values:
    settings, start = visit.workspace.settings, _day_in(visit, "from")
    days = [start + offset * DAY for offset in range(7)]
    agenda = visit.workspace.agenda(days[0], days[-1])
    due = _due_by_day(agenda, settings)
    events = {day: events_on(day, (one.record for one in agenda.events), settings.tz) for day in days}
    drawn = {day: [one for one in events[day][:_MOST_EVENTS] if _is_by_day(one, settings)] for day in days}
    hours = figures.hours_for(drawn, settings)
    columns = [
        Column(
            day,
            due[day][:_MOST_DUE],
            len(due[day][_MOST_DUE:]) + len(events[day][_MOST_EVENTS:]),
            [
                replace(one, start=localised(one.start, settings.tz))
                for one in events[day][:_MOST_EVENTS]
                if not _is_by_day(one, settings)
            ],
            figures.timeline(drawn[day], day, settings, hours=hours),
        )
        for day in days
    ]
    return {"columns": columns, "hours": hours, "earlier": start - 7 * DAY, "later": start + 7 * DAY}


def day(visit: Visit) -> Values:
    """All that is on one day or, for `day=none`, on no day."""
    settings, named = visit.workspace.settings, None if visit.text("day") == "none" else _day_in(visit, "day")
    agenda = visit.workspace.agenda(*filter(None, [named]))
    planned = views.plan_from(agenda, named, settings).planned if named else ()
    events = [lines.of_planned(one) for one in planned if one.item.kind == "event"]
    return {"day": named, "listed": paged(events + _due_by_day(agenda, settings)[named], visit)}
