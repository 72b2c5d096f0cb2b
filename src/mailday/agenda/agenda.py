"""The records as views read them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from datetime import datetime, timedelta
from typing import Any, ClassVar

from mailday.agenda.kinds import KINDS
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.tracked import Tracked
from mailday.agenda.versions import BEFORE_ALL
from mailday.agenda.worksheet import S, State
from mailday.core.records import Category, Task
from mailday.core.settings import Settings
from mailday.core.times import instant

_RECENT = timedelta(days=7)


class MailNote(State):
    """A received message, and what came of it."""

    kind: ClassVar[str] = "note"

    key: int
    id: str
    at: datetime
    sender: str
    subject: str
    category: Category
    priority: int
    reason: str
    answers: str = ""  # the title of the follow-up that it closed
    acted: bool = False  # it made or changed a record
    doubt: float = 0  # the chance that it concerns the user after all, by the words in `quote`
    quote: str = ""
    address: str = ""  # the sender's
    mine: str = ""
    needs_reply: bool = False

    def at_hand(self, settings: Settings) -> tuple[float, float]:
        return BEFORE_ALL, self.at.timestamp() + _RECENT.total_seconds()


class Agenda:
    def __init__(self, states: Iterable[State], settings: Settings, now: datetime) -> None:
        """`states` come in the order in which they were opened."""
        self.settings, self.now = settings, now
        self._stored: dict[str, list[Any]] = defaultdict(list)
        self._read: dict[str, list[Any]] = {}
        for state in states:
            self._stored[state.kind].append(state)

    def of(self, kind: type[S]) -> list[S]:
        """All that share this kind's ids: for tasks, the follow-ups too. Do not change them."""
        if kind.kind not in self._read:
            stored = self._stored[kind.kind]
            self._read[kind.kind] = kind.as_read(stored, self) if issubclass(kind, Tracked) else stored
        return self._read[kind.kind]

    def narrowed(self, keeps: Callable[[Tracked[Any] | MailNote], bool]) -> "Agenda":
        """The same, with only some of its records and notes."""
        narrow = copy(self)
        kinds: list[type[Any]] = [*KINDS, MailNote]
        shown = {kind.kind: list(filter(keeps, self.of(kind))) for kind in kinds}
        narrow._read = self._read | shown
        return narrow

    def everything(self) -> Iterator[Tracked[Any]]:
        return (tracked for kind in KINDS for tracked in self.of(kind) if type(tracked) is kind)

    @property
    def tasks(self) -> list[TrackedTask]:
        return self.of(TrackedTask)

    @property
    def bills(self) -> list[TrackedBill]:
        return self.of(TrackedBill)

    @property
    def events(self) -> list[TrackedEvent]:
        return self.of(TrackedEvent)

    @property
    def suggestions(self) -> list[TrackedSuggestion]:
        return self.of(TrackedSuggestion)

    @property
    def recent(self) -> list[MailNote]:
        since = instant(self.now.date() - _RECENT, self.settings.tz)
        return [note for note in self.of(MailNote) if note.at >= since]

    def tasks_as_of(self, now: datetime) -> list[Task]:
        return [tracked.as_of(now) for tracked in self.tasks]
