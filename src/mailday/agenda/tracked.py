"""Records with their history: what the fold makes, and what every view reads."""

from collections.abc import Iterator
from datetime import datetime, tzinfo
from itertools import chain
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from mailday.core.codec import short_id
from mailday.core.records import Action, Bill, Category, Contact, Event, Record, Suggestion, Task
from mailday.core.times import instant
from mailday.text.facts import Billing

R = TypeVar("R", Task, Bill, Event, Suggestion)

Kind = Literal["task", "bill", "event", "suggestion"]
Role = Literal["ask", "reply", "rsvp", "promise", "preparation", "followup", "invoice", "own", "other"]

PENDING = ("open", "doing")
_KINDS: dict[type, Kind] = {Task: "task", Bill: "bill", Event: "event", Suggestion: "suggestion"}


class Change(Struct, frozen=True):
    """One step in a record's life, and the words that caused it."""

    at: datetime
    what: str
    quote: str = ""
    email_id: str | None = None
    sender: str = ""


class Tracked(Struct, Generic[R], omit_defaults=True):
    record: R
    anchors: list[int]  # the first gives its id; the others are ids under which it was, or might have been, known
    role: Role = "other"
    thread: int = 0
    who: Contact = Contact()
    people: tuple[str, ...] = ()  # addresses of all who may answer or attend
    topic: str = ""
    quote: str = ""
    matter: str = ""  # what it is about; of an RSVP, the occurrence that it is for
    to_group: bool = False
    uid: str = ""  # the iCalendar UID of an event or an RSVP; of a preparation, its event's id
    wants_work: bool = False  # a follow-up that a mere promise does not answer
    invoice: Billing | None = None  # the notice behind a bill, or the invoice that the user sent
    heard: datetime | None = None  # its last mail
    ends: datetime | None = None  # it has no point after this: its meeting is over
    expires: datetime | None = None
    pinned: frozenset[str] = frozenset()  # fields that the user set
    touched: bool = False  # the user has worked on it, so it never expires
    messages: list[int] = field(default_factory=list)
    trail: list[Change] = field(default_factory=list)
    action: Action | None = None  # of a suggested reply, whose slots are chosen when it is read
    in_reply_to: tuple[str, ...] = ()

    @property
    def kind(self) -> Kind:
        return kind_of(self.record)

    @property
    def ids(self) -> list[str]:
        return [short_id(self.kind[0], anchor) for anchor in self.anchors]

    def set(self, **values: Any) -> None:
        """Change the fields that the user has not set."""
        self.record = replace(self.record, **{name: value for name, value in values.items() if name not in self.pinned})


def kind_of(record: Record) -> Kind:
    return _KINDS[type(record)]


def is_pending(tracked: Tracked[Task], now: datetime) -> bool:
    """Unfinished, and neither expired nor past its meeting."""
    ends, expires = tracked.ends, tracked.expires
    return tracked.record.status in PENDING and not ((ends and ends <= now) or (expires and expires <= now))


def task_as_of(tracked: Tracked[Task], now: datetime) -> Task:
    """The task once time has done its work."""
    task = tracked.record
    return replace(task, status="expired") if task.status in PENDING and not is_pending(tracked, now) else task


def is_snoozed(record: Task | Bill, now: datetime, zone: tzinfo) -> bool:
    return record.snoozed_until is not None and instant(record.snoozed_until, zone) > now


class MailNote(Struct, frozen=True):
    """A recent message, and what came of it."""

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
    seen: bool = False


class Agenda(Struct):
    tasks: list[Tracked[Task]] = field(default_factory=list)
    bills: list[Tracked[Bill]] = field(default_factory=list)
    events: list[Tracked[Event]] = field(default_factory=list)
    suggestions: list[Tracked[Suggestion]] = field(default_factory=list)
    recent: list[MailNote] = field(default_factory=list)

    def everything(self) -> Iterator[Tracked[Any]]:
        return chain[Tracked[Any]](self.tasks, self.bills, self.events, self.suggestions)

    def tasks_as_of(self, now: datetime) -> list[Task]:
        return [task_as_of(tracked, now) for tracked in self.tasks]
