"""A model's opinion of a message, and how far it counts."""

from msgspec import Struct

from mailday.core.records import Category
from mailday.text.facts import Intent
from mailday.triage.asks import Ask
from mailday.triage.own_verdict import Case
from mailday.triage.verdict import Signal, Verdict

_SURE = 0.75


class Opinion(Struct, frozen=True, omit_defaults=True):
    """Checked, and stored: add fields with defaults, and never rename or remove one."""

    category: Category
    needs_reply: bool
    priority: int
    reason: str
    intents: tuple[Intent, ...] = ()


def is_open_to_opinion(case: Case, own: Verdict) -> bool:
    """A bill, an invitation and an automatic answer are facts; spam and forgeries get no second hearing."""
    reading, message = case.reading, case.mail.message
    settled = reading.billing or reading.entries or message.failed_dmarc or own.category == "spam"
    return not settled and message.origin in ("person", "list", "bulk", "robot")


def is_unsure(case: Case, own: Verdict) -> bool:
    """A person wrote to the user, and no clear ask, meeting or outage was found."""
    to_user = case.mail.message.origin == "person" and case.me.place(case.reading) == "to"
    clear = any(ask.intent.confidence >= _SURE for ask in case.asks)
    return to_user and not clear and own.category in ("other", "internal", "marketing", "followup")


def with_opinion(case: Case, own: Verdict, opinion: Opinion) -> tuple[Verdict, list[Ask]]:
    """It takes the place of Mailday's own judgement, below the rules. It adds asks, and can bury none."""
    found = case.asks
    new = [one for one in opinion.intents if not any(_overlap(one.sentence, ask.intent.sentence) for ask in found)]
    asks = found + [Ask(intent, case.mail.message.author, "user") for intent in new]
    buries = bool(found) and opinion.category in ("marketing", "spam", "notification")
    if buries:
        return own, asks
    needs_reply = case.from_person and (opinion.needs_reply or (own.needs_reply and bool(found)))
    signal = Signal("the model's judgement", opinion.priority - own.priority, opinion.reason)
    return Verdict(
        opinion.category, needs_reply, opinion.priority, f"Model: {opinion.reason}", (*own.signals, signal)
    ), asks


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one
