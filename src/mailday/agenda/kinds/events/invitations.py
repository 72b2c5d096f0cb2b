"""Events from calendars and invitations, with the preparation that they call for.

A series is known only from all its versions together, so each UID has a step of its own, before those of all mail.
"""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache

from mailday.agenda.identity import Claim
from mailday.agenda.kinds.events import DAYS_AHEAD, Series, TrackedEvent
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.kinds.tasks.todos import place_todos
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.tracked import Change
from mailday.calendars.entries import Details, Entry, Occurrence, Response
from mailday.calendars.expand import expand
from mailday.core.codec import digest
from mailday.core.phrasing import shorten
from mailday.core.records import Contact, Event, EventStatus, Task
from mailday.core.times import instant, localised
from mailday.reader.reading import INVITING
from mailday.text.cues import find_cues
from mailday.text.sentences import split_sentences
from mailday.triage.identity import Me

_DESCRIPTION_REACH = 2000
_LONGEST_COURSE = timedelta(days=730)
_LAST_DAY = date(9000, 1, 1)
_VERBS = {"REQUEST": "invited", "CANCEL": "cancelled", "REPLY": "answered", "COUNTER": "another time proposed"}


class Invitations:
    """All that calendars and mail say of one UID."""

    def __init__(
        self, ledger: Ledger, me: Me, listed: Sequence[Entry], mailed: Sequence[tuple[ThreadedMail, Entry]]
    ) -> None:
        self._ledger, self._me, self._listed, self._mailed = ledger, me, listed, mailed

    def place(self, first: date, last: date) -> None:
        """The occurrences from the day `first`: of a series, at least up to the day `last`."""
        if not (self._listed or any(_opens(mail, entry) for mail, entry in self._mailed)):
            return
        entries = [*self._listed, *(entry for _, entry in self._mailed)]
        if any(entry.details.todo for entry in self._listed):
            place_todos(self._ledger, self._listed, first, last)
            return
        occurrences = expand(entries, first, max(last, self._reach(entries)), self._ledger.zone)
        answers = [self._response(one.details) for one in occurrences if one.details.status != "cancelled"]
        is_answered = bool(occurrences) and {None, "needs-action"}.isdisjoint(answers)
        is_shown = sum(map(self._place, [one for one in occurrences if not self._is_listed_otherwise(one)])) > 0
        self._ledger.put(entries[0].uid, Series(is_shown, is_answered))

    def _reach(self, entries: list[Entry]) -> date:
        """Single events are placed however far ahead, and so are the start of a series and a mailed course."""
        days = [self._ledger.day(entry.start) for entry in entries if entry.recurring and entry.start]
        if not days:
            return _LAST_DAY
        start = min(*days, _LAST_DAY)
        ends = (min(entry.last_day, start + _LONGEST_COURSE) for _, entry in self._mailed if entry.last_day)
        return max([start + timedelta(days=DAYS_AHEAD), *ends])

    def _is_listed_otherwise(self, occurrence: Occurrence) -> bool:
        """Some calendars give an accepted invitation a UID of their own, and one event may be in two calendars."""
        twins = self._ledger.find(TrackedEvent, [self._likeness(occurrence)])
        if not self._listed:
            return bool(twins)
        end = localised(occurrence.end, self._ledger.zone) if occurrence.end else None
        place = shorten(occurrence.details.location, 80)
        return any(
            one.record.status != "cancelled" and one.record.end == end and len({one.record.location, place} - {""}) < 2
            for one in twins
            if one.uid != occurrence.uid
        )

    def _likeness(self, occurrence: Occurrence) -> tuple[str, str, str]:
        return "listed", occurrence.details.title.casefold(), str(localised(occurrence.start, self._ledger.zone))

    def _response(self, details: Details) -> Response | None:
        if details.organizer and details.organizer in self._me:
            return "accepted"
        return next((attendee.response for attendee in details.attendees if attendee.contact in self._me), None)

    def _status(self, details: Details) -> EventStatus:
        response = self._response(details)
        if details.status == "cancelled" or response == "declined":
            return "cancelled"
        invited = not self._listed and any(entry.method in INVITING for _, entry in self._mailed)
        if response in ("needs-action", "tentative") or (response is None and invited):
            return "tentative"
        return details.status

    def _place(self, occurrence: Occurrence) -> bool:
        """False if it is history."""
        ledger, details = self._ledger, occurrence.details
        last_day = ledger.day(occurrence.end or occurrence.start)
        is_past = (mail.archived and last_day < ledger.day(mail.first_import) for mail, _ in self._mailed)
        if not self._listed and all(is_past):
            return False
        event = Event(
            "",
            details.title or "(no title)",
            localised(occurrence.start, ledger.zone),
            localised(occurrence.end, ledger.zone) if occurrence.end else None,
            self._status(details),
            details.mirror or ("calendar" if self._listed else "invitation"),
            location=shorten(details.location, 80),
            busy=details.busy,
        )
        people = [details.organizer or Contact(), *(attendee.contact for attendee in details.attendees)]
        tracked = TrackedEvent(
            event,
            digest("event", occurrence.uid, occurrence.instance),
            self._mailed[-1][0].thread if self._mailed else 0,
            who=people[0],
            people=tuple(contact.email for contact in self._me.others(people) if contact.email),
            uid=occurrence.uid,
            repeats=bool(occurrence.planned_for),
        )
        tracked = ledger.add(tracked, _claim(occurrence, tracked.anchor))
        ledger.file(tracked, [self._likeness(occurrence)] * bool(self._listed))
        for mail, entry in self._mailed:
            ledger.change(mail, tracked, _VERBS.get(entry.method, "sent"), mail.message.subject, heard=not mail.sent)
            tracked.mine = mail.mine
            if entry.method in INVITING or not (tracked.record.email_id or self._listed):
                tracked.set(email_id=mail.message.id)
        if tracked.people and event.status != "cancelled" and not details.mirror and isinstance(event.start, datetime):
            notes = [mail.message.text for mail, entry in self._mailed if entry.method in INVITING and not mail.sent]
            self._prepare(tracked, "\n\n".join([details.description, *notes[-1:]]))
        return True

    def _prepare(self, event: TrackedEvent, text: str) -> None:
        ledger, meeting = self._ledger, event.record
        asked, setting = _preparation_in(text[:_DESCRIPTION_REACH]), ledger.settings.meeting_prep
        if setting == "never" or not (asked or setting == "always"):
            return
        task = Task("", f"Prepare for {meeting.title}", due=meeting.start, email_id=meeting.email_id)
        event.preparation = digest(event.anchor, "preparation")
        tracked = TrackedTask(task, event.preparation, role="preparation", quote=asked, event=meeting.id)
        tracked.set(note=f"“{shorten(asked, 90)}”" if asked else "you prepare for every meeting")
        when = event.heard or instant(meeting.start, ledger.zone)
        tracked.tell(Change(when, "the meeting calls for preparation", asked, meeting.email_id))
        tracked.messages, tracked.mine = event.messages, event.mine
        ledger.add(tracked)


def _opens(mail: ThreadedMail, entry: Entry) -> bool:
    """Outlook deletes an invitation once it is accepted, so the user's answer keeps it alive."""
    if entry.method == "REPLY":
        return mail.sent
    # A mailing's "add to calendar" file is an advertisement.
    return mail.opens and entry.method != "CANCEL" and (entry.method in INVITING or mail.message.origin != "bulk")


def _claim(occurrence: Occurrence, read_as: int) -> Claim | None:
    """An occurrence stays itself when its series moves to another hour, or has no zone and the user's changes."""
    day = occurrence.planned_for.partition("T")[0]
    return Claim(-digest(occurrence.uid, day), read_as, day, occurrence.planned_for, whole=True) if day else None


@lru_cache(maxsize=16)
def _preparation_in(text: str) -> str:
    return next((cue.sentence for cue in find_cues(split_sentences(text)) if cue.name == "preparation"), "")
