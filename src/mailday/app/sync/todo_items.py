"""A record as a to-do, and a changed to-do as values for its record."""

import re
from datetime import UTC, date, datetime
from typing import Any

import icalendar
from msgspec import Struct

from mailday.agenda.kinds import kind_of
from mailday.agenda.kinds.tasks import is_snoozed
from mailday.agenda.mirrors import facts_of
from mailday.agenda.plan import when_of
from mailday.app.queries.exporting import alarm, ical
from mailday.core.phrasing import money, printable, shorten
from mailday.core.records import Bill, Task, When
from mailday.core.settings import Settings
from mailday.core.times import day_of, full_words, instant, localised

_HOST = "@todo.mailday.invalid"
_PRIORITIES = {"high": 1, "medium": 5, "low": 9}
_LONGEST_TITLE, _LONGEST_NOTE = 200, 4000
_SIMPLE_RULE = re.compile(r"FREQ=(?:DAILY|WEEKLY|MONTHLY|YEARLY)(?:;INTERVAL=[1-9]\d?)?(?:;BYDAY=(?:[A-Z]{2},?)+)?")


class Fields(Struct, frozen=True):
    """What is kept in step. The rest of a to-do is left as its app wrote it."""

    title: str
    due: When | None
    lines: tuple[str, ...]  # of its description
    state: str = "open"  # or done, or dropped


class Item(Struct, frozen=True):
    uid: str
    fields: Fields
    rule: str

    @property
    def record_id(self) -> str:
        """If Mailday made it."""
        return self.uid.removesuffix(_HOST).partition("~")[0] if self.uid.endswith(_HOST) else ""


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(printable(line).split()) for line in text.splitlines())))


def _title(text: str) -> str:
    return shorten(" ".join(printable(text).split()), _LONGEST_TITLE) or "(no title)"


def _moment(when: When | None, settings: Settings) -> When | None:
    """iCalendar has no parts of a second."""
    return localised(when.replace(microsecond=0), settings.tz) if isinstance(when, datetime) else when


def fields_of(record: Task | Bill, settings: Settings) -> Fields:
    """It is due when the plan would next show it."""
    due = record.due if isinstance(record, Bill) else when_of(record, settings.tz)
    shown = record.snoozed_until if is_snoozed(record, settings.clock(), settings.tz) else due
    real = [f"due {full_words(localised(record.due, settings.tz))}"] if record.due and record.due != shown else []
    lines = _lines("\n".join([*facts_of(record), *real, record.note]))
    return Fields(_title(kind_of(record).title_of(record)), _moment(shown, settings), lines)


def _main(calendar: icalendar.Component) -> Any:
    return next(one for one in calendar.walk("VTODO") if "RECURRENCE-ID" not in one)


def read(data: bytes, settings: Settings) -> Item | None:
    """None if it is no to-do that can be read."""
    try:
        todo = _main(icalendar.Calendar.from_ical(data))
        due, status = todo.decoded("DUE", None), str(todo.get("STATUS", "")).upper()
        if due is not None and not (isinstance(due, date) and 1900 < due.year < 9000):
            return None
        is_done = status == "COMPLETED" or ("COMPLETED" in todo and not status)
        state = "dropped" if status == "CANCELLED" else "done" if is_done else "open"
        lines = _lines(str(todo.get("DESCRIPTION", "")))
        rule = todo["RRULE"].to_ical().decode() if "RRULE" in todo else ""
        return Item(
            str(todo["UID"]), Fields(_title(str(todo.get("SUMMARY", ""))), _moment(due, settings), lines, state), rule
        )
    except (ValueError, KeyError, AttributeError, StopIteration):
        return None


def written(record: Task | Bill, settings: Settings, old: bytes | None = None) -> bytes:
    """A new to-do, or the `old` one with the record's fields."""
    fields, before = fields_of(record, settings), read(old, settings) if old else None
    if old and before:
        todo = _main(calendar := icalendar.Calendar.from_ical(old))
    else:
        todo = icalendar.Todo()
        todo.add("uid", record.id + _HOST)
        todo.add("priority", _PRIORITIES[record.priority] if isinstance(record, Task) else 1)
    now = settings.clock().astimezone(UTC).replace(microsecond=0)
    values: dict[str, object] = {"SUMMARY": fields.title, "DTSTAMP": now, "LAST-MODIFIED": now}
    values |= {"STATUS": "NEEDS-ACTION", "COMPLETED": None, "PERCENT-COMPLETE": None}
    if not before or before.fields.lines != fields.lines:
        values["DESCRIPTION"] = "\n".join(fields.lines)
    if not before or before.fields.due != fields.due:
        due = fields.due.astimezone(UTC) if isinstance(fields.due, datetime) else fields.due
        values |= {"DUE": due, "DURATION": None, "DTSTART": due if "RRULE" in todo else None}
        todo.subcomponents = [alarm(fields.due, fields.title, settings)] if fields.due else []
    for name, value in values.items():
        todo.pop(name, None)
        if value:
            todo.add(name, value)
    return bytes(calendar.to_ical()) if before else ical([todo])


def new_task(item: Item) -> Task:
    fields = item.fields
    rule = item.rule if fields.due and _SIMPLE_RULE.fullmatch(item.rule) else ""
    return Task("", fields.title, due=fields.due, note=_note(fields.lines), repeat=rule)


def edits(record: Task | Bill, base: Fields, theirs: Fields, settings: Settings) -> dict[str, Any]:
    """What they changed since `base`. Where Mailday changed the same, they win and its value goes into the note."""
    ours, values, kept = fields_of(record, settings), dict[str, Any](), []
    if theirs.title not in (base.title, ours.title):
        if isinstance(record, Bill):
            payee = theirs.title.removeprefix("Pay ").removesuffix(money(record.amount, record.currency))
            values["payee"] = payee.strip(" (") or record.payee
        else:
            values["title"] = theirs.title
        kept += [f"in Mailday it was called “{ours.title}”"] * (ours.title != base.title)
    if theirs.due not in (base.due, ours.due):
        values |= _moved(record, theirs.due, settings)
        kept += [f"in Mailday it was for {full_words(ours.due)}"] if ours.due and ours.due != base.due else []
    note = list(_lines(record.note))
    theirs_alone = [line for line in theirs.lines if line not in base.lines and line not in ours.lines]
    merged = [line for line in note if line in theirs.lines or line not in base.lines] + theirs_alone + kept
    return values | ({"note": _note(merged)} if merged != note else {})


def _note(lines: list[str] | tuple[str, ...]) -> str:
    return "\n".join(lines)[:_LONGEST_NOTE]


def _moved(record: Task | Bill, to: When | None, settings: Settings) -> dict[str, Any]:
    zone, awake = settings.tz, {"snoozed_until": None} if record.snoozed_until else {}
    if isinstance(record, Bill):
        return awake | {"due": day_of(to, zone), "due_inferred": False} if to else {}
    if not record.reply_by:
        return awake | {"due": to}
    # Moving the reply does not pull the work's own deadline forward.
    stays = to and record.due and when_of(record, zone) != record.due and instant(to, zone) <= instant(record.due, zone)
    is_bare = not record.due and not isinstance(to, datetime)
    return awake | {"reply_by": to and day_of(to, zone)} | ({} if stays or is_bare else {"due": to})
