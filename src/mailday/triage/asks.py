"""Which of a message's asks fall to the user."""

from msgspec import Struct

from mailday.language.cues import cue_names
from mailday.language.facts import Intent
from mailday.reading.reading import Passage, Reading
from mailday.records import Contact
from mailday.triage.identity import Audience, Me

OWED = ("bill", "reminder", "failed")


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


def is_bill(reading: Reading) -> bool:
    return reading.billing is not None and reading.billing.kind in OWED


def asks_of(reading: Reading, me: Me) -> list[Ask]:
    message = reading.message
    if reading.entries and any(entry.method not in ("", "PUBLISH") for entry in reading.entries):
        return []  # the text beside an invitation describes the meeting
    if message.origin == "robot":
        return _robot_asks(reading)
    asks = [Ask(intent, message.author, me.audience(reading, intent)) for intent in _requests(reading, reading.own)]
    if not any(ask.intent.firm for ask in asks):
        asks += _forwarded_asks(reading, me)
    return [ask for ask in asks if _concerns_user(ask)]


def _requests(reading: Reading, passage: Passage) -> list[Intent]:
    requests = passage.of_kind("ask", "question", "delegate", "proposal")
    if reading.billing:
        # "Please pay by Friday" is the bill itself.
        return [intent for intent in requests if intent.firm and "pay" not in cue_names(intent.sentence)]
    return requests


def _concerns_user(ask: Ask) -> bool:
    if ask.audience == "crowd":
        return ask.intent.firm and ask.intent.kind in ("ask", "proposal") and bool(ask.intent.dates)
    return ask.audience != "other"


def _forwarded_asks(reading: Reading, me: Me) -> list[Ask]:
    """Mail passed to the user alone without a word hands over its ask. With a note, the note says what is wanted."""
    forward = reading.message.forward
    if not (forward and reading.forwarded) or not me.is_alone(reading) or forward.sender in me:
        return []
    if is_mass_mail(reading.forwarded) or len(reading.message.text.split()) > 3:
        return []
    return [Ask(intent, forward.sender, "group") for intent in _requests(reading, reading.forwarded) if intent.firm]


def _robot_asks(reading: Reading) -> list[Ask]:
    """A robot's imperatives are boilerplate, unless something waits on the user or has a deadline."""
    if reading.billing or is_mass_mail(reading.own):
        return []
    dated = [intent for intent in reading.own.of_kind("ask") if intent.firm and intent.dates]
    if waiting := reading.own.cue("awaits_you", "subject awaits_you"):
        deadlines = tuple(date for date in waiting.dates if date.role == "deadline")
        dated = dated or [Intent("ask", waiting.sentence, f"Act on “{reading.topic}”", reading.topic, 0.8, deadlines)]
    return [Ask(intent, reading.message.author, "crowd") for intent in dated[:1]]
