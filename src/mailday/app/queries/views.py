"""Plans and lists: views over the records."""

from datetime import date, timedelta

from msgspec.structs import replace

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.plan import events_on, rank_day, when_of
from mailday.agenda.planned import RankedDay, RankedWeek
from mailday.agenda.tracked import PENDING
from mailday.app.queries import areas
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.records import Bill, Event, Slot, Task, When
from mailday.core.settings import Settings
from mailday.core.times import DAY, WEEKDAYS, day_of, instant

_LISTED_DAYS = timedelta(days=30)


def day_named(name: str | date, settings: Settings) -> date:
    today = settings.clock().date()
    if isinstance(name, date):
        return day_of(name, settings.tz)
    word = name.strip().lower()
    if word in (near := ("yesterday", "today", "tomorrow")):
        return today + (near.index(word) - 1) * DAY
    for number, weekday in enumerate(WEEKDAYS):
        if len(word) >= 3 and weekday.lower().startswith(word):
            return today + (number - today.weekday()) % 7 * DAY
    try:
        day = date.fromisoformat(word)
    except ValueError:
        day = date.min
    if not 1900 < day.year < 9000:
        raise MaildayError(
            f"`{name}` is not a day", "Use today, tomorrow, a weekday, week, or a date such as 2026-03-10"
        )
    return day


def plan_from(agenda: Agenda, day: date, settings: Settings, *, replied: bool = False) -> RankedDay:
    """`replied`: as if the replies owed before that day had been sent."""
    now = settings.clock()
    # By a later day, what ends with its meeting or expires will be gone.
    tasks = agenda.tasks_as_of(max(instant(now, settings.tz), instant(day, settings.tz)))
    if replied:
        tasks = [replace(t, reply_by=None) if t.reply_by and t.reply_by < day else t for t in tasks]
    return rank_day(
        day,
        now=now,
        events=[tracked.record for tracked in agenda.events],
        bills=[tracked.record for tracked in agenda.bills],
        tasks=tasks,
        bill_horizon_days=settings.bill_horizon_days,
        task_window_days=settings.task_window_days,
        tracked_tasks={tracked.record.id: tracked for tracked in agenda.tasks},
    )


def plan(workspace: Workspace, day: str | date = "today", area: str | None = None) -> RankedDay:
    day = day_named(day, workspace.settings)
    return plan_from(areas.within(workspace, workspace.agenda(day), area), day, workspace.settings)


def week(workspace: Workspace, area: str | None = None) -> RankedWeek:
    settings, agenda = workspace.settings, areas.within(workspace, workspace.agenda(), area)
    today, days = settings.clock().date(), []
    for day in (today + offset * DAY for offset in range(7)):
        planned = (
            one
            for one in plan_from(agenda, day, settings, replied=day > today).planned
            if one.item.kind == "event" or max(today, day_of(one.item.when or today, settings.tz)) == day
        )
        days.append(RankedDay(day, tuple(planned)))
    return RankedWeek(today, tuple(days))


def free_slots(workspace: Workspace, day: date) -> list[Slot]:
    """What is left of the day's working hours."""
    from mailday.agenda.focus.free_time import free_stretches

    settings = workspace.settings
    events = events_on(day, (tracked.record for tracked in workspace.agenda(day).events), settings.tz)
    return free_stretches(events, day, settings, settings.clock())


def _soonest(when: When | None, settings: Settings) -> tuple[bool, float]:
    return when is None, instant(when, settings.tz).timestamp() if when else 0


def tasks(workspace: Workspace, *, waiting: bool = False, everything: bool = False) -> list[Task]:
    settings = workspace.settings
    found = [
        task
        for task in workspace.agenda(closed_since=date.min if everything else None).tasks_as_of(settings.clock())
        if bool(task.wait_for) == waiting and (everything or task.status in PENDING)
    ]
    return sorted(
        found, key=lambda task: (_soonest(when_of(task, settings.tz), settings), task.title.casefold(), task.id)
    )


def open_tasks_of(workspace: Workspace, key: int) -> list[TrackedTask]:
    """The user's own, that this message made or changed."""
    now = workspace.settings.clock()
    own = (one for one in workspace.agenda().tasks if key in one.messages and not one.record.wait_for)
    return [one for one in own if one.as_of(now).status in PENDING]


def bills(workspace: Workspace, *, everything: bool = False) -> list[Bill]:
    settings = workspace.settings
    today = settings.clock().date()

    def current(bill: Bill) -> bool:
        return bill.status == "open" or (bill.status == "autopay" and day_of(bill.due, settings.tz) >= today)

    agenda = workspace.agenda(closed_since=date.min if everything else None)
    found = [tracked.record for tracked in agenda.bills if everything or current(tracked.record)]
    return sorted(found, key=lambda bill: (_soonest(bill.due, settings), bill.payee.casefold(), bill.id))


def events(
    workspace: Workspace, first: date | None = None, last: date | None = None, *, everything: bool = False
) -> list[Event]:
    """The calendar, with dated tasks and open bills mirrored into it."""
    from mailday.agenda.mirrors import calendar_of

    settings = workspace.settings
    first = first or settings.clock().date()
    last = last or first + _LISTED_DAYS
    found = [
        event
        for event in calendar_of(workspace.agenda(first, last), settings.clock())
        if day_of(event.start, settings.tz) <= last
        and day_of(event.end or event.start, settings.tz) >= first
        and (everything or event.status != "cancelled")
    ]
    return sorted(found, key=lambda event: (_soonest(event.start, settings), event.title.casefold(), event.id))
