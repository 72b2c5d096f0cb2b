"""Telling a task from an event, a bill and a follow-up, in a line that the user typed."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cache, partial
from typing import NamedTuple

from mailday.agenda.kinds import NOUNS
from mailday.agenda.repeating import repeat_words
from mailday.app.decisions.typed_records import READERS, awaited_in, read_bill, read_followup
from mailday.app.queries.typed_dates import split_date
from mailday.app.queries.typed_repeats import split_length, split_repeat
from mailday.core.phrasing import length_words
from mailday.core.records import Bill, Event, ItemKind, Task
from mailday.core.settings import Settings
from mailday.core.times import full_words
from mailday.text.datafiles import read_toml
from mailday.text.facts import Mention
from mailday.text.money import find_money

_LABEL = re.compile(r"\s*(task|todo|to-do|event|bill|follow-?up)\s*:\s*", re.IGNORECASE)
_LABELS: dict[str, ItemKind] = {"t": "task", "e": "event", "b": "bill", "f": "followup"}
_TO_SELF = re.compile(r"\s*(?:remind me to|remember to|don'?t forget to|(?:i )?(?:need|have) to|(?:i )?must) ", re.I)
_SUM = re.compile(r"(?<![\w#-])\d[\d,]*\.\d\d(?![\w.])")
_FIGURE = re.compile(r"(?<![\w#-])\d[\d.,]*\b")
_READERS: dict[str, Callable[[str, Settings], Task | Bill | Event]] = {
    **READERS,
    "bill": partial(read_bill, undated=True),
    "followup": partial(read_followup, anyone=True),
}


class Typed(NamedTuple):
    record: Task | Bill | Event
    reading: str  # how the words were read, as a sentence


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(read_toml("typed.toml")[name].split())


def read_any(text: str, settings: Settings, kind: ItemKind | None = None) -> Typed:
    """`kind`, or a first word such as "bill:", overrules what the words suggest."""
    if label := _LABEL.match(text):
        kind, text = kind or _LABELS[label[1][0].lower()], text[label.end() :]
    is_own = _TO_SELF.match(text)
    text = text[is_own.end() :] if is_own else text
    kind, why = (kind, "") if kind else _kind_of(text, settings, is_own=bool(is_own))
    record = _READERS[kind](text, settings)
    noun = f"{'an' if kind == 'event' else 'a'} {NOUNS[kind]}"
    return Typed(record, f"Read as {noun}{f' ({why})' if why else ''}, {_timing(record)}.")


def _kind_of(text: str, settings: Settings, *, is_own: bool) -> tuple[ItemKind, str]:
    rest, rule = split_repeat(text, settings)
    has_money = bool(find_money(rest))
    rest, mention = split_date(split_length(rest)[0], settings)
    words = re.findall(r"[\w:'-]+", rest.lower())
    if awaited_in(rest, plainly=True):
        return "followup", "somebody else is to act"
    verb = words[0] if words and words[0] in _listed("verbs") and words[1:2] != ["with"] else ""
    pays = not _listed("paying").isdisjoint(words)
    # "Water bill" and "phone bill" start with a noun.
    is_debt = verb in ("", "pay") or (verb == "transfer" and has_money) or words[1:2] == ["bill"] or "pay" in words
    is_debt |= verb == "invoice" and ("from" in words or "due" in text.lower())
    is_debt &= not (mention and mention.exact and not _listed("events").isdisjoint(words[:1]))  # "meeting Bill at noon"
    if is_debt and (has_money or (pays and _FIGURE.search(rest)) or (_SUM.search(rest) and (rule or mention))):
        return "bill", "it names a sum"
    if is_debt and mention and ("bill" in words[1:] or (_FIGURE.search(rest) and " due " in text.lower())):
        return "bill", "it is to be paid"
    if rule or is_own or mention is None or mention.role == "deadline":
        return "task", ""
    if named := next((word for word in words if word in _listed("events") and not verb), ""):
        return "event", f"it says “{named}”"
    if mention.exact and mention.end:
        return "event", "it has a start and an end"
    if not verb and (_has_hour(mention) or not {"with", "w"}.isdisjoint(words)):
        return "event", "it has a time and no deed"
    return "task", ""


def _has_hour(mention: Mention) -> bool:
    """And is not "friday morning"."""
    return mention.exact or (isinstance(mention.start, datetime) and any(map(str.isdecimal, mention.text)))


def _timing(record: Task | Bill | Event) -> str:
    if isinstance(record, Event):
        end = record.end
        until = f" until {end:%H:%M}" if isinstance(end, datetime) else f" until {full_words(end)}" if end else ""
        return f"on {full_words(record.start)}{until}"
    if isinstance(record, Bill) and record.due_inferred:
        return "due today, as it names no day"
    parts = [f"due {full_words(record.due)}" if record.due else "with no date"]
    parts += [f"then {repeat_words(record.repeat)}"] if record.repeat else []
    parts += [f"taking {length_words(record.minutes)}"] if isinstance(record, Task) and record.minutes else []
    return ", ".join(parts)
