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
from mailday.app.queries.exporting import TODO_PRIORITIES, alarm, alarm_time, ical
from mailday.core.phrasing import money, printable
from mailday.core.records import Bill, Task, When
from mailday.core.settings import Settings
from mailday.core.times import day_of, full_words, instant, localised

_HOST = "@todo.mailday.invalid"
_OWN_ALARM = "X-MAILDAY-ALARM"
# The repeats that a task can have.
_SIMPLE_RULE = re.compile(
    r"(?:DAILY|YEARLY)|WEEKLY(?:;BYDAY=(?:[A-Z]{2},?)+)?|MONTHLY(?:;BYDAY=(?:[1-4]|-1)[A-Z]{2}|;BYMONTHDAY=[1-9]\d?)?"
)
_ANY_RULES_PARTS = re.compile(r"^FREQ=|;INTERVAL=[1-9]\d?")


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
    alarm: datetime | None  # the one that Mailday gave it

    @property
    def can_be_a_task(self) -> bool:
        return not self.rule or bool(self.fields.due and _SIMPLE_RULE.fullmatch(_ANY_RULES_PARTS.sub("", self.rule)))

    @property
    def record_id(self) -> str:
        """If Mailday made it."""
        return self.uid.removesuffix(_HOST).partition("~")[0] if self.uid.endswith(_HOST) else ""


def _lines(text: str) -> tuple[str, ...]:
    return tuple(line.rstrip() for line in printable(text, lines=True).strip().splitlines())


def _title(text: str) -> str:
    return printable(text) or "(no title)"


def _moment(when: When | None, settings: Settings) -> When | None:
    """iCalendar has no parts of a second."""
    return localised(when.replace(microsecond=0), settings.tz) if isinstance(when, datetime) else when


def fields_of(record: Task | Bill, settings: Settings) -> Fields:
    """It is due when the plan would next show it."""
    due = record.due if isinstance(record, Bill) else when_of(record, settings.tz)
    if isinstance(record.due, datetime) and due == day_of(record.due, settings.tz):
        due = record.due
    shown = record.snoozed_until if is_snoozed(record, settings.clock(), settings.tz) else due
    real = [f"due {full_words(localised(record.due, settings.tz))}"] if record.due and record.due != shown else []
    lines = _lines("\n".join([*facts_of(record), *real, record.note]))
    return Fields(_title(kind_of(record).title_of(record)), _moment(shown, settings), lines)


def _main(calendar: icalendar.Component) -> Any:
    return next(one for one in calendar.walk("VTODO") if "RECURRENCE-ID" not in one)


def _is_done(todo: Any) -> bool:
    status = str(todo.get("STATUS", "")).upper()
    return status == "COMPLETED" or ("COMPLETED" in todo and not status)


def read(data: bytes, settings: Settings) -> Item | None:
    """None if it is no to-do that can be read."""
    try:
        todo = _main(calendar := icalendar.Calendar.from_ical(data))
        due = todo.decoded("DUE", None)
        if due is not None and not (isinstance(due, date) and 1900 < due.year < 9000):
            return None
        # Some apps tick one time of a series by an exception to it.
        state = "done" if any(map(_is_done, calendar.walk("VTODO"))) else "open"
        state = "dropped" if str(todo.get("STATUS", "")).upper() == "CANCELLED" else state
        title, lines = _title(str(todo.get("SUMMARY", ""))), _lines(str(todo.get("DESCRIPTION", "")))
        rule = re.sub(r";WKST=\w+", "", todo["RRULE"].to_ical().decode()) if "RRULE" in todo else ""
        own = next((one.decoded("TRIGGER") for one in todo.walk("VALARM") if _OWN_ALARM in one), None)
        return Item(str(todo["UID"]), Fields(title, _moment(due, settings), lines, state), rule, own)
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
        todo.add("priority", TODO_PRIORITIES[record.priority] if isinstance(record, Task) else 1)
    now = settings.clock().astimezone(UTC).replace(microsecond=0)
    values: dict[str, object] = {"SUMMARY": fields.title, "DTSTAMP": now, "LAST-MODIFIED": now}
    if not before or before.fields.state != "open":
        values |= {"STATUS": "NEEDS-ACTION", "COMPLETED": None, "PERCENT-COMPLETE": None}
    if not before or before.fields.lines != fields.lines:
        values["DESCRIPTION"] = "\n".join(fields.lines)
    if is_moved := not before or before.fields.due != fields.due:
        due = fields.due.astimezone(UTC) if isinstance(fields.due, datetime) else fields.due
        values |= {"DUE": due, "DURATION": None}
        start = todo.decoded("DTSTART", None)
        if not (
            start and due and type(start) is type(due) and instant(start, settings.tz) <= instant(due, settings.tz)
        ):
            values["DTSTART"] = due if "RRULE" in todo else None
    if is_moved or (before and before.alarm):
        todo.subcomponents = [one for one in todo.subcomponents if _OWN_ALARM not in one]
        if fields.due:
            todo.add_component(own := alarm(fields.due, fields.title, settings))
            own.add(_OWN_ALARM, "1")
    for name, value in values.items():
        todo.pop(name, None)
        if value:
            todo.add(name, value)
    return bytes(calendar.to_ical()) if before else ical([todo])


def update(record: Task | Bill, settings: Settings, old: bytes) -> bytes | None:
    """None if it would read the same, which not all text does once it is written."""
    before, fields = read(old, settings), fields_of(record, settings)
    if (
        before
        and before.fields == fields
        and (not before.alarm or (fields.due and before.alarm == alarm_time(fields.due, settings)))
    ):
        return None
    new = written(record, settings, old)
    return None if read(new, settings) == before else new


def new_task(item: Item) -> Task:
    return Task("", item.fields.title, due=item.fields.due, note="\n".join(item.fields.lines), repeat=item.rule)


def edits(record: Task | Bill, base: Fields, theirs: Fields, settings: Settings) -> dict[str, Any]:
    """What they changed since `base`. Where Mailday changed the same, they win and its value goes into the note."""
    ours, values, kept = fields_of(record, settings), dict[str, Any](), []
    if theirs.title not in (base.title, ours.title):
        amount = f" {money(record.amount, record.currency)}" if isinstance(record, Bill) else ""
        if isinstance(record, Task):
            values["title"] = theirs.title
        elif theirs.title.startswith("Pay ") and theirs.title.endswith(amount):
            values["payee"] = theirs.title.removeprefix("Pay ").removesuffix(amount).strip() or record.payee
        else:  # a bill's title is made of its fields
            kept.append(theirs.title)
        kept += [f"in Mailday it was called “{ours.title}”"] * (ours.title != base.title)
    if theirs.due not in (base.due, ours.due):
        values |= _moved(record, theirs.due, settings)
        kept += [f"in Mailday it was for {full_words(ours.due)}"] if ours.due and ours.due != base.due else []
    note = list(_lines(record.note))
    not_of_note = {*base.lines, *ours.lines} - {*note, ""}
    merged = [line for line in theirs.lines if line not in not_of_note]
    merged += [line for line in note if line not in base.lines and line not in theirs.lines]
    merged = (note if theirs.lines == base.lines else merged) + kept
    return values | ({"note": "\n".join(merged).strip()} if merged != note else {})


def _moved(record: Task | Bill, to: When | None, settings: Settings) -> dict[str, Any]:
    zone, awake = settings.tz, {"snoozed_until": None} if record.snoozed_until else {}
    if to and is_snoozed(record, settings.clock(), zone):  # the day that it showed was not its deadline
        return {"snoozed_until": to if instant(to, zone) > settings.clock() else None}
    if isinstance(record, Bill):
        return awake | {"due": day_of(to, zone), "due_inferred": False} if to else {}
    if not record.reply_by:
        return awake | {"due": to}
    # Moving the reply does not pull the work's own deadline forward.
    stays = to and record.due and when_of(record, zone) != record.due and instant(to, zone) <= instant(record.due, zone)
    is_bare = not record.due and not isinstance(to, datetime)
    return awake | {"reply_by": to and day_of(to, zone)} | ({} if stays or is_bare else {"due": to})
