"""Meetings that are proposed, agreed, moved and called off in words."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.index import days_of
from mailday.agenda.ledger import Ledger, Turn
from mailday.agenda.tracked import Tracked
from mailday.core.records import Contact, Event, Slot, When
from mailday.core.times import full_words, instant, local, span
from mailday.planner.extract import Found, anchor_of
from mailday.text.cues import Cue, cue_names, words
from mailday.text.dates.shifts import shift_in
from mailday.text.facts import Mention
from mailday.text.names import full_name


class Offer(Struct):
    """The times last put forward in a thread."""

    by_user: bool
    who: Contact
    title: str
    quote: str
    anchor: int
    dates: tuple[Mention, ...]
    replaced: Event | None = None  # the meeting as it stood, to go back to if the move is refused


def _regret(turn: Turn) -> Cue | None:
    """An apology in answer to an offer is a no, unless a yes or a promise to look follows."""
    return None if turn.own.cue("accept", "holding", "confirm") else turn.own.cue("regret")


class Meetings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._offers: dict[int, Offer] = {}
        self._vacated: dict[int, Tracked[Event]] = {}  # by thread: called off, and so free to be given a new time

    def hear(self, turn: Turn) -> bool:
        """Apply what a person's words do to the thread's meeting. True if they settle its time."""
        own, offer = turn.own, self._offers.get(turn.thread)
        proposal = next((intent for intent in own.of_kind("proposal") if intent.firm), None)
        answers = offer is not None and offer.by_user != turn.sent
        if answers and offer and (choice := self._choice(turn, offer)):
            return self._accept(turn, offer, choice, choice.dates)
        if cancel := own.cue("cancel", "subject cancel"):
            self._cancel(turn, cancel)
        elif answers and offer and offer.replaced and (keep := own.cue("keep")):
            self._decline(turn, offer, keep)
            return True
        elif decline := own.cue("decline") or (answers and _regret(turn)):
            self._decline(turn, offer, decline)
        elif answers and offer and (place := own.cue("first_choice", "second_choice")) and len(offer.dates) > 1:
            return self._accept(turn, offer, place, (offer.dates[place.name == "second_choice"],))
        elif answers and offer and (accept := own.cue("accept")):
            asks_anew = proposal is not None and proposal.sentence.endswith("?") and bool(proposal.dates)
            if not asks_anew:
                said = tuple(date for cue in own.said("accept") for date in cue.dates)
                return self._accept(turn, offer, accept, said or (proposal.dates if proposal else ()))
        shifted = self._shifted(turn)
        move = shifted or next((cue for cue in reversed(own.said("move")) if cue.dates), None)
        is_proposed = not shifted and proposal is not None and any(date.exact for date in proposal.dates)
        if move and not is_proposed and "sending" not in cue_names(move.sentence):
            self._move_by_statement(turn, move)
        if (put_off := own.cue("put_off")) and not is_proposed and (event := self._event(turn)):
            self._vacate_unless_moved(turn, event, put_off)
        return False

    def _vacate_unless_moved(self, turn: Turn, event: Tracked[Event], cue: Cue) -> None:
        """A meeting that is put off to no set time is not at its old one."""
        offer = self._offers.get(turn.thread)
        has_new_time = offer is not None and any(offer.quote == move.sentence for move in turn.own.said("move"))
        if not has_new_time and (turn.sent or len(event.people) <= 1):
            self._ledger.change(turn, event, "put off", cue.sentence, status="cancelled")
            self._vacated[turn.thread] = event

    def _shifted(self, turn: Turn) -> Cue | None:
        """ "Half an hour later" counts from the meeting, not from the mail."""
        event = self._event(turn)
        start = event.record.start if event else None
        for cue in turn.own.said("move"):
            if isinstance(start, datetime) and (shift := shift_in(cue.sentence)):
                return replace(cue, dates=(Mention(cue.sentence, start + shift, exact=True),))
        return None

    def has_taken(self, turn: Turn, found: Found) -> bool:
        """Whether an ask ("could you do 3pm instead?") was read as a new time for the meeting, and so is no work."""
        offer = self._offers.get(turn.thread)
        return offer is not None and found.role in ("ask", "promise") and offer.quote == found.action.description

    def _choice(self, turn: Turn, offer: Offer) -> Cue | None:
        """ "I can't do Wednesday. Thursday works": a yes to one of several times outweighs a no to another."""
        if len(offer.dates) < 2:
            return None
        if decline := turn.own.cue("decline"):
            yeses = [cue for cue in turn.own.said("accept") if cue.sentence != decline.sentence]
        else:  # merely naming one of them is a yes
            yeses = [] if turn.own.cue("regret", "holding", "cancel", "accept") else turn.own.said("choice")
        return next((cue for cue in yeses if any(self._picks(a, b) for a in cue.dates for b in offer.dates)), None)

    def hear_proposal(self, turn: Turn, found: Found) -> Found:
        """Note the offer, and return it with bare clock times put on the day that is being talked about."""
        assert found.intent
        action, moved = found.action, self._offers.get(turn.thread)
        if moved and moved.anchor == found.anchor:  # this very sentence has moved the meeting already
            return replace(found, action=replace(action, dates=tuple(date.public() for date in moved.dates)))
        dates = self._new_times(turn, found.intent.dates)
        self._offers[turn.thread] = Offer(turn.sent, found.who, action.title, action.description, found.anchor, dates)
        return replace(found, action=replace(action, dates=tuple(date.public() for date in dates)))

    def offer(self, turn: Turn) -> Offer | None:
        return self._offers.get(turn.thread)

    def pencil_in(self, turn: Turn, start: datetime, end: datetime) -> None:
        offer = self._offers[turn.thread]
        # The user who offers several times has committed to none of them.
        if turn.sent and len(offer.dates) > 1:
            return
        if (event := self._event(turn)) and event.record.start != start:
            offer.replaced = event.record if event.record.status == "confirmed" else None
        stated = turn.own.cue("confirm") is not None
        self._place(turn, offer, start, end if offer.dates[0].end else None, offer.quote, agreed=stated)

    def _event(self, turn: Turn, dates: tuple[Mention, ...] = ()) -> Tracked[Event] | None:
        """The thread's next meeting, or the one on a day that is named."""
        ledger = self._ledger
        ahead = [
            tracked
            for tracked in ledger.in_thread(turn, Event)
            if tracked.record.status != "cancelled"
            and span(tracked.record.start, tracked.record.end, ledger.zone)[1] > turn.at
            # An invitation sent after these words has the last say.
            and (tracked.heard is None or tracked.heard <= turn.at)
        ]
        days = {ledger.day(date.start) for date in dates if date.has_day}
        named = [tracked for tracked in ahead if ledger.day(tracked.record.start) in days]
        return min(named or ahead, key=lambda tracked: instant(tracked.record.start, ledger.zone), default=None)

    def _named_event(self, turn: Turn, cue: Cue) -> Tracked[Event] | None:
        """Outside its thread: the one meeting with this person at the time or on the day that they name."""
        ledger = self._ledger
        people = {contact.email for contact in (turn.message.to if turn.sent else [turn.message.author])}
        days = {day for date in cue.dates for day in days_of(date.start, date.end, ledger.zone)}
        meant = [
            tracked
            for tracked in ledger.find(Event, days)
            if (tracked.who.email in people or (len(tracked.people) == 1 and tracked.people[0] in people))
            and tracked.record.status != "cancelled"
            and any(self._covers(date, tracked.record.start) for date in cue.dates)
        ]
        return meant[0] if len(meant) == 1 else None

    def _covers(self, date: Mention, moment: When) -> bool:
        first, last = span(date.start, date.end, self._ledger.zone)
        return first <= instant(moment, self._ledger.zone) < last

    def _movable(self, turn: Turn) -> Tracked[Event] | None:
        vacated = self._vacated.get(turn.thread)
        is_ahead = vacated and instant(vacated.record.start, self._ledger.zone) > turn.at
        return self._event(turn) or (vacated if is_ahead else None)

    def _new_times(self, turn: Turn, said: tuple[Mention, ...]) -> tuple[Mention, ...]:
        """In "from 2 to 3pm" and "3pm rather than 2", the meeting's own time is the one to leave."""
        dates = tuple(self._on_known_day(turn, date) for date in said)
        if not (event := self._movable(turn)):
            return dates
        old, move = event.record, turn.own.cue("move")
        if len(dates) == 1 and dates[0].start == old.start and dates[0].end not in (None, old.end):
            is_journey = move is not None and "from" in words(move.sentence)
            return (replace(dates[0], start=dates[0].end, end=None),) if is_journey and dates[0].end else dates
        others = tuple(date for date in dates if date.start != old.start)
        return others if others and (move or old.status == "cancelled") else dates

    def _on_known_day(self, turn: Turn, date: Mention) -> Mention:
        event, offer = self._movable(turn), self._offers.get(turn.thread)
        known = event.record.start if event else offer.dates[0].start if offer and offer.dates else None
        if date.has_day or known is None or not isinstance(date.start, datetime):
            return date
        zone = self._ledger.zone
        start = local(datetime.combine(self._ledger.day(known), local(date.start, zone).time()), zone)
        return replace(
            date, start=start, end=start + (date.end - date.start) if isinstance(date.end, datetime) else None
        )

    def _place(self, turn: Turn, offer: Offer, start: When, end: When | None, quote: str, *, agreed: bool) -> None:
        ledger, status = self._ledger, "confirmed" if agreed else "tentative"
        if tracked := self._movable(turn):
            old = tracked.record
            ledger.join(turn, tracked, offer.anchor)
            if old.start == start:
                if agreed or old.status == "cancelled":
                    ledger.change(turn, tracked, "agreed" if agreed else "proposed again", quote, status=status)
                return
            before = Slot(*span(old.start, old.end, ledger.zone))
            end = end or (start + (before.end - before.start) if isinstance(start, datetime) else None)
            note = f"moved from {full_words(old.start)}"
            ledger.change(
                turn, tracked, f"moved to {full_words(start)}", quote, start=start, end=end, status=status, note=note
            )
        elif ledger.may_open(turn, start):
            how = "arranged with" if agreed else "proposed to" if offer.by_user else "proposed by"
            note = f"{how} {full_name(offer.who)}"
            event = Event("", offer.title, start, span(start, end, ledger.zone)[1], source="mail", note=note)
            tracked = Tracked(event, [offer.anchor], who=offer.who, people=(offer.who.email,), quote=offer.quote)
            ledger.open(turn, tracked, "agreed" if agreed else "proposed").set(status=status)

    def _accept(self, turn: Turn, offer: Offer, cue: Cue, said: tuple[Mention, ...]) -> bool:
        event, offered = self._movable(turn), [date for date in offer.dates if date.exact]
        picked = [date for date in offered if any(self._picks(answer, date) for answer in said)]
        named = [self._on_known_day(turn, date) for date in said if date.exact]
        if time := next(iter(picked or named or offered), None):
            start, end = time.start, time.end
        elif event and offer.dates and (same_hour := self._same_hour(event.record, offer.dates[0])):
            start, end = same_hour, None
        else:
            return False
        self._place(turn, offer, start, end, cue.sentence, agreed=True)
        if (event := self._event(turn)) and event.record.note.startswith("proposed"):
            event.set(note=f"agreed with {full_name(offer.who)}")
        del self._offers[turn.thread]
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

    def _move_by_statement(self, turn: Turn, cue: Cue) -> None:
        if not (event := self._event(turn, cue.dates[:-1]) or self._movable(turn)):
            return
        date = self._new_times(turn, cue.dates)[-1]
        keeps_hour = turn.own.cue("meeting") or "same" in words(cue.sentence)
        start = date.start if date.exact else self._same_hour(event.record, date) if keeps_hour else None
        if start and start != event.record.start:
            anchor, asks = anchor_of(turn.reading, cue.sentence), cue.sentence.endswith("?")
            dates = (replace(date, start=start, exact=True),)
            offer = Offer(turn.sent, event.who, event.record.title, cue.sentence, anchor, dates, event.record)
            self._offers[turn.thread] = offer
            self._place(turn, offer, start, date.end, cue.sentence, agreed=not asks)

    def _decline(self, turn: Turn, offer: Offer | None, cue: Cue) -> None:
        tracked = self._event(turn, cue.dates)
        if not tracked or not (turn.sent or len(tracked.people) <= 1):
            return
        if offer and offer.replaced and offer.by_user != turn.sent:
            old = offer.replaced
            self._ledger.change(
                turn,
                tracked,
                "the move was refused",
                cue.sentence,
                start=old.start,
                end=old.end,
                status=old.status,
                note=old.note,
            )
            del self._offers[turn.thread]
        elif not cue.dates or any(self._is_about(date, tracked.record) for date in cue.dates):
            self._ledger.change(turn, tracked, "declined", cue.sentence, status="cancelled")
            self._vacated[turn.thread] = tracked

    def _is_about(self, date: Mention, event: Event) -> bool:
        return not date.has_day or self._ledger.day(date.start) == self._ledger.day(event.start)

    def _cancel(self, turn: Turn, cue: Cue) -> None:
        ledger = self._ledger
        offer = self._offers.pop(turn.thread, None)
        if tracked := self._event(turn, cue.dates) or self._named_event(turn, cue):
            ledger.change(turn, tracked, "cancelled", cue.sentence, status="cancelled")
            self._vacated[turn.thread] = tracked
        if tracked or offer:
            for task in ledger.pending(turn):
                if task.role in ("reply", "rsvp"):
                    ledger.change(turn, task, "the meeting is off", cue.sentence, status="dropped", reply_by=None)
