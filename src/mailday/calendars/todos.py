"""A to-do in the form of an event, so that its times, repeats and exceptions are read by the same code."""

from contextlib import suppress
from datetime import datetime, timedelta

from mailday.calendars.components import Component, Property

TODO = "X-MAILDAY-TODO"
_REPLACED = ("DTSTART", "DUE", "DURATION", "STATUS", "ATTENDEE")


def is_wanted(todo: Component) -> bool:
    """Not one that says nothing, nor a task that Mailday exported."""
    return bool(todo.text("SUMMARY") or todo.first("RECURRENCE-ID")) and not todo.text("UID").endswith(
        ".mailday.invalid"
    )


def as_event(todo: Component) -> Component:
    """One that repeats from a start keeps it, since its exceptions are named by that. It then ends when it is due."""
    kept = {name: group for name, group in todo.properties.items() if name not in _REPLACED}
    event, start, due = Component("VEVENT", kept, cut_off=todo.cut_off), todo.first("DTSTART"), todo.first("DUE")
    is_span = start and due and start.value != due.value and (todo.first("RRULE") or todo.first("RECURRENCE-ID"))
    if first := start if is_span else due or start:
        event.add(first._replace(name="DTSTART"))
    if due and is_span:
        event.add(due._replace(name="DTEND", value=_past(due.value)))
    is_done = todo.text("STATUS").upper() in ("COMPLETED", "CANCELLED") or todo.first("COMPLETED")
    event.add(Property(TODO, "", "done" if is_done else "open"))
    return event


def _past(due: str) -> str:
    """An event of whole days ends on the day after its last."""
    with suppress(ValueError, OverflowError):
        return f"{datetime.strptime(due, '%Y%m%d') + timedelta(days=1):%Y%m%d}"
    return due
