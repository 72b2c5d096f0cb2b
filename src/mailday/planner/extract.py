"""The actions of one message."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from mailday.calendars.entries import Entry
from mailday.core.codec import short_id
from mailday.core.phrasing import series, shorten
from mailday.core.records import Action, ActionType, Contact, DateMention, Priority
from mailday.core.times import full_words
from mailday.planner.priority import priority_of
from mailday.reader import titles
from mailday.reader.acts.letter import is_reply
from mailday.reader.reading import Mail, Reading, anchor_of
from mailday.text.dates import find_mentions
from mailday.text.facts import MEANT, Billing, Context, Intent
from mailday.text.locale import guess_language
from mailday.text.names import first_name
from mailday.triage.asks import OWED, Ask, is_bill
from mailday.triage.identity import SMALL_GROUP, Me
from mailday.triage.judge import NOISE, Assessment

Role = Literal["ask", "reply", "promise", "proposal", "event", "invitation", "bill", "info"]

_MOST_TASKS = 5
_PERSONAL = 0.6
_BODY_LENGTH = 1000
_TITLE_LENGTH = 70
_TYPES: dict[str, ActionType] = {"delegate": "delegate", "proposal": "schedule", "event": "schedule"}
_ROLES: dict[str, Role] = {"question": "reply", "promise": "promise", "proposal": "proposal", "event": "event"}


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
    if (entry := reading.invitation) and not assessment.muted:
        found.append(_invitation(reading, entry))
    work = [ask for ask in assessment.asks if ask.intent.kind != "proposal"][:_MOST_TASKS]
    meetings = [ask for ask in assessment.asks if ask.intent.kind == "proposal"][:1]
    urgent = verdict.category == "urgent_customer"
    found += [_from_intent(reading, ask.intent, ask.asker, ask.audience == "group", urgent) for ask in meetings + work]
    events = _not_proposed(assessment.events, [ask.intent for ask in meetings])
    found += [_from_intent(reading, event, reading.message.author) for event in events]
    if reading.billing and not is_bill(reading) and found:
        found.append(_info(reading, reading.billing))
    return found or [_info(reading, reading.billing, readable=not assessment.muted)]


def sent_actions(mail: Mail, me: Me) -> list[Found]:
    """What the user took on: promises, a time that they proposed, and meetings that they state."""
    reading = mail.reading
    other = next(iter(me.others(reading.recipients)), Contact())
    if reading.recipients and not other.email and (note := _note_to_self(reading)):
        return [_from_intent(reading, note, other)]
    own = [one for one in reading.own.intents if one.to_writer >= MEANT and not reading.entries]
    taken = [one for one in own if one.kind in ("promise", "proposal")][:_MOST_TASKS]
    events = [] if reading.own.cue("cancel", "decline") else [one for one in own if one.kind == "event"]
    intents = [replace(one, confidence=one.to_writer) for one in taken + _not_proposed(events, taken)]
    return [_from_intent(reading, intent, other) for intent in intents] or [_info(reading)]


def _note_to_self(reading: Reading) -> Intent | None:
    """A few words that the user mailed to nobody else are a task as they stand. A file or a forward is only kept."""
    message = reading.message
    said = [text for text in (reading.topic, " ".join(message.text.split())) if text and "://" not in text]
    if not said or len(message.text) > _BODY_LENGTH or message.attachments or message.forward or is_reply(message):
        return None
    if message.origin != "person" or not (reading.topic or reading.own.intents or reading.own.doubts):
        return None
    dates = [date for one in reading.own.candidates for date in one.dates]
    context = Context(reading.at, reading.at.tzinfo or UTC, language=guess_language(said[0]))
    dates = dates or [one for one in find_mentions(said[0], context) if one.role in ("plain", "deadline")]
    title = titles.fitted(said[0], "".join(said[1:]))
    return Intent("promise", said[0], title, said[0], 1, tuple(dates[:1]))


def _not_proposed(events: Sequence[Intent], others: list[Intent]) -> list[Intent]:
    """A time that still waits for an answer is handled as a proposal."""
    proposed = {str(date.start)[:10] for one in others if one.kind == "proposal" for date in one.dates}
    return [event for event in events if str(event.dates[0].start)[:10] not in proposed][:_MOST_TASKS]


def _priority(reading: Reading, sentence: str, urgent: bool) -> Priority:
    if (stated := priority_of(sentence)) != "medium":
        return stated
    if urgent or reading.own.cue("high_priority", "subject high_priority"):
        return "high"
    return "low" if reading.own.cue("low_priority") else "medium"


def _from_intent(reading: Reading, intent: Intent, who: Contact, to_group: bool = False, urgent: bool = False) -> Found:
    role, title = _ROLES.get(intent.kind, "ask"), intent.title
    anchor = anchor_of(reading, intent.sentence, *([role] if role == "event" else []))
    if role in ("proposal", "event") and not intent.booked:
        is_small = len(reading.recipients) <= SMALL_GROUP and reading.own.chance_of("person", "chat") > _PERSONAL
        title = titles.fitted(titles.with_person(title, first_name(who) * is_small, intent.language), intent.topic)
    action = _action(
        reading,
        anchor,
        _TYPES.get(intent.kind, "task"),
        title,
        intent.sentence,
        dates=tuple(date.public() for date in intent.dates),
        contacts=(intent.delegate_to or who,),
        priority=_priority(reading, intent.sentence, urgent),
        confidence=max(intent.confidence, 0.5),  # under that, the planner would ignore what triage has accepted
    )
    return Found(action, role, anchor, who, intent, to_group)


def reply_to(reading: Reading, ask: Ask | None, urgent: bool) -> Found:
    """The task of answering a message that makes no other: a proposal, or one that a rule says needs a reply."""
    who = ask.asker if ask else reading.message.author
    intent = ask.intent if ask else None
    quote = intent.sentence if intent else shorten(reading.message.text, 200)
    if intent and intent.kind == "proposal" and len(intent.dates) == 1 and intent.dates[0].exact:
        title = titles.duty("tell", first_name(who), intent.dates[0].text, intent.language, intent.matter)
    elif intent:
        frame = "time" if intent.kind == "proposal" else "tell"
        title = titles.duty(frame, first_name(who), intent.matter, intent.language, intent.topic)
    else:
        title = titles.duty("tell", first_name(who), reading.topic.strip("?! "), "en")
    anchor = anchor_of(reading, "reply", reading.topic)
    priority = _priority(reading, quote, urgent)
    action = _action(reading, anchor, "task", title, quote, contacts=(who,), priority=priority, confidence=0.8)
    return Found(action, "reply", anchor, who, intent, ask is not None and ask.audience == "group")


def _money(billing: Billing | None) -> dict[str, Any]:
    return {name: getattr(billing, name) for name in ("payee", "number", "amount", "currency")} if billing else {}


def _invoice(reading: Reading, billing: Billing) -> Found:
    anchor = anchor_of(reading, "bill", billing.key or reading.topic)
    title = f"Pay {billing.payee}" + (f" invoice {billing.number}" if billing.number else "")
    title += f" invoices {series(list(billing.covers))}" if billing.covers else ""
    # The planner infers a due date from the body, and terms read from an attachment are not in the mail's text.
    days = billing.terms_days
    terms = "" if days is None else f"Terms: net {days}.\n" if days else "Terms: due on receipt.\n"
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
