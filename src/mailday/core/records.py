"""The frozen types that Mailday hands out. Their fields are the keys of its JSON."""

from abc import ABCMeta
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

if TYPE_CHECKING:
    When = date | datetime
else:
    # msgspec cannot decode a union of two string-like types, so at run time this is one type with a hook.
    When = ABCMeta("When", (), {"__doc__": "A whole day (date) or an instant (aware datetime)."})
    When.register(date)

Category = Literal[
    "urgent_customer", "meeting", "followup", "internal", "billing", "notification", "marketing", "spam", "other"
]
ActionType = Literal["invoice", "schedule", "task", "delegate", "info"]
Priority = Literal["high", "medium", "low"]
TaskStatus = Literal["open", "doing", "done", "dropped", "expired"]
BillStatus = Literal["open", "autopay", "paid", "dismissed"]
EventStatus = Literal["confirmed", "tentative", "cancelled"]
EventSource = Literal["calendar", "invitation", "mail", "user", "task", "bill"]
ItemKind = Literal["event", "bill", "task", "followup"]

URGENT = 80  # the triage priority from which mail cannot wait
IMPORTANT, LOW = 70, 39  # at least, and at most


class Contact(Struct, frozen=True):
    """A person. `email` is in lower case; either field may be empty."""

    name: str = ""
    email: str = ""


class DateMention(Struct, frozen=True):
    """A date in a text. `end` is None for a point or one day, and the last day for a span of days."""

    text: str
    start: When | None
    end: When | None
    exact: bool


class Skipped(Struct, frozen=True):
    """An input that could not be read, and why."""

    name: str
    why: str


class Triage(Struct, frozen=True):
    id: str
    category: Category
    needs_reply: bool
    priority: int
    reason: str


class Action(Struct, frozen=True):
    """Something that a message asks for. The last four fields belong to invoices, receipts and autopay notices."""

    id: str
    type: ActionType
    title: str = ""
    description: str = ""
    body: str = ""
    dates: tuple[DateMention, ...] = ()
    contacts: tuple[Contact, ...] = ()
    priority: Priority = "medium"
    confidence: float = 1.0
    email_id: str | None = None
    received_at: datetime | None = None
    payee: str | None = None
    number: str | None = None
    amount: Decimal | None = None
    currency: str | None = None


class Slot(Struct, frozen=True):
    start: datetime
    end: datetime


class ToolCall(Struct, frozen=True):
    name: str
    args: dict[str, Any]


class Recommendation(Struct, frozen=True):
    action_id: str
    recommendation: str
    confidence: float
    reason: str
    tool_call: ToolCall | None


class Task(Struct, frozen=True):
    """Something to do or, with `wait_for`, something to wait for."""

    id: str
    title: str
    status: TaskStatus = "open"
    due: When | None = None
    reply_by: date | None = None
    priority: Priority = "medium"
    wait_for: str | None = None
    email_id: str | None = None
    snoozed_until: When | None = None
    note: str = ""
    warning: str = ""  # why it may be a fraud
    link: str = ""  # from the mail, so untrusted
    minutes: int | None = None  # as the user set them
    pinned_to: When | None = None  # when the user means to do it
    repeat: str = ""  # an RRULE


class Bill(Struct, frozen=True):
    id: str
    payee: str
    due: When
    number: str | None = None
    amount: Decimal | None = None
    currency: str | None = None
    status: BillStatus = "open"
    email_id: str | None = None
    due_inferred: bool = False
    snoozed_until: When | None = None
    warning: str = ""
    note: str = ""
    pinned_to: When | None = None
    repeat: str = ""


class Event(Struct, frozen=True):
    """`end` is None for one whole day, and the last day for a span of days."""

    id: str
    title: str
    start: When
    end: When | None = None
    status: EventStatus = "confirmed"
    source: EventSource = "calendar"
    email_id: str | None = None
    location: str = ""
    busy: bool = True
    note: str = ""
    reference: str = ""  # of a booking
    link: str = ""  # from the mail, so untrusted
    attended: bool = False  # it has left the plan, and still takes its time


class Suggestion(Struct, frozen=True):
    """A reply or a notice that waits for the user. Mailday never sends it."""

    id: str
    kind: Literal["compose_reply", "notify_user"]
    title: str
    body: str
    status: Literal["waiting", "approved", "dismissed", "obsolete"] = "waiting"
    to: tuple[Contact, ...] = ()
    subject: str = ""
    slots: tuple[Slot, ...] = ()
    task_id: str | None = None
    email_id: str | None = None


Record = Task | Bill | Event | Suggestion


class PlanItem(Struct, frozen=True):
    kind: ItemKind
    title: str
    when: When | None
    detail: str
    overdue: bool
    id: str
    email_id: str | None


class DailyPlan(Struct, frozen=True):
    date: date
    summary: str
    items: tuple[PlanItem, ...]


class WeekPlan(Struct, frozen=True):
    """Seven days from `date`. Each item is on the day on which it falls due; what is overdue is on the first."""

    date: date
    summary: str
    days: tuple[DailyPlan, ...]


class FocusSignal(Struct, frozen=True):
    name: str
    points: int


class FocusItem(Struct, frozen=True):
    """Its `reason` is the names of its signals, and its place comes from the sum of their points."""

    id: str
    title: str
    reason: str
    signals: tuple[FocusSignal, ...]


class Block(Struct, frozen=True):
    """Time for one record or, with no `id`, for several short replies. `ids` has all that it is for."""

    id: str | None
    title: str
    start: datetime
    end: datetime
    ids: tuple[str, ...]
    note: str


class Unfitted(Struct, frozen=True):
    id: str
    title: str
    reason: str
    day: date | None  # the next that has room


class Focus(Struct, frozen=True):
    date: date
    first: tuple[FocusItem, ...]
    blocks: tuple[Block, ...]
    does_not_fit: tuple[Unfitted, ...]


class ImportReport(Struct, frozen=True):
    messages: int
    known: int  # copies of mail that was already stored
    events: int
    me: tuple[str, ...]
    skipped: tuple[Skipped, ...]
