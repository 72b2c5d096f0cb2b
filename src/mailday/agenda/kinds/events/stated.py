"""Meetings, trips and appointments that a message states in words."""

from datetime import datetime

from mailday.agenda.identity import Claim
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.events.meetings import Meetings, events_under
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.core.records import Event, When
from mailday.core.times import full_words, span
from mailday.planner.extract import Found
from mailday.text.cues import key_words
from mailday.text.facts import Mention

_LONGEST_DAYS = 4  # "next week" is no event's time
_SAME_NAME = 0.5


def place_stated(ledger: Ledger, meetings: Meetings, mail: ThreadedMail, found: Found) -> None:
    """It repeats or moves an event that is known, or else opens one."""
    assert found.intent
    date, quote = found.intent.dates[0], found.action.description
    if meetings.restate(found, date):
        return
    start, end = _time_of(ledger, date)
    if span(start, end, ledger.zone)[1] <= mail.at or (
        end and (ledger.day(end) - ledger.day(start)).days >= _LONGEST_DAYS
    ):
        return
    claim = Claim(mail.key, found.anchor, quote, str(start), whole=True)
    same_day = (one for one in events_under(ledger, mail, [ledger.day(start)]) if one.record.status != "cancelled")
    if known := next((one for one in same_day if _is_same(one, mail, found, start)), None):
        ledger.join(mail, known, claim)
        is_news = isinstance(start, datetime) and start != known.record.start and found.who.email == known.who.email
        if is_news and not known.uid and (mail.own.cue("move") or not isinstance(known.record.start, datetime)):
            ledger.change(mail, known, f"now at {full_words(start)}", quote, start=start, end=end)
        else:
            ledger.change(mail, known, "mentioned again", quote)
    elif ledger.may_open(mail, start):
        event = Event("", found.action.title, start, end, source="mail", note=mail.source)
        tracked = TrackedEvent(event, who=found.who, people=(found.who.email,), quote=quote)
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
    are_timed = isinstance(start, datetime) and isinstance(old.start, datetime)
    is_theirs = found.who.email in (known.who.email, *known.people)
    ours, theirs = key_words(f"{found.intent.matter} {mail.reading.topic}"), key_words(f"{old.title} {known.topic}")
    shared = len(ours & theirs) / max(1, min(len(ours), len(theirs)))
    if are_timed and start == old.start:
        return is_theirs or shared > 0
    return shared >= _SAME_NAME and (not are_timed or (is_theirs and mail.own.cue("move") is not None))
