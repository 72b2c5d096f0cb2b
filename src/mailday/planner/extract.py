"""The actions of one message."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from mailday.calendars.entries import Entry
from mailday.core.codec import short_id
from mailday.core.phrasing import series, shorten
from mailday.core.records import Action, ActionType, Contact, DateMention, Priority
from mailday.core.times import full_words
from mailday.planner.priority import priority_of
from mailday.reader.intents.quoting import quoted
from mailday.reader.reading import Mail, Reading, anchor_of
from mailday.text.cues import cue_names
from mailday.text.facts import Billing, Intent
from mailday.text.names import first_name
from mailday.triage.asks import OWED, Ask, is_bill
from mailday.triage.identity import Me
from mailday.triage.judge import NOISE, Assessment

Role = Literal["ask", "reply", "promise", "proposal", "invitation", "bill", "info"]

_MOST_TASKS = 4
_LARGEST_MEETING = 25
_BODY_LENGTH = 1000
_TITLE_LENGTH = 70
# Under the planner's line of 0.5: a mere suggestion gets no date in the plan.
_TENTATIVE = 0.4
_TYPES: dict[str, ActionType] = {"ask": "task", "promise": "task", "delegate": "delegate", "proposal": "schedule"}


class Found(Struct, frozen=True):
    """An action, with what the agenda needs to follow it."""

    action: Action
    role: Role
    anchor: int
    who: Contact
    intent: Intent | None = None
    to_group: bool = False
    billing: Billing | None = None


def _action(reading: Reading, anchor: int, kind: ActionType, title: str, quote: str, **rest: Any) -> Action:
    rest = {"body": quote, "contacts": (reading.message.author,)} | rest
    return Action(
        short_id("a", anchor), kind, title, quote, email_id=reading.message.id, received_at=reading.at, **rest
    )


def received_actions(mail: Mail, assessment: Assessment) -> list[Found]:
    reading, verdict = mail.reading, assessment.verdict
    if verdict.category in NOISE:
        return [_info(reading)]
    found = []
    if reading.billing and is_bill(reading):
        found += [_invoice(reading, billing) for billing in reading.billing.each if billing.kind in OWED]
    if entry := reading.invitation:
        found.append(_invitation(reading, entry))
    asks = [ask for ask in assessment.asks if ask.intent.firm] or assessment.asks[:1]
    work = [ask for ask in asks if ask.intent.kind in ("ask", "delegate")][:_MOST_TASKS]
    meetings = [ask for ask in asks if ask.intent.kind == "proposal"][:1]
    urgent = verdict.category == "urgent_customer"
    found += [_from_intent(reading, ask.intent, ask.asker, ask.audience == "group", urgent) for ask in meetings + work]
    if not meetings and not reading.entries and (fixed := _fixed_time(mail)):
        found.append(fixed)
    if asks and not work and not meetings:
        found.append(reply_to(reading, asks[0], urgent))
    elif reading.billing and not is_bill(reading) and found:
        found.append(_info(reading, reading.billing))
    return found or [_info(reading, reading.billing, readable=True)]


def sent_actions(mail: Mail, me: Me) -> list[Found]:
    """What the user took on: promises, and a time that they proposed."""
    reading = mail.reading
    other = next(iter(me.others(reading.recipients)), Contact())
    intents = [intent for intent in reading.own.of_kind("promise", "proposal") if intent.firm and not reading.entries]
    found = [_from_intent(reading, _retitled(intent, reading, other), other) for intent in intents[:_MOST_TASKS]]
    return found or [_info(reading)]


def _retitled(intent: Intent, reading: Reading, other: Contact) -> Intent:
    """A proposal is titled for its reader, so the user's own is a meeting with the user."""
    author, name = first_name(reading.message.author), first_name(other)
    if intent.kind != "proposal" or not (author and name):
        return intent
    return replace(intent, title=intent.title.replace(f"with {author}", f"with {name}", 1))


def _priority(reading: Reading, sentence: str, urgent: bool) -> Priority:
    if (stated := priority_of(sentence)) != "medium":
        return stated
    if urgent or reading.own.cue("high_priority", "subject high_priority"):
        return "high"
    return "low" if reading.own.cue("low_priority") else "medium"


def _from_intent(reading: Reading, intent: Intent, who: Contact, to_group: bool = False, urgent: bool = False) -> Found:
    anchor = anchor_of(reading, intent.sentence)
    action = _action(
        reading,
        anchor,
        _TYPES[intent.kind],
        intent.title,
        intent.sentence,
        dates=tuple(date.public() for date in intent.dates),
        contacts=(intent.delegate_to or who,),
        priority=_priority(reading, intent.sentence, urgent) if intent.firm else "low",
        confidence=round(max(intent.confidence, 0.5) if intent.firm else min(intent.confidence, _TENTATIVE), 2),
    )
    role: Role = "promise" if intent.kind == "promise" else "proposal" if intent.kind == "proposal" else "ask"
    return Found(action, role, anchor, who, intent, to_group)


def reply_to(reading: Reading, ask: Ask | None, urgent: bool) -> Found:
    """The task of answering a message that asks for nothing else."""
    who = ask.asker if ask else reading.message.author
    intent = ask.intent if ask else None
    quote = intent.sentence if intent else shorten(reading.message.text, 200)
    is_own = intent is not None and intent in reading.own.intents
    text = (reading.message if is_own else reading.message.forward or reading.message).text
    if intent and (asked := quoted(quote, text, reading.topic)):
        title = f"Reply to {first_name(who)}: {asked}"
    else:
        about = reading.topic or shorten(quote, _TITLE_LENGTH)
        title = shorten(f"Reply to {first_name(who)}" + (f" about “{about}" if about else ""), _TITLE_LENGTH)
        title += "”" * bool(about)
    anchor = anchor_of(reading, "reply", reading.topic)
    firm = intent is None or intent.firm
    action = _action(
        reading,
        anchor,
        "task",
        title,
        quote,
        dates=tuple(date.public() for date in intent.dates if date.role == "deadline") if intent else (),
        contacts=(who,),
        priority=_priority(reading, quote, urgent) if firm else "low",
        confidence=0.8 if firm else _TENTATIVE,
    )
    return Found(action, "reply", anchor, who, intent, ask is not None and ask.audience == "group")


def _money(billing: Billing | None) -> dict[str, Any]:
    return {name: getattr(billing, name) for name in ("payee", "number", "amount", "currency")} if billing else {}


def _invoice(reading: Reading, billing: Billing) -> Found:
    anchor = anchor_of(reading, "bill", billing.key or reading.topic)
    title = f"Pay {billing.payee}" + (f" invoice {billing.number}" if billing.number else "")
    title += f" invoices {series(list(billing.covers))}" if billing.covers else ""
    # The planner infers a due date from the body, and terms read from an attachment are not in the mail's text.
    terms = "" if billing.terms_days is None else f"Terms: net {billing.terms_days}.\n"
    text = (reading.message.forward or reading.message).text
    action = _action(
        reading,
        anchor,
        "invoice",
        title,
        billing.sentence,
        body=terms + text[:_BODY_LENGTH],
        dates=(billing.due.public(),) if billing.due else (),
        contacts=(reading.original_sender,),
        priority="high",
        confidence=0.9 if billing.amount is not None else 0.7,
        **_money(billing),
    )
    return Found(action, "bill", anchor, reading.original_sender, billing=billing)


def _invitation(reading: Reading, entry: Entry) -> Found:
    anchor = anchor_of(reading, "invitation", entry.uid)
    who = entry.details.organizer or reading.message.author
    start, title = entry.start, entry.details.title or reading.topic
    dates = (DateMention(full_words(start), start, entry.end, isinstance(start, datetime)),) if start else ()
    quote = reading.message.subject or title
    return Found(
        _action(reading, anchor, "schedule", title, quote, dates=dates, contacts=(who,)), "invitation", anchor, who
    )


def _fixed_time(mail: Mail) -> Found | None:
    """A time that is stated, not asked: "This is to confirm our meeting on Tuesday at 9"."""
    reading = mail.reading
    cue = reading.own.cue("confirm")
    if not cue or mail.message.origin != "person" or not any(date.exact for date in cue.dates):
        return None
    if len(reading.recipients) not in range(1, _LARGEST_MEETING):
        return None  # a public notice
    author = mail.message.author
    about = reading.topic if "meeting" in cue_names(reading.topic) else f"Meeting about {reading.topic}"
    title = f"{shorten(about if reading.topic else 'Meeting', _TITLE_LENGTH)}, with {first_name(author)}"
    intent = Intent("proposal", cue.sentence, title, reading.topic, 0.7, cue.dates, wants_reply=False)
    return _from_intent(reading, intent, author)


def _info(reading: Reading, billing: Billing | None = None, *, readable: bool = False) -> Found:
    """Nothing to do. Only a `readable` message shows its text to the planner, whose first rule may still take it."""
    anchor = anchor_of(reading, "info", reading.topic)
    text = (reading.message.forward or reading.message).text
    action = _action(
        reading,
        anchor,
        "info",
        shorten(f"Note: {reading.topic or text}".removesuffix(": "), _TITLE_LENGTH),
        billing.sentence if billing else shorten(text, 160),
        body=text[:_BODY_LENGTH] if readable else "",
        dates=(billing.due.public(),) if billing and billing.due else (),
        priority="low",
        confidence=0.9,
        **_money(billing),
    )
    return Found(action, "info", anchor, reading.message.author)
