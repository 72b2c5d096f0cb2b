"""The planner's input as JSON, read as people and scripts write it."""

import json
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from typing import Any, BinaryIO, TypeVar, get_args

from msgspec import ValidationError, to_builtins

from mailday.core.codec import convert
from mailday.core.errors import MaildayError
from mailday.core.records import Action, ActionType, DateMention, Recommendation, When
from mailday.core.settings import Settings
from mailday.core.textfiles import decode
from mailday.core.times import instant, localised, parse_iso
from mailday.planner.five_rules import Planner
from mailday.planner.memory import KnownEvent, KnownTask, Memory
from mailday.reader.reader import Reader
from mailday.text.dates import find_mentions
from mailday.text.facts import Context

T = TypeVar("T")

_SHAPE = 'Give {"action": {"id": "a1", "type": "task"}, "memory": {"tasks": [], "events": []}}'
_YEARS = range(1900, 9000)
MOST_BYTES = 20 * 2**20
_MOST_FAULTS = 100  # each costs a pass over the text before it


def read_requests(file: BinaryIO) -> list[tuple[int, object]]:
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise MaildayError(f"The input is larger than the limit of {MOST_BYTES // 2**20} MB", "Give it in parts")
    return list(_split_requests(decode(data)))


def _split_requests(text: str) -> Iterator[tuple[int, object]]:
    """Each request with its line, from one object, JSON Lines or an array. Bad JSON comes as a MaildayError."""
    decoder, position, line, faults = json.JSONDecoder(), 0, 1, 0
    while position < len(text):
        if text[position].isspace():
            end = position + 1
        else:
            try:
                value, end = decoder.raw_decode(text, position)
            except (ValueError, RecursionError) as error:
                cause = f"{error.msg} at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else "too deep"
                value = MaildayError(f"Not valid JSON ({cause})", _SHAPE)
                # Go on at the next line that starts a request.
                end = text.find("\n{", position) + 1 or len(text)
                if (faults := faults + 1) > _MOST_FAULTS:
                    value = MaildayError(f"Over {_MOST_FAULTS} requests are not JSON, so the rest is not read", _SHAPE)
                    end = len(text)
            yield from ((line, item) for item in (value if isinstance(value, list) else [value]))
        line += text.count("\n", position, end)
        position = end


def recommend_for(request: object, settings: Settings) -> Recommendation:
    now = settings.clock()
    if not isinstance(request, Mapping) or "action" not in request:
        raise MaildayError("The request has no `action`", _SHAPE)
    memory = _fields(request.get("memory") or {}, "memory")
    tasks = tuple(_known(task, KnownTask, "memory.tasks", settings) for task in _list(memory.get("tasks")))
    events = tuple(_known(event, KnownEvent, "memory.events", settings) for event in _list(memory.get("events")))
    action = _action(request["action"], settings, now)
    return Planner(action, Memory(tasks, events), settings, now).advise().public(action.id)


def _fields(value: object, where: str) -> dict[str, Any]:
    if isinstance(value, Action):
        value = to_builtins(value)
    if not isinstance(value, Mapping):
        raise MaildayError(f"`{where}` is not an object", _SHAPE)
    fields = {key: item for key, item in value.items() if item is not None and item != ""}
    return fields | {key: str(fields[key]) for key in ("id", "number") if isinstance(fields.get(key), int)}


def _list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _typed(fields: dict[str, Any], kind: type[T], where: str) -> T:
    try:
        return convert(to_builtins(fields), kind)
    except (ValidationError, TypeError) as error:
        raise MaildayError(
            f"`{where}` is not valid: {error}", "Correct that field; `mailday recommend --help` has an example"
        ) from None


def _when(value: object, where: str, settings: Settings) -> When:
    try:
        when = value if isinstance(value, date) else parse_iso(str(value).strip())
    except ValueError:
        when = None
    if when is None or when.year not in _YEARS:
        raise MaildayError(f"`{where}` is not a date: {value!r}", "Write it as 2026-03-13 or 2026-03-13T14:00:00+01:00")
    return localised(when, settings.tz)


def _known(value: object, kind: type[T], where: str, settings: Settings) -> T:
    fields = _fields(value, where)
    times = {
        key: _when(fields[key], f"{where}.{key}", settings)
        for key in fields.keys() & {"due", "start", "end", "created_at"}
    }
    return _typed(fields | times, kind, where)


def _action(value: object, settings: Settings, now: datetime) -> Action:
    fields = _fields(value, "action")
    fields["type"] = str(fields.get("type", "")).strip().lower()
    if fields["type"] not in get_args(ActionType):
        raise MaildayError(f"`action.type` is {fields['type']!r}", f"Use one of: {', '.join(get_args(ActionType))}")
    written = now
    if "received_at" in fields:
        received = _when(fields["received_at"], "action.received_at", settings)
        fields["received_at"] = written = instant(received, settings.tz)
    context = Context(written.astimezone(settings.tz), settings.tz, Reader.of(settings).day_first)
    fields["dates"] = [date for given in _list(fields.get("dates")) for date in _dates(given, context, settings)]
    fields["contacts"] = [_contact(given) for given in _list(fields.get("contacts"))]
    priority = str(fields.get("priority", "")).lower()
    fields["priority"] = priority if priority in ("high", "low") else "high" if priority == "urgent" else "medium"
    return _typed(fields, Action, "action")


def _dates(given: object, context: Context, settings: Settings) -> list[DateMention]:
    fields = {"text": given} if isinstance(given, str) else _fields(given, "action.dates")
    text = str(fields.get("text", ""))
    if "start" in fields:
        start = _when(fields["start"], "action.dates.start", settings)
        end = _when(fields["end"], "action.dates.end", settings) if "end" in fields else None
        return [DateMention(text, start, end, isinstance(start, datetime) and fields.get("exact") is not False)]
    try:
        start = _when(text, "action.dates", settings)
    except MaildayError:
        # A phrase that names no time ("sometime soon") is still a date to the rules: an ambiguous one.
        return [mention.public() for mention in find_mentions(text, context)] or [DateMention(text, None, None, False)]
    return [DateMention(text, start, None, isinstance(start, datetime))]


def _contact(given: object) -> dict[str, Any]:
    if not isinstance(given, str):
        return _fields(given, "action.contacts")
    name, _, address = given.rpartition("<")
    return {"name": name.strip(' "'), "email": address.strip(" >").lower()} if "@" in address else {"name": given}
