"""What the user's corrections and dropped tasks teach about other mail."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from mailday.core.codec import digest
from mailday.core.records import Category
from mailday.reader.reading import Reading
from mailday.text.cues import key_words
from mailday.text.facts import LIKELY
from mailday.triage.asks import is_bill

_ABOUT_THE_SENDER = ("marketing", "spam", "notification", "urgent_customer")
_ALIKE = 0.5
_STEP, _MOST_STEPS = 0.06, 3


class Lesson(Struct, frozen=True, omit_defaults=True):
    """Stored in decisions: add fields with defaults, and never rename or remove one."""

    message: int
    sender: str
    topic: str
    was: Category
    bill: bool
    at: datetime
    category: Category | None = None
    priority: int | None = None
    needs_reply: bool | None = None
    dropped: bool = False
    wanted: bool = False  # the user made a record of it


def name_of(reading: Reading) -> int:
    message = reading.message
    return digest(message.author.email, int(message.date.timestamp()) if message.date else message.id, reading.topic)


def lesson_on(reading: Reading, was: Category, at: datetime) -> Lesson:
    return Lesson(name_of(reading), reading.message.author.email, reading.topic, was, is_bill(reading), at)


def _alike(topic: str, other: str) -> bool:
    """Numbers and dates aside, as in a weekly report."""
    ours, theirs = ({word for word in key_words(text) if word.isalpha()} for text in (topic, other))
    return bool(ours) and len(ours & theirs) >= _ALIKE * len(ours | theirs)


class Lessons:
    def __init__(self, lessons: Iterable[Lesson] = ()) -> None:
        """Oldest first."""
        self._by_sender: dict[str, list[Lesson]] = defaultdict(list)
        for lesson in lessons:
            self._by_sender[lesson.sender].append(lesson)

    def of_sender(self, reading: Reading) -> list[Lesson]:
        return self._by_sender.get(reading.message.author.email, [])

    def own(self, reading: Reading) -> list[Lesson]:
        """The corrections of this very message."""
        return [one for one in self.of_sender(reading) if not one.dropped and one.message == name_of(reading)]

    def carried(self, reading: Reading, category: Category) -> list[Lesson]:
        """The corrections of like mail. A person writes about many things, so theirs must also share a subject."""
        automatic = reading.message.origin not in ("person", "list")
        return [
            one
            for one in self._comparable(reading, category)
            if not one.dropped and (automatic or one.category in _ABOUT_THE_SENDER or _alike(one.topic, reading.topic))
        ]

    def drops(self, reading: Reading, category: Category) -> tuple[int, int]:
        """How many of this sender's tasks the user dropped before this mail came, and how many of them were like it."""
        earlier = {
            one.message: one for one in self._comparable(reading, category) if one.dropped and one.at < reading.at
        }
        return len(earlier), sum(_alike(one.topic, reading.topic) for one in earlier.values())

    def least_confidence(self, reading: Reading) -> float:
        """How sure the reader must be of this mail: less for each that the user made a record of, more for each drop.

        Only this sender's earlier mail counts, and double if its subject is alike.
        """
        earlier = {
            one.message: one for one in self.of_sender(reading) if one.at < reading.at and (one.dropped or one.wanted)
        }
        steps = sum((1 + _alike(one.topic, reading.topic)) * (1 if one.dropped else -1) for one in earlier.values())
        return LIKELY + _STEP * max(-_MOST_STEPS, min(steps, _MOST_STEPS)) * (not reading.message.failed_dmarc)

    def _comparable(self, reading: Reading, category: Category) -> list[Lesson]:
        """Correcting a sender's newsletter never buries its bill, and a forger inherits nothing."""
        if reading.message.failed_dmarc or not reading.message.author.email:
            return []
        return [
            one
            for one in self.of_sender(reading)
            if (one.was, one.bill) == (category, is_bill(reading)) and one.message != name_of(reading)
        ]
