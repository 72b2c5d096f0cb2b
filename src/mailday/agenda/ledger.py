"""The records so far, while the fold walks through mail and decisions in date order."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import date, datetime, timedelta
from typing import Any

from msgspec import Struct

from mailday.agenda.index import Index, keys_of
from mailday.agenda.tracked import Agenda, Change, R, Tracked, is_pending
from mailday.core.phrasing import shorten
from mailday.core.records import Bill, Event, Suggestion, Task, When
from mailday.core.settings import Settings
from mailday.core.times import DAY, day_of, instant
from mailday.mail.message import Message
from mailday.reader.reading import Mail, Passage, Reading
from mailday.text.cues import key_words
from mailday.text.facts import Billing
from mailday.text.names import full_name
from mailday.triage.identity import Me

ARCHIVE_AGE = timedelta(days=14)
SAME_MATTER = 0.6  # of `likeness`
BARE_REPLY = 5  # words


class Turn(Struct, frozen=True):
    """One message's turn in the fold."""

    mail: Mail
    thread: int
    sent: bool
    opens: bool  # false for deleted mail, which still closes, moves and flags

    @property
    def first_import(self) -> datetime:
        return self.mail.first_import or self.at

    @property
    def archived(self) -> bool:
        """Already old at the first import."""
        return self.at < self.first_import - ARCHIVE_AGE

    @property
    def reading(self) -> Reading:
        return self.mail.reading

    @property
    def message(self) -> Message:
        return self.mail.reading.message

    @property
    def own(self) -> Passage:
        return self.mail.reading.own

    @property
    def at(self) -> datetime:
        return self.mail.reading.at

    @property
    def writer(self) -> str:
        return "you" if self.sent else full_name(self.message.author)

    @property
    def source(self) -> str:
        """How a plan names this message."""
        subject = f"“{shorten(self.reading.topic, 50)}”" if self.reading.topic else ""
        return ", ".join(filter(None, [f"from {self.writer}", subject]))

    @property
    def delivers(self) -> bool:
        attached = any(file.name and file.kind != "calendar" for file in self.message.attachments)
        return self.own.cue("deliver") is not None or (attached and not self.own.cue("holding"))

    @property
    def reply_chain(self) -> tuple[str, ...]:
        """The References of a reply to this message."""
        return (*self.message.references, self.message.id)

    def reaches(self, addresses: Iterable[str]) -> bool:
        return not {contact.email for contact in self.reading.recipients}.isdisjoint(addresses)


class Ledger:
    def __init__(self, settings: Settings, me: Me, now: datetime) -> None:
        self.settings = settings
        self.zone = settings.tz
        self.me = me
        self.now = now
        self.agenda = Agenda()
        self.by_anchor: dict[tuple[str, int], Tracked[Any]] = {}
        self.by_first_message: dict[tuple[str, int], list[Tracked[Any]]] = defaultdict(list)
        self.payees: Index[tuple[str, Billing]] = Index()  # each domain with what it has said of itself
        self._indexes: dict[type, Index[Tracked[Any]]] = defaultdict(Index)

    def resume(self, agenda: Agenda) -> None:
        """Go on from these records, with decisions alone."""
        self.agenda = agenda
        for tracked in agenda.everything():
            self._register(tracked)

    def _register(self, tracked: Tracked[Any]) -> None:
        self.by_anchor.update(((tracked.kind, anchor), tracked) for anchor in tracked.anchors)
        if tracked.messages:
            self.by_first_message[tracked.kind, tracked.messages[0]].append(tracked)

    def add(self, tracked: Tracked[R]) -> Tracked[R]:
        if (existing := self.by_anchor.get((tracked.kind, tracked.anchors[0]))) is not None:
            return existing
        shelves: dict[type, list[Any]] = {
            Task: self.agenda.tasks,
            Bill: self.agenda.bills,
            Event: self.agenda.events,
            Suggestion: self.agenda.suggestions,
        }
        shelves[type(tracked.record)].append(tracked)
        tracked.set(id=tracked.ids[0])
        self._register(tracked)
        self._indexes[type(tracked.record)].file(tracked, keys_of(tracked, self.zone))
        return tracked

    def refile(self, tracked: Tracked[R]) -> None:
        """After a change, so that the record is found by its new values."""
        if tracked in (index := self._indexes[type(tracked.record)]):
            index.file(tracked, keys_of(tracked, self.zone))

    def find(self, kind: type[R], keys: Iterable[Hashable]) -> list[Tracked[R]]:
        return self._indexes[kind].under_any(keys)

    def open(self, turn: Turn, tracked: Tracked[R], what: str) -> Tracked[R]:
        tracked.thread, tracked.topic = turn.thread, turn.reading.topic
        tracked.set(email_id=turn.message.id)
        tracked = self.add(tracked)
        self.change(turn, tracked, what, tracked.quote, heard=True)
        return tracked

    def join(self, turn: Turn, tracked: Tracked[R], anchor: int) -> None:
        """The record now stands for this part of a later message too."""
        if (tracked.kind, anchor) not in self.by_anchor:
            self.by_anchor[tracked.kind, anchor] = tracked
            tracked.anchors.append(anchor)
        self._indexes[type(tracked.record)].file(tracked, [turn.thread])

    def change(
        self, turn: Turn, tracked: Tracked[R], what: str, quote: str = "", *, heard: bool = False, **values: Any
    ) -> None:
        """Apply what a message says, and keep the reason. `heard` restarts the count of silent days."""
        tracked.set(**values)
        if values:
            self.refile(tracked)
        tracked.trail.append(Change(turn.at, what, shorten(quote, 300), turn.message.id, turn.writer))
        if turn.mail.key not in tracked.messages[-1:]:
            tracked.messages.append(turn.mail.key)
        if heard:
            tracked.heard = turn.at
        if isinstance(tracked.record, Task):
            tracked.expires = self._expiry(tracked)

    def _expiry(self, tracked: Tracked[Task]) -> datetime | None:
        task, settings = tracked.record, self.settings
        if tracked.role in ("own", "invoice") or tracked.touched or tracked.heard is None:
            return None
        heard = self.day(tracked.heard)
        dates = [self.day(when) for when in (task.due, task.reply_by) if when]
        if task.wait_for:
            days = settings.followup_expiry_days
        else:
            days = settings.overdue_expiry_days if dates else settings.undated_expiry_days
        return instant(max([heard, *dates]) + (days + 1) * DAY, self.zone)

    def day(self, when: When) -> date:
        return day_of(when, self.zone)

    def may_open(self, turn: Turn, when: When | None) -> bool:
        """An archive is history, not a to-do list: only what lay ahead at the first import counts."""
        return turn.opens and (
            not turn.archived or (when is not None and self.day(when) >= self.day(turn.first_import))
        )

    def in_thread(self, turn: Turn, kind: type[R]) -> list[Tracked[R]]:
        return self._indexes[kind].under(turn.thread)

    def pending(self, turn: Turn, *, waiting: bool = False) -> list[Tracked[Task]]:
        """The thread's unfinished tasks or, with `waiting`, its follow-ups."""
        return _unfinished(self.in_thread(turn, Task), turn.at, waiting)

    def pending_with(self, turn: Turn, address: str, *, waiting: bool = False) -> list[Tracked[Task]]:
        return _unfinished(self._indexes[Task].under(("person", address)), turn.at, waiting)


def _unfinished(tasks: list[Tracked[Task]], at: datetime, waiting: bool) -> list[Tracked[Task]]:
    return [
        tracked
        for tracked in tasks
        if bool(tracked.record.wait_for) == waiting and tracked.role != "preparation" and is_pending(tracked, at)
    ]


def likeness(tracked: Tracked[Task], text: str) -> float:
    """The share of the words for a task's object that the text also has."""
    subject = key_words(tracked.matter or tracked.record.title) - key_words(tracked.who.name)
    return len(subject & key_words(text)) / len(subject) if subject else 0.0


def spoken_of(tasks: list[Tracked[Task]], text: str) -> list[Tracked[Task]]:
    """Of a thread's tasks, those that a text names; all of them if it names none."""
    return [tracked for tracked in tasks if likeness(tracked, text) >= 1 / 3] or tasks
