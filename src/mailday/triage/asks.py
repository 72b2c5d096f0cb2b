"""Which of a message's asks fall to the user."""

from msgspec import Struct
from msgspec.structs import replace

from mailday.core.records import Contact
from mailday.reader import titles
from mailday.reader.reading import Passage, Reading
from mailday.text.cues import Cue, cue_names, key_words, words
from mailday.text.facts import LIKELY, Billing, Intent
from mailday.text.money import find_money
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
_REQUESTS = ("ask", "question", "delegate", "proposal")
_MASS_MAIL = 0.8
_BESIDE_A_BILL = 0.8
# These go wrong more often than a mail's one ask, so the reader must be surer of them.
_MORE_FOR_ANOTHER = 0.22
_MORE_FOR_A_CROWD = 0.22
_MORE_FOR_A_FORWARD = 0.4
_MORE_FOR_AN_EVENT = 0.1


class Ask(Struct, frozen=True):
    intent: Intent
    asker: Contact
    audience: Audience

    @property
    def wants_reply(self) -> bool:
        return self.intent.wants_reply and (self.audience != "crowd" or self.intent.kind in ("question", "proposal"))


def is_mass_mail(passage: Passage) -> bool:
    """By its words alone: for forwards, and for senders that set no headers."""
    phrases = passage.count("promotion") + passage.count("subject promotion") + passage.count("mailing")
    return phrases >= 3 or passage.chance_of("news", "promo") >= _MASS_MAIL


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


def asks_of(reading: Reading, me: Me, least: float = LIKELY) -> list[Ask]:
    """`least` is how sure the reader must be."""
    message = reading.message
    if reading.entries and any(entry.method not in ("", "PUBLISH") for entry in reading.entries):
        return []  # the text beside an invitation describes the meeting
    if message.origin == "robot" or (is_notice(reading) and not message.references):
        return _robot_asks(reading, least)
    if me.overhears(message):
        return []
    requests = _requests(reading, reading.own, least)
    asks = [Ask(intent, message.author, me.audience(reading, intent)) for intent in requests]
    asks = [ask for ask in asks if ask.audience != "crowd" or _binds_a_crowd(ask, reading, me, least)]
    return (
        asks
        or _forwarded_asks(reading, me, least + _MORE_FOR_A_FORWARD)
        or _awaited_approval(reading)
        or _reported_fault(reading, me)
    )


def _binds_a_crowd(ask: Ask, reading: Reading, me: Me, least: float) -> bool:
    """An outsider's circular may set a deadline, but its invitations are advertisements."""
    intent = ask.intent
    if (
        me.place(reading) == "neither"
        and not me.is_colleague(ask.asker)
        and not (intent.kind == "ask" and intent.dates)
    ):
        return False
    return intent.confidence >= least + _MORE_FOR_A_CROWD and not intent.to_anyone


def events_of(reading: Reading, me: Me, least: float = LIKELY) -> list[Intent]:
    """The meetings and appointments that it states in words, and that the user is to attend."""
    if reading.entries or me.overhears(reading.message) or reading.own.cue("cancel", "subject cancel"):
        return []
    return [
        one for one in reading.own.candidates if one.kind == "event" and one.confidence >= least + _MORE_FOR_AN_EVENT
    ]


def best_doubt(reading: Reading, me: Me) -> Intent | None:
    """What comes nearest to concerning the user."""
    if me.overhears(reading.message):
        return None
    found = (one for one in reading.own.candidates if one.kind != "promise")
    return max(found, key=lambda one: one.confidence, default=None)


def _requests(reading: Reading, passage: Passage, least: float) -> list[Intent]:
    requests = [one for one in passage.candidates if one.kind in _REQUESTS and one.confidence >= least]
    best = max(requests, key=lambda one: one.confidence, default=None)
    requests = [one for one in requests if one is best or one.confidence >= least + _MORE_FOR_ANOTHER]
    # "Please take it off your calendar" is the cancellation itself.
    cancellations = {cue.sentence for cue in passage.said("cancel") if not cue.sentence.endswith("?")}
    requests = [
        intent
        for intent in requests
        if (intent.dates and intent.kind == "proposal") or intent.sentence not in cancellations
    ]
    if reading.billing and reading.billing.others:
        return []  # the rows of a statement read as a list of jobs
    if reading.billing:
        return [
            intent
            for intent in requests
            if intent.confidence >= _BESIDE_A_BILL and not _is_the_bill(intent, reading.billing)
        ]
    return requests


def _is_the_bill(intent: Intent, billing: Billing) -> bool:
    """ "Please pay by Friday" and "Invoice 8 is due on Friday" ask for nothing but the money."""
    is_stated = (
        intent.sentence == billing.sentence
        or not _DEBTS.isdisjoint(key_words(intent.matter))
        or bool(find_money(intent.sentence))
    )
    return intent.verb == "pay" or "pay" in cue_names(intent.sentence) or (is_stated and intent.kind != "question")


def _forwarded_asks(reading: Reading, me: Me, least: float) -> list[Ask]:
    """Mail passed to the user alone without a word hands over its ask. With a note, the note says what is wanted."""
    forward = reading.message.forward
    if not (forward and reading.forwarded) or not me.is_alone(reading) or forward.sender in me:
        return []
    if is_mass_mail(reading.forwarded) or "fyi" in words(reading.message.text):
        return []
    return [Ask(intent, forward.sender, "group") for intent in _requests(reading, reading.forwarded, least)]


def _reported_fault(reading: Reading, me: Me) -> list[Ask]:
    """A customer who says that something is broken asks all the same."""
    author = reading.message.author
    if reading.forwarded or reading.billing or not me.is_alone(reading) or me.is_colleague(author):
        return []
    if not (fault := live_fault(reading, "outage", "fault")):
        return []
    title = titles.fitted(f"Look into {first_name(author)}'s report: {reading.topic or fault.sentence.rstrip('.!')}")
    return [Ask(Intent("ask", fault.sentence, title, reading.topic, 0.6), author, "user")]


def _robot_asks(reading: Reading, least: float) -> list[Ask]:
    """Nobody is there to read an answer."""
    if reading.billing or is_mass_mail(reading.own):
        return []
    work = [
        replace(one, kind="ask", wants_reply=False)
        for one in _requests(reading, reading.own, least + _MORE_FOR_A_CROWD)
        if one.kind in ("ask", "delegate")
    ]
    return [Ask(intent, reading.message.author, "crowd") for intent in work] or _awaited_approval(reading)


def _awaited_approval(reading: Reading) -> list[Ask]:
    """A notice that something waits for the user is a plain statement, which the network often passes over."""
    waiting, author = reading.own.cue("awaits_you", "subject awaits_you"), reading.message.author
    if not waiting or len(reading.recipients) != 1 or reading.forwarded or reading.billing:
        return []
    deadlines = tuple(date for date in waiting.dates if date.role == "deadline")
    matter = next((one.matter for one in reading.own.doubts if one.matter), reading.topic)
    title = titles.duty("other", first_name(author), matter, "en", reading.topic)
    return [Ask(Intent("ask", waiting.sentence, title, matter, 0.8, deadlines, wants_reply=False), author, "user")]
