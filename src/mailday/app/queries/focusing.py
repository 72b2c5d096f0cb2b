"""What to do first, and when it fits."""

from datetime import date, datetime

from mailday.agenda.agenda import Agenda
from mailday.agenda.focus.day import DAYS_LOOKED_AHEAD, FocusDay
from mailday.agenda.focus.free_time import minute_of, working_hours
from mailday.app.queries import areas, views
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.records import Event
from mailday.core.times import DAY, full_words

_CALENDAR_STEP = 30  # minutes


def focus_from(agenda: Agenda, day: date, whole: Agenda | None = None, now: datetime | None = None) -> FocusDay:
    """If `agenda` is one area's, the meetings of the `whole` still take their time."""
    return FocusDay(agenda, day, (tracked.record for tracked in (whole or agenda).events), now)


def focus(workspace: Workspace, day: str | date = "today", area: str | None = None) -> FocusDay:
    settings = workspace.settings
    if isinstance(day, str) and day.strip().lower() == "week":
        raise MaildayError("Focus is for one day", "Name a day, or use `mailday plan week`")
    day = views.day_named(day, settings)
    if day < settings.clock().date():
        raise MaildayError(f"{full_words(day)} is over", "`mailday review` looks back")
    whole = workspace.agenda(day + DAYS_LOOKED_AHEAD * DAY)
    return focus_from(areas.within(workspace, whole, area), day, whole)


def calendar_blocks(workspace: Workspace) -> list[Event]:
    """Today's or, after hours, the next working day's. They move on by the half hour, not at every sync."""
    settings = workspace.settings
    now, day = settings.clock().replace(second=0, microsecond=0), settings.clock().date()
    if day.weekday() not in settings.work_days or minute_of(now) >= working_hours(day, settings).end:
        day = settings.next_working_day(day)
    made = focus_from(workspace.agenda(), day, now=now.replace(minute=now.minute - now.minute % _CALENDAR_STEP))
    events: list[Event] = []
    for block in made.blocks:
        name = f"block-{day:%Y%m%d}-{block.id or 'replies'}-"
        name += str(1 + sum(event.id.startswith(name) for event in events))
        note = block.note if block.id else "; ".join(made.duties[one].title for one in block.ids)
        events.append(Event(name, block.title, block.start, block.end, source="task", note=note))
    return events
