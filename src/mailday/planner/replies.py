"""The words of suggested replies."""

import re
from collections.abc import Sequence
from datetime import datetime, timezone, tzinfo

from mailday.core.records import Action, Contact, Slot
from mailday.text.datafiles import read_toml
from mailday.text.locale import guess_language
from mailday.text.names import first_name

_MOVING = re.compile(
    r"\b(?:(?:move|push|shift|bump|delay|bring)\w* (?:our|the|my|it|this|that|us|\w+day)|reschedul|postpon|rearrang"
    r"|verschieb|verleg|déplac|décal|verzet|verplaats|aplaz|pospon)",
    re.IGNORECASE,
)


def asks_to_move(sentence: str) -> bool:
    """Of one that is known to be about a meeting's time."""
    return _MOVING.search(sentence) is not None


def _words(language: str) -> dict[str, str]:
    table: dict[str, dict[str, str]] = read_toml("replies.toml")
    return table.get(language, table["en"])


def letter(to: Sequence[Contact], *paragraphs: str, language: str = "en") -> str:
    name = first_name(to[0]) if to else ""
    return "\n\n".join([_words(language)["hello" if name else "hello_anyone"].format(name=name), *paragraphs])


def _moment(at: datetime, words: dict[str, str]) -> str:
    weekday, month = words["weekdays"].split()[at.weekday()], words["months"].split()[at.month - 1]
    return words["moment"].format(weekday=weekday, day=at.day, month=month, time=f"{at:%H:%M}")


def _offered(slot: Slot, zone: tzinfo, written: datetime | None, words: dict[str, str]) -> str:
    start, end = slot.start.astimezone(zone), slot.end.astimezone(zone)
    line = f"- {_moment(start, words)}-{end:%H:%M} {start:%Z}"
    offset = written.utcoffset() if written else None
    # An offset of zero is what many servers write for everyone, so it does not tell where the person is.
    if written and offset and offset != written.astimezone(zone).utcoffset():
        theirs = start.astimezone(timezone(offset))
        clock = f"{theirs:%H:%M}" if theirs.date() == start.date() else _moment(theirs, words)
        line += f" ({words['your_time'].format(time=clock, zone=f'{theirs:%Z}')})"
    return line


def offer(action: Action, slots: Sequence[Slot], zone: tzinfo, taken: Slot | None, asked: Sequence[Slot]) -> str:
    """In the language of the request. It says what the calendar shows, and nothing of how the user feels."""
    language = guess_language(action.body or action.description)
    words = _words(language)
    is_met = not asked or any(one.start <= slot.start < one.end for one in asked for slot in slots)
    opening = [words["move"]] * (asks_to_move(action.description) and bool(slots) and not taken)
    if taken:
        opening.append(words["taken"].format(when=_moment(taken.start, words)))
    elif slots:
        opening += [words["no_room"]] if not is_met else [words["free"]] * (not opening and len(slots) > 1)
    question = words["full" if not slots else "several" if slots[1:] else "one"]
    lines = "\n".join(_offered(slot, zone, action.received_at, words) for slot in slots)
    return letter(action.contacts, *filter(None, [" ".join([*opening, question]), lines]), language=language)


def hand_over(action: Action) -> str:
    request = action.description or action.title
    return letter(
        action.contacts, "I was asked to pass this on to you:", f"> {request}", "Could you take it from here?"
    )
