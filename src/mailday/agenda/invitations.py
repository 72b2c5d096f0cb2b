"""Events from calendars and invitations, with the RSVPs and the preparation that they call for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from mailday.agenda.ledger import Ledger, Turn
from mailday.agenda.tracked import Change, Tracked
from mailday.calendars.entries import Details, Entry, Occurrence, Response
from mailday.core.codec import digest
from mailday.core.phrasing import shorten
from mailday.core.records import Contact, Event, EventStatus, Task
from mailday.core.times import instant, localised, span
from mailday.planner.extract import Found
from mailday.reader.reading import INVITING
from mailday.text.cues import find_cues
from mailday.text.names import first_name
from mailday.text.sentences import split_sentences

Expander = Callable[[list[Entry]], list[Occurrence]]

_DESCRIPTION_REACH = 2000
_VERBS = {"REQUEST": "invited", "CANCEL": "cancelled", "REPLY": "answered", "COUNTER": "another time proposed"}


class Invitations:
    """A series is known only from all its versions together, so events are placed before the mail is walked."""

    def __init__(self, ledger: Ledger, calendar: Sequence[Entry], turns: Iterable[Turn], expand: Expander) -> None:
        self._ledger = ledger
        self._mailed: dict[str, list[tuple[Turn, Entry]]] = defaultdict(list)
        for turn in turns:
            for entry in turn.reading.entries:
                self._mailed[entry.uid].append((turn, entry))
        self._in_calendar = {entry.uid for entry in calendar}
        self._occurrences: dict[str, list[Occurrence]] = defaultdict(list)
        self._preparation: dict[str, str] = {}
        entries = [*calendar]
        for uid, versions in self._mailed.items():
            if uid in self._in_calendar or any(self._opens(turn, entry) for turn, entry in versions):
                entries += [entry for _, entry in versions]
        occurrences = expand(entries) if entries else []
        # Some calendars give an accepted invitation a UID of their own.
        listed = {(o.details.title.casefold(), o.start) for o in occurrences if o.uid in self._in_calendar}
        for occurrence in occurrences:
            if (
                occurrence.uid in self._in_calendar
                or (occurrence.details.title.casefold(), occurrence.start) not in listed
            ):
                self._occurrences[occurrence.uid].append(occurrence)
                self._place(occurrence)

    def _opens(self, turn: Turn, entry: Entry) -> bool:
        """Outlook deletes an invitation once it is accepted, so the user's answer keeps it alive."""
        if entry.method == "REPLY":
            return turn.sent
        # A mailing's "add to calendar" file is an advertisement.
        return turn.opens and entry.method != "CANCEL" and (entry.method in INVITING or turn.message.origin != "bulk")

    def _response(self, details: Details) -> Response | None:
        me = self._ledger.me
        if details.organizer and details.organizer in me:
            return "accepted"
        return next((attendee.response for attendee in details.attendees if attendee.contact in me), None)

    def _status(self, occurrence: Occurrence) -> EventStatus:
        details, response = occurrence.details, self._response(occurrence.details)
        if details.status == "cancelled" or response == "declined":
            return "cancelled"
        invited = occurrence.uid not in self._in_calendar and any(
            e.method in INVITING for _, e in self._mailed[occurrence.uid]
        )
        if response in ("needs-action", "tentative") or (response is None and invited):
            return "tentative"
        return details.status

    def _place(self, occurrence: Occurrence) -> None:
        ledger, details, mailed = self._ledger, occurrence.details, self._mailed.get(occurrence.uid, [])
        archived = occurrence.uid not in self._in_calendar and all(turn.archived for turn, _ in mailed)
        last_day = ledger.day(occurrence.end or occurrence.start)
        if archived and all(last_day < ledger.day(turn.first_import) for turn, _ in mailed):
            return
        event = Event(
            "",
            details.title or "(no title)",
            localised(occurrence.start, ledger.zone),
            localised(occurrence.end, ledger.zone) if occurrence.end else None,
            self._status(occurrence),
            details.mirror or ("calendar" if occurrence.uid in self._in_calendar else "invitation"),
            location=shorten(details.location, 80),
            busy=details.busy,
        )
        people = [details.organizer or Contact(), *(attendee.contact for attendee in details.attendees)]
        others = tuple(contact.email for contact in ledger.me.others(people) if contact.email)
        anchor = digest("event", occurrence.uid, occurrence.instance)
        tracked = Tracked(event, [anchor], who=people[0], people=others, uid=occurrence.uid)
        for turn, entry in mailed:
            tracked.thread = turn.thread
            ledger.change(turn, tracked, _VERBS.get(entry.method, "sent"), turn.message.subject, heard=not turn.sent)
            if entry.method in INVITING:
                tracked.set(email_id=turn.message.id)
        ledger.add(tracked)
        if others and event.status != "cancelled" and not details.mirror and isinstance(event.start, datetime):
            notes = [turn.message.text for turn, entry in mailed if entry.method in INVITING and not turn.sent]
            self._prepare(tracked, "\n\n".join([details.description, *notes[-1:]]))

    def _prepare(self, event: Tracked[Event], text: str) -> None:
        ledger, meeting = self._ledger, event.record
        if text not in self._preparation:
            cues = find_cues(split_sentences(text[:_DESCRIPTION_REACH]))
            self._preparation[text] = next((cue.sentence for cue in cues if cue.name == "preparation"), "")
        asked, setting = self._preparation[text], ledger.settings.meeting_prep
        if (
            setting == "never"
            or not (asked or setting == "always")
            or ledger.day(meeting.start) < ledger.day(ledger.now)
        ):
            return
        task = Task("", f"Prepare for {meeting.title}", due=meeting.start, email_id=meeting.email_id)
        tracked = Tracked(task, [digest(event.anchors[0], "preparation")], "preparation", quote=asked, uid=meeting.id)
        tracked.set(note=f"“{shorten(asked, 90)}”" if asked else "you prepare for every meeting")
        when = event.heard or instant(meeting.start, ledger.zone)
        tracked.trail.append(Change(when, "the meeting calls for preparation", asked, meeting.email_id))
        tracked.messages = event.messages[:]
        ledger.add(tracked)

    def hear(self, turn: Turn) -> None:
        """A mailed answer or cancellation settles the RSVP."""
        for entry in turn.reading.entries:
            for tracked in self._ledger.pending(turn):
                if tracked.role != "rsvp" or tracked.uid != entry.uid:
                    continue
                if entry.method == "REPLY" and turn.sent:
                    self._ledger.change(
                        turn, tracked, "you answered", turn.message.subject, status="done", reply_by=None
                    )
                elif entry.method == "CANCEL" and (
                    entry.recurrence_id is None or tracked.matter == str(entry.recurrence_id)
                ):
                    self._ledger.change(
                        turn, tracked, "cancelled", turn.message.subject, status="dropped", reply_by=None
                    )

    def rsvp(self, turn: Turn, found: Found) -> Tracked[Task] | None:
        ledger, entry = self._ledger, turn.reading.invitation
        assert entry
        title = f"Reply to {first_name(found.who)}'s invitation: {found.action.title}"
        tracked = next((t for t in ledger.pending(turn) if t.role == "rsvp" and t.uid == entry.uid), None)
        if tracked:
            ledger.join(turn, tracked, found.anchor)
            ledger.change(turn, tracked, "the invitation changed", turn.message.subject, heard=True, title=title)
        elif ledger.may_open(turn, None):
            tracked = Tracked(Task("", title, note=turn.source), [found.anchor], "rsvp", who=found.who, uid=entry.uid)
            tracked.people, tracked.matter = (found.who.email, turn.message.author.email), str(entry.recurrence_id)
            tracked.quote = found.action.description
            tracked = ledger.open(turn, tracked, "invited")
        if tracked and entry.start:
            tracked.ends = None if entry.recurring else span(entry.start, entry.end, ledger.zone)[1]
        return tracked

    def settle(self) -> None:
        """Close the RSVPs that a calendar shows as answered."""
        for tracked in self._ledger.agenda.tasks:
            if tracked.role == "rsvp" and tracked.record.status == "open" and self._calendar_answers(tracked.uid):
                tracked.set(status="done", reply_by=None)
                tracked.trail.append(Change(tracked.trail[-1].at, "your calendar shows an answer"))

    def _calendar_answers(self, uid: str) -> bool:
        shown = [occurrence.details for occurrence in self._occurrences[uid]]
        unanswered = (self._response(d) in (None, "needs-action") and d.status != "cancelled" for d in shown)
        return bool(shown) and not any(unanswered)
