"""Which of the things that a tool's notice says are work for the user. Nobody is there to read an answer."""

from msgspec.structs import replace

from mailday.core.times import DAY
from mailday.reader import titles
from mailday.reader.reading import Reading
from mailday.text.facts import Intent, Mention, surest
from mailday.text.names import first_name

_NO_ADVERTISEMENT = 0.6


def work_in(reading: Reading, requests: list[Intent]) -> list[Intent]:
    """`requests` are those of which the reader is sure enough."""
    own = reading.own
    if reading.message.origin == "bulk" and own.chance_of("robot", "broadcast") < _NO_ADVERTISEMENT:
        return []
    if choice := _coming_charge(reading):
        return [choice]
    work = [] if reading.billing else [one for one in requests if one.kind != "proposal"]
    # Beside what waits, a notice tells how to go about it. More work has the same deed, or a day of its own.
    if best := surest(work):
        work = [one for one in work if one is best or one.verb == best.verb != "" or one.dates not in ((), best.dates)]
    if any(one.booked for one in own.intents):  # what to bring or to quote is part of the booking
        work = [one for one in work if one.dates]
    stuck = (
        (Mention("", reading.at.date(), role="deadline"),)
        if own.cue("subject pay") or any(one.pays for one in work)
        else ()
    )
    return [replace(one, kind="ask", wants_reply=False, dates=one.dates or stuck) for one in work]


def _coming_charge(reading: Reading) -> Intent | None:
    """A trial or a contract that is about to be charged for is the user's to decide, by the day before."""
    own, billing = reading.own, reading.billing
    trial = own.cue("trial_ends", "subject trial_ends")
    asked = surest(one for one in own.candidates if one.kind == "ask")
    is_charged = billing is not None and billing.kind == "autopay"
    is_choice = asked in own.intents and asked is not None and asked.verb == "cancel"
    if not ((trial and (is_charged or (asked and not billing))) or (is_choice and is_charged)):
        return None
    days = [*([billing.due] if billing and billing.due else []), *(trial.dates if trial else ())]
    day = next(iter([*days, *(asked.dates if asked else ())]), None)
    due = (Mention(day.text, max(day.start - DAY, reading.at.date(), key=str), role="deadline"),) if day else ()
    intent = asked or Intent("ask", trial.sentence if trial else "", "", "", 1)
    title = titles.duty("cancel", first_name(reading.message.author), intent.matter or reading.topic, intent.language)
    return replace(intent, title=title, confidence=max(intent.confidence, 0.6), dates=due, wants_reply=False)
