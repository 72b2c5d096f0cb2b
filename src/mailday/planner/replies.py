"""The words of suggested replies."""

from collections.abc import Sequence
from datetime import datetime, timezone, tzinfo

from mailday.core.records import Action, Contact, Slot
from mailday.core.times import full_words
from mailday.text.names import first_name


def letter(to: Sequence[Contact], *paragraphs: str) -> str:
    name = first_name(to[0]) if to else ""
    return "\n\n".join([f"Hi {name}," if name else "Hello,", *paragraphs])


def _offered(slot: Slot, zone: tzinfo, written: datetime | None) -> str:
    start, end = slot.start.astimezone(zone), slot.end.astimezone(zone)
    line = f"- {full_words(start)}-{end:%H:%M} {start:%Z}"
    offset = written.utcoffset() if written else None
    # An offset of zero is what many servers write for everyone, so it does not tell where the person is.
    if written and offset and offset != written.astimezone(zone).utcoffset():
        theirs = start.astimezone(timezone(offset))
        clock = f"{theirs:%H:%M}" if theirs.date() == start.date() else full_words(theirs)
        line += f" ({clock} your time, {theirs:%Z})"
    return line


def offer(action: Action, slots: Sequence[Slot], zone: tzinfo, taken: Slot | None) -> str:
    opening = f"I am not free on {full_words(taken.start)}." if taken else "I would be glad to."
    if not slots:
        return letter(action.contacts, f"{opening} My calendar is full at the moment: which later dates suit you?")
    question = "Would one of these work for you?" if len(slots) > 1 else "Would this work for you?"
    lines = "\n".join(_offered(slot, zone, action.received_at) for slot in slots)
    return letter(action.contacts, f"{opening} {question}", lines)


def hand_over(action: Action) -> str:
    request = action.description or action.title
    return letter(
        action.contacts, "I was asked to pass this on to you:", f"> {request}", "Could you take it from here?"
    )
