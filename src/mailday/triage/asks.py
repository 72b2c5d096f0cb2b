"""Which of a message's asks fall to the user."""

from msgspec import Struct

from mailday.core.phrasing import shorten
from mailday.core.records import Contact
from mailday.reader.reading import Passage, Reading
from mailday.text.cues import Cue, cue_names, words
from mailday.text.facts import Billing, Intent
from mailday.text.names import first_name
from mailday.triage.identity import Audience, Me

OWED = ("bill", "reminder", "failed")

_SERVICE_MAILBOXES = frozenset(
    {
        "account",
        "accounts",
        "auth",
        "hello",
        "id",
        "info",
        "login",
        "orders",
        "security",
        "service",
        "shipping",
        "verify",
    }
)
_DEBTS = frozenset({"invoice", "bill", "payment", "balance", "amount", "rent", "fee", "fees", "premium", "total"})
_TITLE_LENGTH = 70


class Ask(Struct, frozen=True):
    intent: Intent
    asker: Contact
    audience: Audience

    @property
    def wants_reply(self) -> bool:
        return self.intent.firm and self.intent.wants_reply and self.audience != "crowd"


def is_mass_mail(passage: Passage) -> bool:
    """By its words alone: for forwards, and for senders that set no headers."""
    return passage.count("promotion") + passage.count("subject promotion") + passage.count("mailing") >= 3


def is_notice(reading: Reading) -> bool:
    """A code, an alert or news of an order, from an address that is nobody's own."""
    from_service = reading.message.sender.email.partition("@")[0] in _SERVICE_MAILBOXES
    return from_service and reading.own.cue("subject transactional", "subject security") is not None


def is_bill(reading: Reading) -> bool:
    return reading.billing is not None and reading.billing.kind in OWED


def live_fault(reading: Reading, *names: str) -> Cue | None:
    """The sentence in which a person reports that something is broken now."""
    passage = reading.main
    if reading.message.origin != "person" or is_mass_mail(passage) or passage.count("sales") >= 2:
        return None
    if passage.cue("outage_over", "subject outage_over") or reading.own.cue("outage_over"):
        return None
    return passage.cue(*names)


def asks_of(reading: Reading, me: Me) -> list[Ask]:
    message = reading.message
    if reading.entries and any(entry.method not in ("", "PUBLISH") for entry in reading.entries):
        return []  # the text beside an invitation describes the meeting
    if message.origin == "robot" or (is_notice(reading) and not message.references):
        return _robot_asks(reading)
    asks = [Ask(intent, message.author, me.audience(reading, intent)) for intent in _requests(reading, reading.own)]
    if not any(ask.intent.firm for ask in asks):
        asks += _forwarded_asks(reading, me) + _unspoken_asks(reading, me)
    return [ask for ask in asks if _concerns_user(ask)]


def _requests(reading: Reading, passage: Passage) -> list[Intent]:
    requests = passage.of_kind("ask", "question", "delegate", "proposal")
    if not requests:
        return []
    # "Please take it off your calendar" is the cancellation itself.
    cancellations = {cue.sentence for cue in passage.said("cancel") if not cue.sentence.endswith("?")}
    requests = [
        intent
        for intent in requests
        if (intent.dates and intent.kind == "proposal") or intent.sentence not in cancellations
    ]
    if reading.billing:
        return [intent for intent in requests if intent.firm and not _is_the_bill(intent, reading.billing)]
    return requests


def _is_the_bill(intent: Intent, billing: Billing) -> bool:
    """ "Please pay by Friday" and "Invoice 8 is due on Friday" ask for nothing but the money."""
    is_stated = intent.sentence == billing.sentence or not _DEBTS.isdisjoint(words(intent.matter))
    return "pay" in cue_names(intent.sentence) or (
        is_stated and not intent.wants_reply and "due" in words(intent.sentence)
    )


def _concerns_user(ask: Ask) -> bool:
    if ask.audience == "crowd":
        intent = ask.intent
        has_deadline = intent.kind == "ask" and any(date.role == "deadline" for date in intent.dates)
        return intent.firm and (has_deadline or (intent.kind == "proposal" and bool(intent.dates)))
    return ask.audience != "other"


def _forwarded_asks(reading: Reading, me: Me) -> list[Ask]:
    """Mail passed to the user alone without a word hands over its ask. With a note, the note says what is wanted."""
    forward = reading.message.forward
    if not (forward and reading.forwarded) or not me.is_alone(reading) or forward.sender in me:
        return []
    if is_mass_mail(reading.forwarded) or len(reading.message.text.split()) > 3:
        return []
    return [Ask(intent, forward.sender, "group") for intent in _requests(reading, reading.forwarded) if intent.firm]


def _unspoken_asks(reading: Reading, me: Me) -> list[Ask]:
    """Statements that ask all the same: something waits for approval, or a customer reports a fault."""
    author = reading.message.author
    if reading.forwarded or reading.billing or not me.is_alone(reading):
        return []
    intents = _awaited_approval(reading)
    if not intents and not me.is_colleague(author) and (fault := live_fault(reading, "outage", "fault")):
        title = shorten(f"Look into {first_name(author)}'s report: {fault.sentence.rstrip('.!')}", _TITLE_LENGTH)
        intents = [Intent("ask", fault.sentence, title, reading.topic, 0.6)]
    return [Ask(intent, author, "user") for intent in intents]


def _awaited_approval(reading: Reading) -> list[Intent]:
    if not (waiting := reading.own.cue("awaits_you", "subject awaits_you")):
        return []
    deadlines = tuple(date for date in waiting.dates if date.role == "deadline")
    title = f"Act on “{shorten(reading.topic or waiting.sentence, _TITLE_LENGTH)}”"
    return [Intent("ask", waiting.sentence, title, reading.topic, 0.8, deadlines, wants_reply=False)]


def _robot_asks(reading: Reading) -> list[Ask]:
    """A robot's imperatives are boilerplate, unless something waits on the user or has a deadline."""
    if reading.billing or is_mass_mail(reading.own) or not reading.recipients:
        return []
    dated = [intent for intent in reading.own.of_kind("ask") if intent.firm and intent.dates]
    dated = dated or _awaited_approval(reading)
    return [Ask(intent, reading.message.author, "crowd") for intent in dated[:1]]
