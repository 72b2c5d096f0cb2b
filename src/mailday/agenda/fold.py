"""The fold: mail, calendars and decisions, in date order, to records. `finishing` ends it."""

from collections import deque
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from msgspec import Struct

from mailday.agenda import bills, followups, suggestions, tasks
from mailday.agenda.carry_out import carry_out
from mailday.agenda.decisions import Decision
from mailday.agenda.finishing import Walked
from mailday.agenda.fraud import remember_payee
from mailday.agenda.invitations import Expander, Invitations
from mailday.agenda.ledger import Ledger, Turn
from mailday.agenda.meetings import Meetings, Offer
from mailday.agenda.overrides import apply_target, record_targets
from mailday.agenda.threads import thread_numbers
from mailday.agenda.tracked import MailNote, Tracked
from mailday.calendars.entries import Entry
from mailday.core.records import DateMention, Task
from mailday.core.settings import Settings
from mailday.core.times import instant, span
from mailday.mail.message import Flag
from mailday.planner.extract import Found, received_actions, reply_to, sent_actions
from mailday.reader.reading import Mail
from mailday.text.facts import Intent
from mailday.text.names import full_name
from mailday.triage.asks import Ask
from mailday.triage.judge import NOISE, Assessment, Judge

_RECENT = timedelta(days=7)


class Sources(Struct, frozen=True):
    mails: Sequence[Mail]
    calendar: Sequence[Entry]
    decisions: Sequence[Decision]  # those that stand, oldest first


def fold(sources: Sources, judge: Judge, settings: Settings, now: datetime, expand: Expander) -> Walked:
    return _Fold(sources, judge, settings, now, expand).run()


def _order(mail: Mail) -> tuple[datetime, int, str, str, str]:
    message = mail.message
    return mail.reading.at, len(message.references), message.author.email, message.subject, message.text


class _Fold:
    def __init__(self, sources: Sources, judge: Judge, settings: Settings, now: datetime, expand: Expander) -> None:
        self.judge = judge
        self.decisions = sources.decisions
        self.ledger = Ledger(settings, judge.me, now)
        mails = sorted((m for m in sources.mails if m.reading.at <= now and Flag.DRAFT not in m.flags), key=_order)
        self.turns: list[tuple[Turn, Assessment | None]] = []
        for mail, thread in zip(mails, thread_numbers(mails), strict=True):
            sent = judge.me.wrote(mail)
            turn = Turn(mail, thread, sent, Flag.DELETED not in mail.flags)
            self.turns.append((turn, None if sent else judge.assess(mail)))
        credible = (
            turn
            for turn, assessment in self.turns
            if not (assessment and assessment.verdict.category in NOISE and not turn.message.references)
        )
        self.invitations = Invitations(self.ledger, sources.calendar, credible, expand)
        self.meetings = Meetings(self.ledger)

    def run(self) -> Walked:
        ledger, placed = self.ledger, set()
        waiting = deque(record_targets(self.decisions))
        answers: dict[int, str] = {}
        for turn, assessment in self.turns:
            while waiting and waiting[0][0].at < turn.at:
                decision, place, target = waiting.popleft()
                if apply_target(ledger, decision, target, last_chance=False):
                    placed.add((decision.number, place))
            if assessment is None:
                self._sent(turn)
            elif assessment.verdict.category != "spam":
                answers[turn.mail.key] = self._received(turn, assessment)
        self.invitations.settle()
        self._note_recent(answers)
        return Walked(ledger.agenda, frozenset(placed))

    def _sent(self, turn: Turn) -> None:
        ledger = self.ledger
        if turn.message.origin == "auto_reply":
            return
        self.invitations.hear(turn)
        settled = not turn.reading.entries and self.meetings.hear(turn)
        for found in sent_actions(turn.mail, ledger.me):
            if not (settled and found.role == "proposal"):
                carry_out(ledger, self.meetings, turn, found)
        tasks.hear_user(ledger, turn)
        bills.hear_user(ledger, turn)
        suggestions.hear_user(ledger, turn)
        followups.hear_user(ledger, turn, settled=settled)

    def _received(self, turn: Turn, assessment: Assessment) -> str:
        """Returns the title of the follow-up that this mail closed, if it closed one."""
        ledger, settled, earlier = self.ledger, False, self.meetings.offer(turn)
        self.invitations.hear(turn)
        bills.hear_other(ledger, turn)
        answer = followups.hear_other(ledger, turn)
        if turn.message.origin in ("person", "list") and not turn.message.failed_dmarc:
            tasks.hear_other(ledger, turn)
            settled = not turn.reading.entries and self.meetings.hear(turn)
        actions = [f for f in received_actions(turn.mail, assessment) if not (settled and f.role == "proposal")]
        made = [task for found in actions if (task := carry_out(ledger, self.meetings, turn, found))]
        if turn.message.origin == "robot" and turn.own.cue("awaits_you", "subject awaits_you"):
            for task in made:
                tasks.date_approval(ledger, turn, task)
        remember_payee(ledger, turn)
        only_times = settled and all(ask.intent.kind == "proposal" for ask in assessment.asks)
        offer = self.meetings.offer(turn)
        offer = None if offer is earlier else offer
        if earlier and offer:
            self._follow_new_time(turn, earlier, offer)
        if assessment.verdict.needs_reply and not only_times:
            self._owe_reply(turn, assessment, actions, made, offer)
        if Flag.ANSWERED in turn.mail.flags:
            for task in ledger.pending(turn):
                if turn.mail.key in task.messages:
                    tasks.answered(ledger, turn, task, "marked as answered")
        return answer

    def _follow_new_time(self, turn: Turn, earlier: Offer, offer: Offer) -> None:
        """The reply that was owed to one time is now owed to the other."""
        for task in self.ledger.pending(turn):
            if task.role == "reply" and offer.dates and (task.ends or task.quote == earlier.quote):
                intent = next((one for one in turn.own.intents if one.sentence == offer.quote), None)
                intent = intent or Intent("proposal", offer.quote, offer.title, "", 1)
                title = reply_to(turn.reading, Ask(intent, turn.message.author, "user"), False).action.title
                task.quote, task.ends = offer.quote, self._last_end(turn, [date.public() for date in offer.dates])
                self.ledger.change(turn, task, "another time was proposed", offer.quote, heard=True, title=title)

    def _last_end(self, turn: Turn, times: list[DateMention]) -> datetime | None:
        """When an answer to these times comes too late."""
        ends = [span(date.start, date.end, self.ledger.zone)[1] for date in times if date.start]
        return max(ends) if ends and ends[-1] > turn.at and all(date.exact for date in times) else None

    def _owe_reply(
        self, turn: Turn, assessment: Assessment, actions: list[Found], made: list[Tracked[Task]], offer: Offer | None
    ) -> None:
        ledger, verdict = self.ledger, assessment.verdict
        meeting = next((found for found in actions if found.action.type == "schedule"), None)
        times = [date for date in meeting.action.dates if date.start] if meeting else []
        if meeting and meeting.role == "proposal" and offer:
            times = [date.public() for date in offer.dates]  # a bare time is on the meeting's day
        spans = [span(date.start, date.end, ledger.zone) for date in times if date.start]
        task: Tracked[Task] | None
        if meeting and meeting.role == "invitation":
            task = self.invitations.rsvp(turn, meeting)
        elif made:
            task = min(made, key=lambda tracked: ledger.day(tracked.record.due or date.max))
        else:
            ask = next((ask for ask in assessment.asks if ask.wants_reply), None)
            found = reply_to(turn.reading, ask, verdict.category == "urgent_customer")
            task = tasks.take_task(ledger, turn, found, Task("", found.action.title, priority=found.action.priority))
            if task and task.role == "reply" and spans and all(date.exact for date in times):
                task.ends = self._last_end(turn, times)
        if task and turn.opens:
            ahead = [start for start, end in spans if end > turn.at]
            tasks.owe_reply(ledger, turn, task, assessment.unlearned_priority, min(ahead, default=None))
            suggestions.attach(ledger, turn, task)

    def _note_recent(self, answers: dict[int, str]) -> None:
        agenda = self.ledger.agenda
        acted = {key for tracked in agenda.everything() for key in tracked.messages}
        since = instant(self.ledger.day(self.ledger.now) - _RECENT, self.ledger.zone)
        for turn, assessment in self.turns:
            if assessment and turn.opens and turn.at >= since:
                key, message, verdict = turn.mail.key, turn.message, assessment.verdict
                about = turn.at, full_name(message.author), message.subject, verdict.category, verdict.priority
                seen = Flag.SEEN in turn.mail.flags
                note = MailNote(key, message.id, *about, verdict.reason, answers.get(key, ""), key in acted, seen)
                agenda.recent.append(note)
