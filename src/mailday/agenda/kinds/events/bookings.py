"""A booking system's later mail about what it confirmed: a reminder, a change or a cancellation."""

from datetime import datetime

from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.core.times import span
from mailday.mail.addresses import firm_or_address
from mailday.text.cues import key_words
from mailday.text.facts import Intent

_SURE = 0.5
_SAME_NAME = 0.5


def booked_earlier(ledger: Ledger, mail: ThreadedMail, reference: str) -> list[TrackedEvent]:
    """The events ahead that this sender confirmed. Where both mails give a reference, only those that share it."""
    if mail.is_unproven:
        return []
    firm = firm_or_address(mail.message.sender.email)
    return [
        one
        for one in ledger.find(TrackedEvent, [("booked with", firm)])
        if one.record.status != "cancelled" and mail.key not in (one.opened_by, one.changed_by)
        if span(one.record.start, one.record.end, ledger.zone)[1] > mail.at
        if not (reference and one.record.reference) or reference == one.record.reference
    ]


def moved_by(ledger: Ledger, mail: ThreadedMail, intent: Intent) -> TrackedEvent | None:
    """The event to which this one gives a new time. Of several legs, it is that of the same name, or the nearest."""
    earlier, start = booked_earlier(ledger, mail, intent.reference), intent.dates[0].start
    if any(one.record.start == start for one in earlier):
        return None
    named = [one for one in earlier if one.record.title == intent.title and one.record.reference]
    if not (mail.own.chance_that("moved") >= _SURE or mail.own.cue("subject changed")):
        return named[0] if len(named) == 1 and intent.reference and len(mail.own.of_kind("event")) == 1 else None
    # A stay is no new time for a flight.
    alike = [one for one in earlier if isinstance(one.record.start, datetime) == isinstance(start, datetime)]
    return min(named or alike, key=lambda one: abs(ledger.day(one.record.start) - ledger.day(start)), default=None)


def hear_cancellation(ledger: Ledger, mail: ThreadedMail) -> None:
    """It takes the legs that it names by day or by name; if it names none, all with its reference, or the only one."""
    own, events = mail.own, mail.own.of_kind("event")
    marked = [one for one in events if one.cancelled]
    if not (marked or own.chance_that("cancelled") >= _SURE or own.cue("subject booking_cancelled")):
        return
    reference = marked[0].reference if marked else own.reference
    earlier, said = (
        booked_earlier(ledger, mail, reference),
        key_words(f"{mail.reading.topic} {mail.message.text[:600]}"),
    )
    told = (date for cue in (*own.said("booking_cancelled"), *own.said("cancel")) for date in cue.dates)
    days = {ledger.day(date.start) for date in [one.dates[0] for one in marked or events] or told}
    meant = [one for one in earlier if ledger.day(one.record.start) in days]
    if all(day <= ledger.day(mail.at) for day in days):  # the day of the cancelling is no leg's
        meant = meant or [one for one in earlier if reference and one.record.reference]
        meant = meant or [one for one in earlier if _share_named(one, said) >= _SAME_NAME or len(earlier) == 1][:1]
    for tracked in meant:
        ledger.change(mail, tracked, "cancelled", mail.message.subject, status="cancelled")


def _share_named(tracked: TrackedEvent, said: frozenset[str]) -> float:
    name = key_words(tracked.record.title)
    return len(name & said) / max(1, len(name))
