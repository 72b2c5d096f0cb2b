"""Which of a message's asks fall to the user."""

import re

from msgspec import Struct
from msgspec.structs import replace

from mailday.core.records import Contact
from mailday.reader import titles
from mailday.reader.notices import AWAITED
from mailday.reader.reading import Passage, Reading
from mailday.text.cues import cue_names, key_words, words
from mailday.text.facts import LIKELY, MEANT, Billing, Intent, surest
from mailday.text.locale import guess_language
from mailday.text.money import find_money
from mailday.text.names import first_name
from mailday.text.sentences import split_sentences
from mailday.triage.identity import Audience, Me
from mailday.triage.notices import work_in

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
_ASKS_OUTRIGHT = re.compile(r"(?i)\?|\b(?:please|pls|let me know|bitte|merci de|por favor|graag)\b")
_DEBTS = frozenset({"invoice", "bill", "payment", "balance", "amount", "rent", "fee", "fees", "premium", "total"})
_REQUESTS = ("ask", "question", "delegate", "proposal")
_MASS_MAIL = 0.8
_ALARM = _SURE = 0.5
_ALARM_BESIDE_A_FAULT = 0.11
_FAINT_WISH = 0.35
_OPENING, _LONGEST_PITCH = 200, 2000
_BESIDE_A_BILL = 0.8
# These go wrong more often than a mail's one ask, so the reader must be surer of them.
_MORE_FOR_ANOTHER = 0.22
_MORE_FOR_A_CROWD = 0.22
_MORE_FOR_NO_DEED = 0.32  # of a tool
_MORE_FOR_A_FAINT_WISH = 0.25
_MORE_FOR_A_FORWARD = 0.4
_MORE_FOR_AN_EVENT = 0.05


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
    is_transactional = passage.is_by_a_tool or passage.chance_of("broadcast") >= _MASS_MAIL
    return (phrases >= 3 and not is_transactional) or passage.chance_of("news", "promo") >= _MASS_MAIL


def is_notice(reading: Reading) -> bool:
    """A code, an alert or news of an order, from an address that is nobody's own."""
    from_service = reading.message.sender.email.partition("@")[0] in _SERVICE_MAILBOXES
    return from_service and reading.own.cue("subject transactional", "subject security") is not None


def is_bill(reading: Reading) -> bool:
    return reading.billing is not None and reading.billing.kind in OWED


def live_outage(reading: Reading) -> str:
    """The sentence in which a person reports that something is broken now, and badly. Empty if there is none."""
    passage = max(reading.own, reading.main, key=lambda one: one.chance_of("alarm"))
    if reading.message.origin != "person":
        return ""
    if (plain := passage.cue("outage")) and not is_mass_mail(passage):
        return plain.sentence
    if passage.chance_of("alarm") < (_ALARM_BESIDE_A_FAULT if passage.cue("fault") else _ALARM):
        return ""
    report = surest(passage.candidates)
    return report.sentence if report else reading.message.subject or reading.message.text[:_OPENING]


def asks_of(reading: Reading, me: Me, least: float = LIKELY) -> list[Ask]:
    """`least` is how sure the reader must be."""
    message = reading.message
    if reading.entries and any(entry.method not in ("", "PUBLISH") for entry in reading.entries):
        return []  # the text beside an invitation describes the meeting
    is_unawaited = reading.own.is_by_a_tool and not any(one.to_writer >= MEANT for one in reading.own.intents)
    is_automatic = (
        message.origin in ("robot", "bulk") or is_unawaited or (is_notice(reading) and not message.references)
    )
    if is_automatic and not message.through_form:
        return _robot_asks(reading, least)
    if me.overhears(message) or reading.own.cue("recall"):
        return []
    requests = [one for one in _requests(reading, reading.own, least) if _is_wished(one, reading, least)]
    asks = [Ask(intent, message.author, me.audience(reading, intent)) for intent in requests]
    asks = [ask for ask in asks if ask.audience != "crowd" or _binds_a_crowd(ask, reading, me, least)]
    return (
        asks
        or _forwarded_asks(reading, me, least + _MORE_FOR_A_FORWARD)
        or _awaited_approval(reading)
        or _reported_fault(reading, me)
        or _enquiry(reading)
        or _sellers_question(reading)
    )


def _is_wished(intent: Intent, reading: Reading, least: float) -> bool:
    """The reader must be surer of what has no day, and its writer would not chase."""
    if intent.kind == "question" and len(reading.message.text) <= _OPENING:
        return True  # a short mail is written for its question
    return intent.to_writer >= _FAINT_WISH or bool(intent.dates) or intent.confidence >= least + _MORE_FOR_A_FAINT_WISH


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
    own = reading.own
    # A confirmation's small print speaks of cancelling too.
    is_off = own.cue("subject booking_cancelled", "subject cancel", "recall") or (
        own.chance_that("cancelled") >= _SURE if any(one.booked for one in own.intents) else own.cue("cancel")
    )
    if reading.entries or me.overhears(reading.message) or is_off:
        return []
    events = (one for one in own.candidates if one.kind == "event" and not one.cancelled)
    return [one for one in events if one.confidence >= least + _MORE_FOR_AN_EVENT]


def best_doubt(reading: Reading, me: Me) -> Intent | None:
    """What comes nearest to concerning the user."""
    if me.overhears(reading.message):
        return None
    found = (one for one in reading.own.candidates if one.kind != "promise")
    return surest(found)


def _requests(reading: Reading, passage: Passage, least: float) -> list[Intent]:
    requests = [one for one in passage.candidates if one.kind in _REQUESTS and one.confidence >= least]
    best = surest(requests)
    requests = [one for one in requests if one is best or one.confidence >= least + _MORE_FOR_ANOTHER]
    # "Please take it off your calendar" is the cancellation itself.
    cancellations = {cue.sentence for cue in passage.said("cancel") if not cue.sentence.endswith("?")}
    requests = [
        intent
        for intent in requests
        if (intent.dates and intent.kind == "proposal") or intent.sentence not in cancellations
    ]
    # "Let me look into it and get back to you" is the writer's job.
    held = passage.said("holding") if passage.chance_that("holding") and not passage.cue("chase") else []
    put_off = {cue.sentence for cue in held if not _ASKS_OUTRIGHT.search(cue.sentence)}
    requests = [one for one in requests if one.kind != "ask" or one.sentence not in put_off]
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
    return intent.pays or "pay" in cue_names(intent.sentence) or (is_stated and intent.kind != "question")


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
    if not (fault := live_outage(reading)):
        return []
    title = titles.fitted(f"Look into {first_name(author)}'s report: {reading.topic or fault.rstrip('.!')}")
    return [Ask(Intent("ask", fault, title, reading.topic, 0.6), author, "user")]


def _enquiry(reading: Reading) -> list[Ask]:
    """Whoever fills in the user's contact form waits for an answer."""
    message = reading.message
    if not message.through_form or not (sentences := split_sentences(message.text[:_OPENING])):
        return []
    best = surest(reading.own.candidates)
    title = titles.duty(
        "tell", first_name(message.author), best.matter if best else "", best.language if best else "en"
    )
    return [
        Ask(
            Intent("question", best.sentence if best else sentences[0], title, reading.topic, 0.6),
            message.author,
            "user",
        )
    ]


def _sellers_question(reading: Reading) -> list[Ask]:
    """The reader finds nothing in a pitch, and cannot know that the user has answered this seller."""
    message = reading.message
    if not message.references or reading.own.chance_of("pitch") < _SURE:
        return []
    questions = [one for one in split_sentences(message.text[:_LONGEST_PITCH]) if one.endswith("?")]
    title = titles.duty("tell", first_name(message.author), reading.topic, "en")
    return [Ask(Intent("question", one, title, reading.topic, 0.6), message.author, "user") for one in questions[-1:]]


def _robot_asks(reading: Reading, least: float) -> list[Ask]:
    if is_mass_mail(reading.own):
        return []
    requests, sure = _requests(reading, reading.own, least), least + _MORE_FOR_NO_DEED
    work = work_in(reading, [one for one in requests if one.verb not in ("", "tell") or one.confidence >= sure])
    return [Ask(intent, reading.message.author, "crowd") for intent in work] or _awaited_approval(reading)


def _awaited_approval(reading: Reading) -> list[Ask]:
    """A notice that something waits for the user is a plain statement, which the network often passes over."""
    waiting, author = reading.own.cue(*AWAITED), reading.message.author
    if not waiting or len(reading.message.to) != 1 or reading.forwarded or reading.billing:
        return []
    kept = (replace(date, role="deadline") for cue in reading.own.said("kept_until") for date in cue.dates[-1:])
    deadlines = tuple(date for date in waiting.dates if date.role == "deadline") or tuple(kept)[:1]
    best = surest(one for one in reading.own.candidates if one.kind != "event")
    matter = best.matter if best and best.matter and best.sentence == waiting.sentence else reading.topic
    deed = AWAITED[waiting.name]
    title = titles.duty(
        deed, first_name(author), matter, guess_language(reading.message.text[:_OPENING]), reading.topic
    )
    return [
        Ask(
            Intent("ask", waiting.sentence, title, matter, 0.8, deadlines, wants_reply=False, verb=deed), author, "user"
        )
    ]
