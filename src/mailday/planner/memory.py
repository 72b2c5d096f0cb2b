"""What the planner remembers, and its two checks against it: conflicts and duplicates."""

from collections.abc import Collection, Mapping
from datetime import date, datetime, timedelta, tzinfo
from difflib import SequenceMatcher
from functools import lru_cache

from msgspec import Struct

from mailday.core.records import Action, Slot, When
from mailday.core.times import instant, span
from mailday.reader.bills import invoice_numbers
from mailday.text.cues import key_words, words
from mailday.text.money import find_money

_PENDING = ("pending", "open", "doing")
_DUPLICATE_WINDOW = timedelta(days=7)
_VERY_SIMILAR = 0.85
_COMPARED_WORDS = 200


class KnownTask(Struct, frozen=True):
    id: str = ""
    title: str = ""
    description: str = ""
    status: str = "pending"
    due: When | None = None
    end: When | None = None
    created_at: When | None = None


class KnownEvent(Struct, frozen=True):
    start: When
    end: When | None = None
    id: str = ""
    title: str = ""


class Memory(Struct, frozen=True):
    tasks: tuple[KnownTask, ...] = ()
    events: tuple[KnownEvent, ...] = ()
    offered: Mapping[date, Collection[Slot]] = {}  # in other replies, by day: still free, so no conflict

    def is_offered(self, slot: Slot) -> bool:
        return any(overlap(slot, other) for other in self.offered.get(slot.start.date(), ()))

    def busy(self, zone: tzinfo) -> list[tuple[Slot, str]]:
        """The times that are taken, and by what. Whole-day items take none."""
        ranges = [(task.due, task.end, task.title) for task in self.tasks if task.status.lower() in _PENDING]
        ranges += [(event.start, event.end, event.title) for event in self.events]
        return [(Slot(*span(start, end, zone)), title) for start, end, title in ranges if isinstance(start, datetime)]

    def conflict(self, wanted: Slot, zone: tzinfo) -> str | None:
        return next((title for taken, title in self.busy(zone) if overlap(wanted, taken)), None)

    def duplicate(self, action: Action, now: datetime, zone: tzinfo) -> KnownTask | None:
        recent = (
            task for task in self.tasks if task.created_at and now - instant(task.created_at, zone) <= _DUPLICATE_WINDOW
        )
        return next((task for task in recent if _alike(action, task) and not _other_money(action, task)), None)


def overlap(one: Slot, other: Slot) -> bool:
    return one.start < other.end and other.start < one.end


@lru_cache(maxsize=1024)
def _compared(text: str) -> tuple[str, ...]:
    return tuple(words(text)[:_COMPARED_WORDS])


def _alike(action: Action, task: KnownTask) -> bool:
    if _compared(action.title) and _compared(action.title) == _compared(task.title):
        return True
    ours, theirs = _compared(action.description), _compared(task.description)
    if not ours or not theirs:
        return False
    if ours == theirs:
        return True
    # One word apart can be another task: "the Q3 report" is not "the Q4 report".
    if _other_subject(action.description, task.description):
        return False
    return SequenceMatcher(None, ours, theirs, autojunk=False).ratio() >= _VERY_SIMILAR


def _other_subject(one: str, other: str) -> bool:
    ours, theirs = key_words(one), key_words(other)
    return bool(ours - theirs and theirs - ours) and len(ours & theirs) < 3 * len(ours ^ theirs)


def _other_money(action: Action, task: KnownTask) -> bool:
    ours, theirs = f"{action.title}\n{action.description}", f"{task.title}\n{task.description}"
    numbers = invoice_numbers(f"{ours}\ninvoice {action.number}" if action.number else ours)
    amounts = {action.amount} if action.amount is not None else {money.amount for money in find_money(ours)}
    pairs: list[tuple[set[object], set[object]]] = [
        (set(numbers), set(invoice_numbers(theirs))),
        (set(amounts), {money.amount for money in find_money(theirs)}),
    ]
    return any(mine and other and not mine & other for mine, other in pairs)
