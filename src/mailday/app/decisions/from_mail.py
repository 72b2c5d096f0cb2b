"""A task or an event that the user makes of a message. It also teaches triage to take that sender's like mail."""

from typing import Literal

from msgspec.structs import replace

from mailday.app.decisions import deciding, typed_records
from mailday.app.decisions.correcting import target_of
from mailday.app.queries.typed_dates import due_at, split_date
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import shorten
from mailday.core.records import Event, Task
from mailday.core.settings import Settings
from mailday.core.times import span
from mailday.reader import titles
from mailday.reader.reading import Reading
from mailday.text.facts import LIKELY, Intent, Mention
from mailday.text.names import first_name, full_name
from mailday.triage.corrections import lesson_on


class NoDayError(MaildayError):
    pass


def add(
    workspace: Workspace, kind: Literal["task", "event"], key: int, words: str = "", area: str = "", how: str = "added"
) -> deciding.Outcome:
    """Typed words give the title, the date or both. The message gives the rest."""
    (mail,), settings = workspace.messages().mails([key]), workspace.settings
    reading = mail.reading
    title, typed = split_date(words, settings) if words.strip() else ("", None)
    record: Task | Event
    if kind == "task":
        record = _task(reading, settings)
        record = replace(record, due=due_at(typed, settings)) if typed else record
    else:
        record = _event(reading, typed or _stated_time(workspace, reading), settings)
    note = f"{how} by you, from {full_name(reading.message.author)}, “{shorten(reading.topic, 50)}”"
    title = typed_records.tidy(title) if title.strip() else record.title
    lesson = lesson_on(reading, workspace.judge().assess(mail).uncorrected, settings.fixed_clock())
    taught = target_of(replace(lesson, wanted=True), key)
    return deciding.add(
        workspace, replace(record, title=title, note=note, email_id=reading.message.id), (key,), [taught], area
    )


def _likeliest(reading: Reading, *, event: bool) -> Intent | None:
    found = [one for one in reading.own.candidates if (one.kind in ("event", "proposal")) == event]
    return max(found, key=lambda one: (one.confidence, one.to_writer), default=None)


def _task(reading: Reading, settings: Settings) -> Task:
    """With no deadline ahead it is for today, since a task with no day is in no plan."""
    intent, now = _likeliest(reading, event=False), settings.clock()
    is_hinted = intent is not None and intent.confidence >= LIKELY / 2
    title = (
        intent.title
        if intent and is_hinted
        else titles.duty("tell", first_name(reading.message.author), reading.topic, "en")
    )
    ahead = [one for one in intent.dates if span(one.start, one.end, settings.tz)[1] > now] if intent else []
    return Task("", title, due=due_at(ahead[0], settings) if ahead else now.date())


def _stated_time(workspace: Workspace, reading: Reading) -> Mention:
    if (intent := _likeliest(reading, event=True)) and intent.dates:
        return intent.dates[0]
    found = workspace.reader(model=False).dates_in(reading)
    if not (dates := [one for one in found if one.has_day and one.role != "past"]):
        raise NoDayError("That message names no day", 'Add one: `mailday events add --mail ID "friday 3pm"`')
    return next((one for one in dates if one.exact), dates[0])


def _event(reading: Reading, time: Mention, settings: Settings) -> Event:
    intent = _likeliest(reading, event=True)
    title = intent.title if intent else titles.event(reading.topic, "en", is_named=True)
    return typed_records.event_at(time, title, settings)
