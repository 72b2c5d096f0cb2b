"""A record with its history: what the fold makes and every view reads. Each kind in `kinds/` adds its own fields."""

from collections.abc import Hashable, Iterator, Mapping
from datetime import datetime
from typing import Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.worksheet import S, State, Worksheet
from mailday.core.codec import convert, decode, encode, short_id
from mailday.core.records import Contact, Record, When
from mailday.core.settings import Settings

R = TypeVar("R", bound=Record)
T = TypeVar("T", bound="Tracked[Any]")

PENDING = ("open", "doing")
CLOSED = ("done", "paid", "dropped", "dismissed")
# Mail can still deliver or withdraw work that was started, and cancel a meeting that was confirmed.
ONGOING = (*PENDING, "confirmed")
# The fields by which later mail knows a record, as far as its kind has them. They are stored by these names.
TRAITS = ("who", "people", "topic", "role", "verb", "matter", "to_group", "wants_work", "ends")


class Change(Struct, frozen=True):
    """One step in a record's life, and the words that caused it."""

    at: datetime
    what: str
    quote: str = ""
    email_id: str | None = None
    sender: str = ""


class Stakes(Struct, frozen=True, omit_defaults=True):
    """What the mail that asks for a record says of its weight."""

    asker: Literal["", "known", "stranger", "tool", "circular"] = ""
    sure: float = 1  # that it is the user's
    is_chat: bool = False
    is_strangers_call: bool = False  # for money
    ruled: int | None = None  # its priority, if the user's own rules or corrections had a say
    chases: int = 0
    chased: datetime | None = None
    replied: bool = False  # by the user, since it was last asked


class Present(Protocol):
    """The records at the time of reading."""

    settings: Settings
    now: datetime

    def of(self, kind: type[S]) -> list[S]: ...


_History = tuple[tuple[int, ...], tuple[int, ...], tuple[Change, ...]]


class Tracked(State, Generic[R]):
    group: ClassVar[str]  # as commands and JSON call it. Decisions store `kind`, whose first letter starts its ids
    noun: ClassVar[str]
    record_type: ClassVar[type[Any]]
    statuses: ClassVar[Mapping[str, str]]  # what each of the user's verbs makes of it

    record: R
    anchor: int = 0  # it gives the id
    thread: int = 0
    who: Contact = Contact()
    people: tuple[str, ...] = ()  # addresses of all who may answer or attend
    topic: str = ""
    quote: str = ""
    mine: str = ""  # the user's address in its mail
    area: str = ""  # if the user gave it one
    stakes: Stakes = Stakes()
    repeats_from: When | None = None  # its own time in its series, which putting it off does not change
    opened_by: int = 0  # a message's key
    opened_at: datetime | None = None
    changed_by: int = 0  # the last message to change it
    changed_at: datetime | None = None  # by mail or by the user
    closed: Change | None = None  # the change that finished or dropped it
    heard: datetime | None = None  # the last mail that broke its silence
    decided: dict[str, int] = {}  # noqa: RUF012 - the fields that the user set, each with its decision's number
    pinned: tuple[str, ...] = ()  # those of them that mail may not change
    stands_in: bool = False  # it is a decision's snapshot: nothing makes this record any more
    # The history. A view has all of it; a step of the fold has only what that step has added.
    aliases: tuple[int, ...] = ()  # further anchors, under whose ids it is also known
    messages: tuple[int, ...] = ()
    trail: tuple[Change, ...] = ()

    @classmethod
    def fits(cls, record: Record) -> bool:
        return isinstance(record, cls.record_type)

    @classmethod
    def title_of(cls, record: R) -> str:
        return str(getattr(record, "title"))  # noqa: B009 - a kind without one overrides this

    @classmethod
    def name_of(cls, record: R) -> str:
        """What to call it in a sentence."""
        return cls.title_of(record)

    @classmethod
    def hear_decision(cls, sheet: Worksheet, decision: Decision, target: Target) -> None:
        """Called for each target that is no record."""

    @classmethod
    def as_read(cls, stored: list[Any], present: Present) -> list[Any]:
        """All of this kind, with whatever depends on the clock."""
        return stored

    @property
    def anchors(self) -> tuple[int, ...]:
        return (self.anchor, *self.aliases)

    @property
    def ids(self) -> list[str]:
        return [short_id(self.kind[0], anchor) for anchor in self.anchors]

    def keys(self, settings: Settings) -> Iterator[Hashable]:
        if self.thread:
            yield self.thread

    def set(self, **values: Any) -> None:
        """Change the fields that the user has not set."""
        self.record = replace(self.record, **{name: value for name, value in values.items() if name not in self.pinned})

    def tell(self, change: Change, message: int = 0) -> None:
        """Add to its history."""
        self.trail += (change,)
        self.opened_at, self.changed_at = self.opened_at or change.at, change.at
        is_closed = self.record.status in CLOSED
        self.closed = (self.closed or replace(change, quote="")) if is_closed else None
        if message and message != self.changed_by:
            self.messages += (message,)
            self.opened_by, self.changed_by = self.opened_by or message, message

    def after_mail(self, settings: Settings) -> None:
        """Called after each change that a message makes."""

    def target(self, values: Mapping[str, Any]) -> Target:
        """For a decision that gives it these values."""
        return Target(self.kind, self.anchors, to_builtins(values), to_builtins(self.record), self.messages)

    def traits(self) -> str:
        """As JSON."""
        return encode({name: value for name in TRAITS if (value := getattr(self, name, None))}).decode()

    def decide(self, decision: Decision, target: Target) -> None:
        """The later decision wins, also where a wrong clock has dated it earlier."""
        values = {name: value for name, value in target.values.items() if self.decided.get(name, 0) <= decision.number}
        self.area = values.pop("area", self.area)
        self.record = convert(to_builtins(self.record) | values, self.record_type)
        if getattr(self.record, "repeat", "") and ("repeat" in values or not self.repeats_from):
            self.repeats_from = getattr(self.record, "due", None)
        self.decided = self.decided | dict.fromkeys(values, decision.number)
        fixed = (name for name, value in values.items() if name != "status" or value not in ONGOING)
        self.pinned = tuple(sorted({*self.pinned, *fixed}))

    def take_over(self, stand_in: "Tracked[Any]") -> None:
        """The record has turned up after all. It keeps the id and the decisions of its stand-in."""
        kept = {name: getattr(stand_in.record, name) for name in ("id", *stand_in.decided)}
        self.record, self.anchor = replace(self.record, **kept), stand_in.anchor
        self.decided, self.pinned = stand_in.decided, stand_in.pinned
        self.area, self.repeats_from = stand_in.area, stand_in.repeats_from

    def take_history(self) -> bytes:
        history = encode((self.aliases, self.messages, self.trail))
        self.aliases = self.messages = self.trail = ()
        return history

    def finished(self, histories: list[bytes]) -> Self:
        aliases, messages, trail = zip(*decode(b"[%b]" % b",".join(histories), list[_History]), strict=True)
        self.aliases = tuple(dict.fromkeys(alias for some in aliases for alias in some if alias != self.anchor))
        self.messages = tuple(dict.fromkeys(key for some in messages for key in some))
        self.trail = tuple(change for some in trail for change in some)
        return self
