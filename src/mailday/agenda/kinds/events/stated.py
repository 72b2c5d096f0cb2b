"""Meetings, trips and appointments that a message states in words."""

from datetime import datetime

from mailday.agenda.identity import Claim
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.events.bookings import moved_by
from mailday.agenda.kinds.events.meetings import Meetings, events_under
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.core.records import Event, When
from mailday.core.times import full_words, span
from mailday.mail.addresses import firm_or_address
from mailday.planner.extract import Found
from mailday.text.cues import key_words
from mailday.text.facts import Mention

_LONGEST_DAYS = 4  # "next week" is no event's time
_SAME_NAME = 0.5


def place_stated(ledger: Ledger, meetings: Meetings, mail: ThreadedMail, found: Found) -> None:
    """It repeats or moves an event that is known, or else opens one."""
    assert found.intent
    intent, quote = found.intent, found.action.description
    date = intent.dates[0]
    if not intent.booked and meetings.restate(found, date):
        return
    start, end = _time_of(ledger, date)
    is_vague = end and not intent.booked and (ledger.day(end) - ledger.day(start)).days >= _LONGEST_DAYS
    if span(start, end, ledger.zone)[1] <= mail.at or is_vague:
        return
    claim = Claim(mail.key, found.anchor, quote, str(start), whole=True)
    same_day = (one for one in events_under(ledger, mail, [ledger.day(start)]) if one.record.status != "cancelled")
    if intent.booked and (moved := moved_by(ledger, mail, intent)):
        ledger.join(mail, moved, claim)
        note = f"moved from {full_words(moved.record.start)}"
        ledger.change(mail, moved, f"moved to {full_words(start)}", quote, start=start, end=end, note=note)
        moved.set(location=intent.place or moved.record.location, link=intent.link or moved.record.link)
        if any(map(str.isdigit, moved.record.title)) and any(map(str.isdigit, found.action.title)):
            moved.set(title=found.action.title)  # another flight or train
    elif known := next((one for one in same_day if _is_same(one, mail, found, start)), None):
        ledger.join(mail, known, claim)
        is_news = isinstance(start, datetime) and start != known.record.start and found.who.email == known.who.email
        if is_news and not known.uid and (mail.own.cue("move") or not isinstance(known.record.start, datetime)):
            ledger.change(mail, known, f"now at {full_words(start)}", quote, start=start, end=end)
        else:
            ledger.change(mail, known, "mentioned again", quote)
    elif ledger.may_open(mail, start):
        event = Event("", found.action.title, start, end, source="mail", note=mail.source)
        tracked = TrackedEvent(event, who=found.who, people=(found.who.email,), quote=quote)
        if intent.booked:
            tracked.booked_with = firm_or_address(mail.message.sender.email)
            note = "" if isinstance(start, datetime) or end else "its time could not be read; "
            tracked.set(location=intent.place, reference=intent.reference, link=intent.link, note=note + mail.source)
        ledger.open(mail, tracked, claim, "stated").set(status="confirmed")


def _time_of(ledger: Ledger, date: Mention) -> tuple[When, When | None]:
    if date.exact:
        return date.start, span(date.start, date.end, ledger.zone)[1]
    first, last = ledger.day(date.start), ledger.day(date.end or date.start)
    return first, last if last > first else None


def _is_same(known: TrackedEvent, mail: ThreadedMail, found: Found, start: When) -> bool:
    """On one day: by its hour and its person, or by its name."""
    assert found.intent
    old = known.record
    if found.intent.booked and known.opened_by == mail.key:
        return start == old.start  # two legs of one day
    are_timed = isinstance(start, datetime) and isinstance(old.start, datetime)
    is_theirs = found.who.email in (known.who.email, *known.people)
    ours, theirs = key_words(f"{found.intent.matter} {mail.reading.topic}"), key_words(f"{old.title} {known.topic}")
    shared = len(ours & theirs) / max(1, min(len(ours), len(theirs)))
    if are_timed and start == old.start:
        # The user's own note of a booking may have any name.
        is_noted = found.intent.booked and not known.people and found.intent.dates[0].end in (None, old.end)
        return is_theirs or shared > 0 or is_noted
    return shared >= _SAME_NAME and (not are_timed or (is_theirs and mail.own.cue("move") is not None))
