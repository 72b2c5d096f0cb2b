"""Saying when work is to be done: pinning it, pushing it to another day, letting it go."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from mailday.agenda.focus.duties import late_from
from mailday.agenda.focus.free_time import free_time, minute_of, working_days, working_hours
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.tracked import Tracked
from mailday.app.decisions import deciding
from mailday.app.queries import focusing
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import length_words, series, shorten
from mailday.core.records import When
from mailday.core.settings import written_form
from mailday.core.times import day_of, full_words, instant, localised


def pin(
    workspace: Workspace, found: Sequence[Tracked[Any]], when: When | None, minutes: int | None = None
) -> deciding.Outcome:
    """With no `when` the pin is taken off. A pin wakes what was snoozed, and never changes a due date."""
    for tracked in found:
        deciding.check_open(workspace, tracked, "pinned")
    if when is None:
        if not (pinned := [tracked for tracked in found if tracked.record.pinned_to]):
            raise MaildayError(f"{found[0].record.id} is not pinned", "Nothing was changed")
        return deciding.record(workspace, "unpin", [(tracked, {"pinned_to": None}) for tracked in pinned])
    _check_time(workspace, when)
    changes = []
    for tracked in found:
        values: dict[str, Any] = {"pinned_to": when} | ({"snoozed_until": None} if tracked.record.snoozed_until else {})
        changes.append(
            (tracked, values | ({"minutes": minutes} if minutes and isinstance(tracked, TrackedTask) else {}))
        )
    _warn_if_late(workspace, [(tracked, when) for tracked in found])
    return deciding.record(workspace, "pin", changes, f" to {full_words(when)}")


def _check_time(workspace: Workspace, when: When) -> None:
    settings = workspace.settings
    if late_from(when, settings.tz) < settings.clock().replace(second=0, microsecond=0):
        raise MaildayError(f"{full_words(when)} is over", "Give today, or a later day or time")
    if isinstance(when, datetime):
        day = day_of(when, settings.tz)
        hours = working_hours(day, settings)
        if day.weekday() not in settings.work_days or not hours.start <= minute_of(when) < hours.end:
            usual = (
                f"{written_form('work_hours', settings.work_hours)}, {written_form('work_days', settings.work_days)}"
            )
            raise MaildayError(
                f"{full_words(when)} is outside your working hours ({usual})",
                "Pin it to the day alone, add an event for it, or change `work_hours`",
            )


def _warn_if_late(workspace: Workspace, pins: Sequence[tuple[Tracked[Any], When]]) -> None:
    zone, now = workspace.settings.tz, workspace.settings.clock()
    for tracked, when in pins:
        if (due := tracked.record.due) and now < late_from(due, zone) <= instant(when, zone):
            name = shorten(tracked.name_of(tracked.record), 60)
            workspace.warn(f"Note that “{name}” is due before then, on {full_words(localised(due, zone))}.")


def _warn_if_full(workspace: Workspace, day: date, minutes: int) -> None:
    settings, events = workspace.settings, (tracked.record for tracked in workspace.agenda(day).events)
    if (free := free_time(events, working_days(day, 1, settings), settings, settings.clock()).before()) < minutes:
        room = f"only {length_words(free)}" if free else "no working time"
        workspace.warn(f"Note that {full_words(day)} has {room} free, for {length_words(minutes)} of work.")


def push(workspace: Workspace, day: date | None = None, area: str | None = None) -> deciding.Outcome:
    """Pins all that has no time today to `day`, or each to the next day that has room for it."""
    made = focusing.focus(workspace, area=area)
    if not (unfitted := made.pushable):
        cause = "What does not fit is begun today" if made.does_not_fit else "Everything fits today"
        raise MaildayError(cause, "To move one thing, use `mailday pin ID DAY`")
    if day and day <= made.day:
        raise MaildayError(f"{full_words(day)} is not after today", "Give a later day")
    pins = [(made.duties[one.id].tracked, to) for one in unfitted if (to := day or one.day)]
    if not pins:
        raise MaildayError("No day in the next four weeks has room", "Name one: `mailday push friday`")
    if stay := [one.id for one in unfitted if not (day or one.day)]:
        workspace.warn(f"No day in the next four weeks has room for {series(stay[:8])}.")
    _warn_if_late(workspace, pins)
    if day:
        _warn_if_full(workspace, day, sum(made.duties[one.id].minutes for one in unfitted))
    days = sorted({to for _, to in pins})
    remark = f" to {series([full_words(one) for one in days])}" if len(days) <= 3 else f" to {len(days)} later days"
    return deciding.record(workspace, "push", [(tracked, {"pinned_to": to}) for tracked, to in pins], remark)


def let_go(workspace: Workspace, stale: Sequence[TrackedTask]) -> deciding.Outcome:
    """Unlike dropping, it teaches nothing about their senders."""
    if not stale:
        raise MaildayError("Nothing is stale", "Nothing was changed")
    return deciding.record(workspace, "let go", [(tracked, {"status": "dropped"}) for tracked in stale])
