"""Meetings that are proposed, agreed, moved and called off in words."""

from collections.abc import Hashable, Iterable
from datetime import datetime
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.identity import Claim
from mailday.agenda.kinds.events import DAYS_AHEAD, DAYS_BACK, TrackedEvent, days_of, series_key
from mailday.agenda.kinds.tasks.matching import pending
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.worksheet import State
from mailday.core.records import Contact, Event, Slot, When
from mailday.core.times import DAY, full_words, instant, local, span
from mailday.planner.extract import Found
from mailday.text.cues import Cue, cue_names, words
from mailday.text.dates.shifts import shift_in
from mailday.text.facts import Mention
from mailday.text.names import full_name


class Offer(Struct, frozen=True):
    """The times last put forward in a thread."""

    by_user: bool
    who: Contact
    title: str
    quote: str
    claim: Claim
    dates: tuple[Mention, ...]
    replaced: Event | None = None  # the meeting as it stood, to go back to if the move is refused


class Negotiation(State):
    """How a thread's talk of a meeting stands."""

    kind: ClassVar[str] = "negotiation"

    offer: Offer | None = None
    vacated: int = 0  # the anchor of an event that was called off, and so is free to be given a new time
    settled_by: int = 0  # the last message to settle the time


def has_settled(ledger: Ledger, mail: ThreadedMail) -> bool:
    return (talk := ledger.get(Negotiation, mail.thread)) is not None and talk.settled_by == mail.key


def events_under(ledger: Ledger, mail: ThreadedMail, keys: Iterable[Hashable]) -> list[TrackedEvent]:
    """Those that every fold has placed, so that no message's effect depends on which days the user has looked at."""
    first, last = ledger.day(mail.first_import) - DAYS_BACK * DAY, ledger.day(mail.at) + DAYS_AHEAD * DAY
    return [
        tracked
        for tracked in ledger.find(TrackedEvent, keys)
        if not tracked.removed
        and not (tracked.uid and ledger.day(tracked.record.end or tracked.record.start) < first)
        and not (tracked.repeats and ledger.day(tracked.record.start) > last)
    ]


def _regret(mail: ThreadedMail) -> Cue | None:
    """An apology in answer to an offer is a no, unless a yes or a promise to look follows."""
    return None if mail.own.cue("accept", "holding", "confirm") else mail.own.cue("regret")


class Meetings:
    """What one message does to its thread's meeting."""

    def __init__(self, ledger: Ledger, mail: ThreadedMail) -> None:
        self._ledger, self._mail = ledger, mail

    @property
    def offer(self) -> Offer | None:
        return self._talk().offer

    def _talk(self) -> Negotiation:
        return self._ledger.get(Negotiation, self._mail.thread) or Negotiation()

    def _note(self, **values: object) -> None:
        self._ledger.put(self._mail.thread, replace(self._talk(), **values))

    def hear(self) -> bool:
        """Apply a person's words. True if they settle the time."""
        if settles := not self._mail.reading.entries and self._hear():
            self._note(settled_by=self._mail.key)
        return settles

    def _hear(self) -> bool:
        own, offer = self._mail.own, self.offer
        proposal = next(iter(own.of_kind("proposal")), None)
        answers = offer is not None and offer.by_user != self._mail.sent
        if answers and offer and (choice := self._choice(offer)):
            return self._accept(offer, choice, choice.dates)
        if cancel := own.cue("cancel", "subject cancel"):
            self._cancel(cancel)
        elif answers and offer and offer.replaced and (keep := own.cue("keep")):
            self._decline(offer, keep)
            return True
        elif decline := own.cue("decline") or (answers and _regret(self._mail)):
            self._decline(offer, decline)
        elif answers and offer and (place := own.cue("first_choice", "second_choice")) and len(offer.dates) > 1:
            return self._accept(offer, place, (offer.dates[place.name == "second_choice"],))
        elif answers and offer and (accept := own.cue("accept")):
            asks_anew = proposal is not None and proposal.sentence.endswith("?") and bool(proposal.dates)
            if not asks_anew:
                said = tuple(date for cue in own.said("accept") for date in cue.dates)
                return self._accept(offer, accept, said or (proposal.dates if proposal else ()))
        shifted = self._shifted()
        move = shifted or next((cue for cue in reversed(own.said("move")) if cue.dates), None)
        is_proposed = not shifted and proposal is not None and any(date.exact for date in proposal.dates)
        if move and not is_proposed and "sending" not in cue_names(move.sentence):
            self._move_by_statement(move)
        if (put_off := own.cue("put_off")) and not is_proposed and (event := self._event()):
            self._vacate_unless_moved(event, put_off)
        return False

    def _vacate_unless_moved(self, event: TrackedEvent, cue: Cue) -> None:
        """A meeting that is put off to no set time is not at its old one."""
        offer = self.offer
        has_new_time = offer is not None and any(offer.quote == move.sentence for move in self._mail.own.said("move"))
        if not has_new_time and (self._mail.sent or len(event.people) <= 1):
            self._ledger.change(self._mail, event, "put off", cue.sentence, status="cancelled")
            self._note(vacated=event.anchor)

    def _shifted(self) -> Cue | None:
        """ "Half an hour later" counts from the meeting, not from the mail."""
        event = self._event() if self._mail.own.cue("move") else None
        start = event.record.start if event else None
        for cue in self._mail.own.said("move"):
            if isinstance(start, datetime) and (shift := shift_in(cue.sentence)):
                return replace(cue, dates=(Mention(cue.sentence, start + shift, exact=True),))
        return None

    def has_taken(self, found: Found) -> bool:
        """Whether an ask ("could you do 3pm instead?") was read as a new time for the meeting, and so is no work."""
        offer = self.offer
        return (
            offer is not None and found.role in ("ask", "reply", "promise") and offer.quote == found.action.description
        )

    def _choice(self, offer: Offer) -> Cue | None:
        """ "I can't do Wednesday. Thursday works": a yes to one of several times outweighs a no to another."""
        if len(offer.dates) < 2:
            return None
        if decline := self._mail.own.cue("decline"):
            yeses = [cue for cue in self._mail.own.said("accept") if cue.sentence != decline.sentence]
        else:  # merely naming one of them is a yes
            yeses = [] if self._mail.own.cue("regret", "holding", "cancel", "accept") else self._mail.own.said("choice")
        return next((cue for cue in yeses if any(self._picks(a, b) for a in cue.dates for b in offer.dates)), None)

    def hear_proposal(self, found: Found) -> Found:
        """Note the offer, and return it with bare clock times put on the day that is being talked about."""
        assert found.intent
        action, moved = found.action, self.offer
        if moved and moved.claim.read_as == found.anchor:  # this very sentence has moved the meeting already
            return replace(found, action=replace(action, dates=tuple(date.public() for date in moved.dates)))
        dates = self._new_times(found.intent.dates)
        claim = self._mail.claim(action.description, str(dates[0].start) if dates else "")
        self._note(offer=Offer(self._mail.sent, found.who, action.title, action.description, claim, dates))
        return replace(found, action=replace(action, dates=tuple(date.public() for date in dates)))

    def pencil_in(self, start: datetime, end: datetime) -> None:
        offer = self.offer
        assert offer
        # The user who offers several times has committed to none of them.
        if self._mail.sent and len(offer.dates) > 1:
            return
        if (event := self._event()) and event.record.start != start:
            self._note(offer=replace(offer, replaced=event.record if event.record.status == "confirmed" else None))
        stated = self._mail.own.cue("confirm") is not None
        self._place(offer, start, end if offer.dates[0].end else None, offer.quote, agreed=stated)

    def restate(self, found: Found, date: Mention) -> bool:
        """Whether a stated time is that of the thread's meeting, which then has it."""
        event, ledger = self._event((date,)) or self._movable(), self._ledger
        if event is None:
            return False
        if event.changed_by == self._mail.key:
            return event.opened_by != self._mail.key or ledger.day(event.record.start) == ledger.day(date.start)
        date, old = self._on_known_day(date), event.record
        is_same_day = ledger.day(old.start) == ledger.day(date.start)
        if not is_same_day and not self._mail.own.cue("move", "put_off") and old.status != "cancelled":
            return False
        start = date.start if date.exact else self._same_hour(old, date) or (old.start if is_same_day else date.start)
        claim = self._mail.claim(found.action.description, str(start))
        offer = Offer(self._mail.sent, found.who, old.title, found.action.description, claim, (date,))
        self._place(offer, start, date.end if date.exact else None, offer.quote, agreed=True)
        return True

    def _event(self, dates: tuple[Mention, ...] = ()) -> TrackedEvent | None:
        """The thread's next meeting, or the one on a day that is named."""
        ledger = self._ledger
        periods = (series_key(self._mail.thread, ledger.day(self._mail.at) + days * DAY) for days in (0, DAYS_AHEAD))
        ahead = [
            tracked
            for tracked in events_under(ledger, self._mail, [self._mail.thread, *periods])
            if tracked.record.status != "cancelled"
            and span(tracked.record.start, tracked.record.end, ledger.zone)[1] > self._mail.at
            # An invitation sent after these words has the last say.
            and (tracked.heard is None or tracked.heard <= self._mail.at)
        ]
        days = {ledger.day(date.start) for date in dates if date.has_day}
        named = [tracked for tracked in ahead if ledger.day(tracked.record.start) in days]
        return min(named or ahead, key=lambda tracked: instant(tracked.record.start, ledger.zone), default=None)

    def _named_event(self, cue: Cue) -> TrackedEvent | None:
        """Outside its thread: the one meeting with this person at the time or on the day that they name."""
        ledger = self._ledger
        people = {
            contact.email for contact in (self._mail.message.to if self._mail.sent else [self._mail.message.author])
        }
        days = {day for date in cue.dates for day in days_of(date.start, date.end, ledger.zone)}
        meant = [
            tracked
            for tracked in events_under(ledger, self._mail, sorted(days))
            if (tracked.who.email in people or (len(tracked.people) == 1 and tracked.people[0] in people))
            and tracked.record.status != "cancelled"
            and any(self._covers(date, tracked.record.start) for date in cue.dates)
        ]
        return meant[0] if len(meant) == 1 else None

    def _covers(self, date: Mention, moment: When) -> bool:
        first, last = span(date.start, date.end, self._ledger.zone)
        return first <= instant(moment, self._ledger.zone) < last

    def _movable(self) -> TrackedEvent | None:
        vacated = self._ledger.get(TrackedEvent, anchor) if (anchor := self._talk().vacated) else None
        is_ahead = vacated and instant(vacated.record.start, self._ledger.zone) > self._mail.at
        return self._event() or (vacated if is_ahead else None)

    def _new_times(self, said: tuple[Mention, ...]) -> tuple[Mention, ...]:
        """In "from 2 to 3pm" and "3pm rather than 2", the meeting's own time is the one to leave."""
        dates = tuple(self._on_known_day(date) for date in said)
        if not (event := self._movable()):
            return dates
        old, move = event.record, self._mail.own.cue("move")
        if len(dates) == 1 and dates[0].start == old.start and dates[0].end not in (None, old.end):
            is_journey = move is not None and "from" in words(move.sentence)
            return (replace(dates[0], start=dates[0].end, end=None),) if is_journey and dates[0].end else dates
        others = tuple(date for date in dates if date.start != old.start)
        return others if others and (move or old.status == "cancelled") else dates

    def _on_known_day(self, date: Mention) -> Mention:
        event, offer = self._movable(), self.offer
        known = event.record.start if event else offer.dates[0].start if offer and offer.dates else None
        if date.has_day or known is None or not isinstance(date.start, datetime):
            return date
        zone = self._ledger.zone
        start = local(datetime.combine(self._ledger.day(known), local(date.start, zone).time()), zone)
        return replace(
            date, start=start, end=start + (date.end - date.start) if isinstance(date.end, datetime) else None
        )

    def _place(self, offer: Offer, start: When, end: When | None, quote: str, *, agreed: bool) -> None:
        ledger, status = self._ledger, "confirmed" if agreed else "tentative"
        if tracked := self._movable():
            old = tracked.record
            ledger.join(self._mail, tracked, offer.claim)
            if old.start == start:
                if agreed or old.status == "cancelled":
                    ledger.change(self._mail, tracked, "agreed" if agreed else "proposed again", quote, status=status)
                return
            before = Slot(*span(old.start, old.end, ledger.zone))
            end = end or (start + (before.end - before.start) if isinstance(start, datetime) else None)
            note = f"moved from {full_words(old.start)}"
            ledger.change(
                self._mail,
                tracked,
                f"moved to {full_words(start)}",
                quote,
                start=start,
                end=end,
                status=status,
                note=note,
            )
            tracked.merely_proposed = False
        elif ledger.may_open(self._mail, start):
            how = "arranged with" if agreed else "proposed to" if offer.by_user else "proposed by"
            note = f"{how} {full_name(offer.who)}"
            event = Event("", offer.title, start, span(start, end, ledger.zone)[1], source="mail", note=note)
            tracked = TrackedEvent(event, who=offer.who, people=(offer.who.email,), quote=offer.quote)
            tracked.merely_proposed = not agreed
            ledger.open(self._mail, tracked, offer.claim, "agreed" if agreed else "proposed").set(status=status)

    def _accept(self, offer: Offer, cue: Cue, said: tuple[Mention, ...]) -> bool:
        event, offered = self._movable(), [date for date in offer.dates if date.exact]
        picked = [date for date in offered if any(self._picks(answer, date) for answer in said)]
        named = [self._on_known_day(date) for date in said if date.exact]
        if time := next(iter(picked or named or offered), None):
            start, end = time.start, time.end
        elif event and offer.dates and (same_hour := self._same_hour(event.record, offer.dates[0])):
            start, end = same_hour, None
        else:
            return False
        self._place(offer, start, end, cue.sentence, agreed=True)
        if (event := self._event()) and event.merely_proposed:
            event.merely_proposed = False
            event.set(note=f"agreed with {full_name(offer.who)}")
        self._note(offer=None)
        return True

    def _picks(self, answer: Mention, offered: Mention) -> bool:
        if answer.has_day or not (isinstance(answer.start, datetime) and isinstance(offered.start, datetime)):
            return self._covers(answer, offered.start)
        return answer.start.time() == offered.start.time()

    def _same_hour(self, event: Event, day: Mention) -> datetime | None:
        """A meeting that is moved to a day keeps its hour."""
        if not isinstance(event.start, datetime) or isinstance(day.start, datetime) or day.end:
            return None
        return local(datetime.combine(day.start, event.start.time()), self._ledger.zone)

    def _move_by_statement(self, cue: Cue) -> None:
        if not (event := self._event(cue.dates[:-1]) or self._movable()):
            return
        date = self._new_times(cue.dates)[-1]
        keeps_hour = self._mail.own.cue("meeting") or "same" in words(cue.sentence)
        start = date.start if date.exact else self._same_hour(event.record, date) if keeps_hour else None
        if start and start != event.record.start:
            claim, asks = self._mail.claim(cue.sentence, str(start)), cue.sentence.endswith("?")
            dates = (replace(date, start=start, exact=True),)
            offer = Offer(self._mail.sent, event.who, event.record.title, cue.sentence, claim, dates, event.record)
            self._note(offer=offer)
            self._place(offer, start, date.end, cue.sentence, agreed=not asks)

    def _decline(self, offer: Offer | None, cue: Cue) -> None:
        tracked = self._event(cue.dates)
        if not tracked or not (self._mail.sent or len(tracked.people) <= 1):
            return
        if offer and offer.replaced and offer.by_user != self._mail.sent:
            old = offer.replaced
            self._ledger.change(
                self._mail,
                tracked,
                "the move was refused",
                cue.sentence,
                start=old.start,
                end=old.end,
                status=old.status,
                note=old.note,
            )
            self._note(offer=None)
        elif not cue.dates or any(self._is_about(date, tracked.record) for date in cue.dates):
            self._ledger.change(self._mail, tracked, "declined", cue.sentence, status="cancelled")
            self._note(vacated=tracked.anchor)

    def _is_about(self, date: Mention, event: Event) -> bool:
        return not date.has_day or self._ledger.day(date.start) == self._ledger.day(event.start)

    def _cancel(self, cue: Cue) -> None:
        ledger = self._ledger
        if offer := self.offer:
            self._note(offer=None)
        if tracked := self._event(cue.dates) or self._named_event(cue):
            ledger.change(self._mail, tracked, "cancelled", cue.sentence, status="cancelled")
            self._note(vacated=tracked.anchor)
        if tracked or offer:
            for task in pending(ledger, self._mail):
                if task.role in ("reply", "rsvp"):
                    ledger.change(self._mail, task, "the meeting is off", cue.sentence, status="dropped", reply_by=None)
