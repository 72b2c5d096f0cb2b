"""The answer that an invitation calls for. `invitations` places its events, and `meetings` those agreed in words."""

from mailday.agenda.kinds.events import Series
from mailday.agenda.kinds.events.bookings import hear_cancellation
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.kinds.tasks.matching import pending
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.calendars.entries import Entry
from mailday.core.records import Task
from mailday.core.times import span
from mailday.planner.extract import Found
from mailday.text.names import first_name


def _unanswered(ledger: Ledger, mail: ThreadedMail, entry: Entry) -> list[TrackedTask]:
    return [tracked for tracked in pending(ledger, mail) if tracked.role == "rsvp" and tracked.event == entry.uid]


def hear_other(ledger: Ledger, mail: ThreadedMail) -> None:
    """A cancellation settles the RSVP, or takes a booking away."""
    if not mail.sent and (mail.is_notice or mail.own.of_kind("event")):
        hear_cancellation(ledger, mail)
    for entry in (entry for entry in mail.reading.entries if entry.method == "CANCEL"):
        for tracked in _unanswered(ledger, mail, entry):
            if entry.recurrence_id is None or tracked.occurrence == str(entry.recurrence_id):
                ledger.change(mail, tracked, "cancelled", mail.message.subject, status="dropped", reply_by=None)


def hear_user(ledger: Ledger, mail: ThreadedMail) -> None:
    hear_other(ledger, mail)
    for entry in (entry for entry in mail.reading.entries if entry.method == "REPLY"):
        for tracked in _unanswered(ledger, mail, entry):
            ledger.change(mail, tracked, "you answered", mail.message.subject, status="done", reply_by=None)


def rsvp(ledger: Ledger, mail: ThreadedMail, found: Found) -> TrackedTask | None:
    entry, claim = mail.reading.invitation, mail.claim_action(found)
    assert entry
    title = f"Reply to {first_name(found.who)}'s invitation: {found.action.title}"
    if tracked := next(iter(_unanswered(ledger, mail, entry)), None):
        ledger.join(mail, tracked, claim)
        ledger.change(mail, tracked, "the invitation changed", mail.message.subject, heard=True, title=title)
    elif ledger.may_open(mail, None):
        series = ledger.get(Series, entry.uid)
        tracked = TrackedTask(
            Task("", title, note=mail.source),
            role="rsvp",
            who=found.who,
            people=(found.who.email, mail.message.author.email),
            quote=found.action.description,
            matter=entry.details.title,
            event=entry.uid,
            occurrence=str(entry.recurrence_id),
            answered_in_calendar=series is not None and series.is_answered,
        )
        tracked = ledger.open(mail, tracked, claim, "invited")
    if tracked and entry.start:
        tracked.ends = None if entry.recurring else span(entry.start, entry.end, ledger.zone)[1]
    return tracked
