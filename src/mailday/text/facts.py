"""What the language layer finds in a text."""

from collections.abc import Iterable
from datetime import date, datetime, tzinfo
from decimal import Decimal
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mailday.core.records import Contact, DateMention, When


class Context(Struct, frozen=True):
    """How to read the dates of one text."""

    now: datetime  # when it was written, in the writer's zone
    zone: tzinfo  # the reader's: instants come out in it
    day_first: bool = False  # 03/04 is 3 April
    language: str = "en"


class Mention(Struct, frozen=True, omit_defaults=True):
    """A date with its place and part in the sentence."""

    text: str
    start: When
    end: When | None = None
    exact: bool = False
    at: int = 0  # offset in the text
    role: Literal["deadline", "plain", "past", "passing"] = "plain"
    has_day: bool = True  # false for a bare clock time, which is put on the day of writing

    def public(self) -> DateMention:
        return DateMention(self.text, self.start, self.end, self.exact)


IntentKind = Literal["ask", "question", "delegate", "proposal", "promise", "event"]
# How sure the reader must be that an intent concerns the recipient; or its writer; or to keep it at all.
LIKELY, MEANT, FAINT = 0.33, 0.45, 0.12


class Intent(Struct, frozen=True, omit_defaults=True):
    """An ask, question, proposal, promise or stated event. A model's opinions store it: add fields with defaults."""

    kind: IntentKind
    sentence: str  # as written, white space folded
    title: str  # a short imperative for whoever must act ("Send Dana the Q3 forecast"), or a meeting's name
    matter: str  # what it is about, as a noun phrase: "the Q3 forecast"
    confidence: float  # that the recipient should be reminded of it
    dates: tuple[Mention, ...] = ()  # a meeting's times, else the deadline; never a past date
    addressees: tuple[str, ...] = ()  # the recipients that the sentence or the greeting speaks to
    to_anyone: bool = False  # "can someone...", "does anybody..."
    delegate_to: Contact | None = None
    wants_reply: bool = True  # false for "please read the handbook" or "sign the form on the fridge"
    verb: str = ""  # of the deed, in lower case: "send"
    to_writer: float = 0  # how sure it is that the writer should be reminded: to chase it, keep it or attend it
    lapses: bool = False  # it is tied to a moment
    language: str = "en"
    topic: str = ""  # the subject, if a title needs it beside the matter
    until: date | None = None  # the last day on which it makes sense, if the mail names one
    pays: bool = False  # the deed is a payment
    bills: bool = False  # of money that the recipient owes the writer
    link: str = ""  # where a tool wants it done, or where a booking is managed
    booked: bool = False  # an event that a booking system confirms. The next three are of such events
    place: str = ""
    reference: str = ""
    cancelled: bool = False


class Voided(Struct, frozen=True):
    """An invoice that its sender has withdrawn."""

    number: str
    sentence: str


def surest(intents: Iterable[Intent]) -> Intent | None:
    return max(intents, key=lambda one: one.confidence, default=None)


class Billing(Struct, frozen=True, omit_defaults=True):
    """What a message says about money between its sender and its reader."""

    # `bill`: the reader must pay. `reminder`: the same, chased. `failed`: a charge did not go through.
    # `receipt`: the reader has paid. `remittance`: the reader has been paid.
    kind: Literal["bill", "reminder", "failed", "autopay", "receipt", "refund", "remittance"]
    sentence: str
    payee: str
    number: str | None = None
    amount: Decimal | None = None
    currency: str | None = None
    due: Mention | None = None  # as stated; for autopay, the day of the charge
    terms_days: int | None = None  # "net 30" is 30, "on receipt" 0
    accounts: tuple[str, ...] = ()  # bank details to pay to, without spaces
    unread: str = ""  # why an attached invoice could not be read
    others: tuple["Billing", ...] = ()  # the message's further invoices
    covers: tuple[str, ...] = ()  # the invoices that share this one sum; it then has no number
    known_as: str | None = None  # the first number in the message, if its only bill has another or none

    @property
    def each(self) -> tuple["Billing", ...]:
        return (replace(self, others=()), *self.others)

    @property
    def key(self) -> str:
        """What tells its anchor from others of the message."""
        return (self.number or "") if self.known_as is None else self.known_as
