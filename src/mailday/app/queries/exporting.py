"""Records in the formats of other programs."""

import csv
import io
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

import icalendar
import msgspec

from mailday.agenda.kinds.events.echoes import uid_of
from mailday.app.queries import decided, suggesting, views
from mailday.app.workspace import Workspace
from mailday.core.codec import encode
from mailday.core.phrasing import printable
from mailday.core.records import Event, Task, When
from mailday.core.settings import Settings
from mailday.core.times import DAY, day_of, span

_PAST, _FUTURE = timedelta(days=30), timedelta(days=366)
_NOTICE = timedelta(minutes=15)
_TODO_STATUSES = {"open": "NEEDS-ACTION", "doing": "IN-PROCESS", "done": "COMPLETED"}
TODO_PRIORITIES = {"high": 1, "medium": 5, "low": 9}
_BILL_COLUMNS = ("id", "payee", "number", "amount", "currency", "due", "status", "warning", "email_id")


def _universal(when: When) -> When:
    return when.astimezone(UTC) if isinstance(when, datetime) else when


def _filled(component: icalendar.Component, now: datetime, **properties: object) -> icalendar.Component:
    component.add("dtstamp", now.astimezone(UTC).replace(microsecond=0))
    for name, value in properties.items():
        if value:
            component.add(name, printable(value) if isinstance(value, str) else value)
    return component


def alarm_time(when: When, settings: Settings) -> datetime:
    """A quarter of an hour before a time, or when the day's work begins."""
    at = when - _NOTICE if isinstance(when, datetime) else datetime.combine(when, settings.work_hours[0], settings.tz)
    return at.astimezone(UTC)


def alarm(when: When, title: str, settings: Settings) -> icalendar.Component:
    """It only shows: no server mails it."""
    made = icalendar.Alarm()
    made.add("action", "DISPLAY")
    made.add("description", printable(title))
    made.add("trigger", alarm_time(when, settings), parameters={"VALUE": "DATE-TIME"})
    return made


def vevent(event: Event, now: datetime) -> icalendar.Component:
    """It names no organiser, attendee or alarm, so no server will send mail for it."""
    timed = isinstance(event.start, datetime)
    end = span(event.start, event.end, UTC)[1] if timed else (event.end or event.start) + DAY
    return _filled(
        icalendar.Event(),
        now,
        uid=uid_of(event),
        summary=event.title,
        dtstart=_universal(event.start),
        dtend=None if timed and event.end == event.start else _universal(end),
        status=event.status.upper(),
        transp="OPAQUE" if event.busy else "TRANSPARENT",
        location=event.location,
        description=event.note,
    )


def _vtodo(task: Task, now: datetime) -> icalendar.Component:
    due = task.due or task.reply_by
    return _filled(
        icalendar.Todo(),
        now,
        uid=f"todo-{task.id}@task.mailday.invalid",
        summary=task.title,
        due=due and _universal(due),
        status=_TODO_STATUSES.get(task.status, "CANCELLED"),
        priority=TODO_PRIORITIES[task.priority],
        description=task.note,
    )


def ical(components: Iterable[icalendar.Component]) -> bytes:
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Mailday//EN")
    for component in components:
        calendar.add_component(component)
    data: bytes = calendar.to_ical()
    return data


def _events(workspace: Workspace, *, everything: bool) -> list[Event]:
    today = workspace.settings.clock().date()
    return views.events(workspace, today - _PAST, today + _FUTURE, everything=everything)


def _far_events(workspace: Workspace) -> list[Event]:
    """Those from mail or from the user that lie beyond the exported days. An endless series is not followed there."""
    settings = workspace.settings
    last = settings.clock().date() + _FUTURE
    events = (tracked.record for tracked in workspace.agenda(last, closed_since=date.min).events)
    return [event for event in events if day_of(event.start, settings.tz) > last and event.source != "calendar"]


def calendar(workspace: Workspace) -> bytes:
    return ical(vevent(event, workspace.settings.clock()) for event in _events(workspace, everything=False))


def tasks(workspace: Workspace) -> bytes:
    found = views.tasks(workspace, everything=True) + views.tasks(workspace, waiting=True, everything=True)
    return ical(_vtodo(task, workspace.settings.clock()) for task in found if task.status in _TODO_STATUSES)


def _cell(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some split cells at semicolons."""
    if isinstance(value, date):
        return value.isoformat()
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = printable(value).replace(";", ",")
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text


def bills(workspace: Workspace) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(_BILL_COLUMNS)
    writer.writerows(
        [_cell(getattr(bill, name)) for name in _BILL_COLUMNS] for bill in views.bills(workspace, everything=True)
    )
    return table.getvalue().encode("utf-8-sig")  # without the mark, Excel guesses another encoding


def records(workspace: Workspace) -> dict[str, object]:
    return {
        "tasks": views.tasks(workspace, everything=True),
        "followups": views.tasks(workspace, waiting=True, everything=True),
        "bills": views.bills(workspace, everything=True),
        "events": _events(workspace, everything=True) + _far_events(workspace),
        "suggestions": suggesting.suggestions(workspace, everything=True),
        "history": decided.history(workspace),
    }


def everything(workspace: Workspace) -> bytes:
    return msgspec.json.format(encode(records(workspace))) + b"\n"
