"""A message's step of the fold: each kind of record hears it, and its own actions are carried out."""

from datetime import date, datetime
from importlib import import_module
from typing import Literal, Protocol

from msgspec.structs import replace

from mailday.agenda.agenda import MailNote
from mailday.agenda.carry_out import carry_out
from mailday.agenda.impostors import remember_name
from mailday.agenda.kinds import KINDS
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.bills.fraud import has_billed_before, remember_payee
from mailday.agenda.kinds.events import Series
from mailday.agenda.kinds.events import from_mail as events
from mailday.agenda.kinds.events.meetings import Meetings, Offer
from mailday.agenda.kinds.followups import TrackedFollowup
from mailday.agenda.kinds.suggestions import from_mail as suggestions
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.kinds.tasks import opening as tasks
from mailday.agenda.kinds.tasks.bearing import verdicts
from mailday.agenda.kinds.tasks.from_mail import answered
from mailday.agenda.kinds.tasks.matching import pending
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.tracked import Tracked
from mailday.core.phrasing import shorten
from mailday.core.records import URGENT, DateMention, Task, When
from mailday.core.times import DAY, span
from mailday.mail.message import Flag
from mailday.planner.extract import Found, received_actions, reply_to, sent_actions
from mailday.reader.notices import AWAITED
from mailday.text.facts import Intent
from mailday.text.names import full_name
from mailday.triage.asks import Ask
from mailday.triage.judge import NOISE, Assessment
from mailday.triage.verdict import Verdict


class FromMail(Protocol):
    """What the `from_mail` module of each kind has."""

    def hear_other(self, ledger: Ledger, mail: ThreadedMail) -> None:
        """Received mail, before its actions are carried out."""

    def hear_user(self, ledger: Ledger, mail: ThreadedMail) -> None:
        """Sent mail, after its promises and proposals have been taken."""


_PITCH_PRIORITY = 5
_OF_MEETINGS = ("proposal", "event")
_LONGEST_SLOT = DAY / 12
_KINDS: list[FromMail] = [import_module(f"{kind.__module__}.from_mail") for kind in KINDS]


def _answer_wanted_by(mail: ThreadedMail) -> When | None:
    return next((one.start for cue in mail.own.said("answer_by") for one in cue.dates if one.role == "deadline"), None)


class MailStep:
    def __init__(self, ledger: Ledger, mail: ThreadedMail) -> None:
        self._ledger, self._mail, self._meetings = ledger, mail, Meetings(ledger, mail)

    def sent(self) -> None:
        ledger, mail = self._ledger, self._mail
        if mail.message.origin in ("auto_reply", "read_receipt"):
            return
        verdicts.weigh(ledger, mail)
        settled = self._meetings.hear()
        for found in sent_actions(mail.stored, mail.me):
            if not (settled and found.role in _OF_MEETINGS):
                carry_out(ledger, self._meetings, mail, found)
        for kind in _KINDS:
            kind.hear_user(ledger, mail)
        verdicts.set_aside(ledger, mail)

    def received(self, assessment: Assessment) -> None:
        if self._chases_a_pitch(assessment):
            verdict = Verdict("marketing", False, _PITCH_PRIORITY, "Chases a sales pitch that you have not answered.")
            assessment = Assessment(verdict, [], verdict.priority, assessment.uncorrected)
        if assessment.verdict.category != "spam":
            self._act(assessment)
        if self._mail.opens:
            self._ledger.put(self._mail.key, self._note(assessment))

    def _chases_a_pitch(self, assessment: Assessment) -> bool:
        """Alone, it reads like any colleague's reminder."""
        mail = self._mail
        if not assessment.from_stranger or mail.thread == mail.key or assessment.verdict.priority >= URGENT:
            return False
        first = self._ledger.get(MailNote, mail.thread)
        return first is not None and (first.category, first.sender) == ("marketing", mail.writer)

    def _act(self, assessment: Assessment) -> None:
        ledger, mail, meetings = self._ledger, self._mail, self._meetings
        earlier = meetings.offer
        if assessment.verdict.category not in NOISE:
            verdicts.weigh(ledger, mail)
        for kind in _KINDS:
            kind.hear_other(ledger, mail)
        settled = mail.is_from_person and meetings.hear()
        actions = [f for f in received_actions(mail.stored, assessment) if not (settled and f.role in _OF_MEETINGS)]
        made = [task for found in actions if (task := carry_out(ledger, meetings, mail, found))]
        if (mail.is_notice and not assessment.verdict.needs_reply) or mail.own.cue(*AWAITED):
            for task in made:
                tasks.date_approval(ledger, mail, task)
        remember_name(ledger, mail)
        only_times = settled and all(ask.intent.kind == "proposal" for ask in assessment.asks)
        offer = None if meetings.offer is earlier else meetings.offer
        if earlier and offer:
            self._follow_new_time(earlier, offer)
        if assessment.verdict.needs_reply and not only_times:
            self._owe_reply(assessment, actions, made, offer)
        if Flag.ANSWERED in mail.stored.flags:
            for task in pending(ledger, mail):
                if task.changed_by == mail.key:
                    answered(ledger, mail, task, "marked as answered")
        verdicts.set_aside(ledger, mail)
        self._note_stakes(assessment)
        remember_payee(ledger, mail)

    def _note_stakes(self, assessment: Assessment) -> None:
        """On the tasks and bills that this message opened or asked for again."""
        ledger, mail = self._ledger, self._mail
        duties: list[TrackedTask | TrackedBill] = [*ledger.changed(TrackedTask), *ledger.changed(TrackedBill)]
        for tracked in duties:
            stakes = tracked.stakes
            if tracked.opened_by == mail.key:
                pays = stakes.is_strangers_call or isinstance(tracked, TrackedBill)
                tracked.stakes = replace(
                    stakes,
                    asker=self._asker(assessment),
                    is_chat=mail.is_chat,
                    is_strangers_call=pays and assessment.from_stranger and not has_billed_before(ledger, mail),
                    ruled=assessment.ruled_priority,
                )
            elif stakes.chased == mail.at and assessment.ruled_priority is not None:
                tracked.stakes = replace(stakes, ruled=assessment.ruled_priority)

    def _asker(self, assessment: Assessment) -> Literal["known", "stranger", "tool", "circular"]:
        if self._mail.is_notice:
            return "tool"
        if any(ask.audience == "crowd" for ask in assessment.asks):
            return "circular"
        return "stranger" if assessment.from_stranger else "known"

    def _follow_new_time(self, earlier: Offer, offer: Offer) -> None:
        """The reply that was owed to one time is now owed to the other."""
        mail = self._mail
        for task in pending(self._ledger, mail):
            if task.role == "reply" and offer.dates and (task.ends or task.quote == earlier.quote):
                intent = next((one for one in mail.own.intents if one.sentence == offer.quote), None)
                said = intent.dates if intent and intent.dates else offer.dates
                intent = Intent("proposal", offer.quote, offer.title, mail.reading.topic, 1, said)
                title = reply_to(mail.reading, Ask(intent, mail.message.author, "user"), False).action.title
                task.quote, task.ends = offer.quote, self._last_end([date.public() for date in offer.dates])
                self._ledger.change(mail, task, "another time was proposed", offer.quote, heard=True, title=title)

    def _last_end(self, times: list[DateMention]) -> datetime | None:
        """When an answer to these times comes too late."""
        ends = [span(date.start, date.end, self._ledger.zone)[1] for date in times if date.start]
        return max(ends) if ends and ends[-1] > self._mail.at else None

    def _owe_reply(
        self, assessment: Assessment, actions: list[Found], made: list[TrackedTask], offer: Offer | None
    ) -> None:
        ledger, mail, verdict = self._ledger, self._mail, assessment.verdict
        meeting = next((found for found in actions if found.role in ("proposal", "invitation")), None)
        times = [date for date in meeting.action.dates if date.start] if meeting else []
        if meeting and meeting.role == "proposal" and offer:
            times = [date.public() for date in offer.dates]  # a bare time is on the meeting's day
        spans = [span(date.start, date.end, ledger.zone) for date in times if date.start]
        task: TrackedTask | None
        if meeting and meeting.role == "invitation":
            task = events.rsvp(ledger, mail, meeting)
        elif made:
            task = min(made, key=lambda tracked: ledger.day(tracked.record.due or date.max))
        else:
            ask = next((ask for ask in assessment.asks if ask.wants_reply), None)
            found = reply_to(mail.reading, ask, verdict.category == "urgent_customer")
            # An exact time is pencilled in as an event. A bare day would show nowhere.
            days = {ledger.day(start) for start, end in spans if end > mail.at and _LONGEST_SLOT < end - start <= DAY}
            due = _answer_wanted_by(mail) or (days.pop() if len(days) == 1 else None)
            wanted = Task("", found.action.title, due=due, priority=found.action.priority)
            task = tasks.take_task(ledger, mail, found, wanted)
            if task and task.role == "reply" and spans:
                task.ends = self._last_end(times) or task.ends
        if task and mail.opens:
            ahead = [start for start, end in spans if end > mail.at]
            tasks.owe_reply(ledger, mail, task, assessment.unlearned_priority, min(ahead, default=None))
            suggestions.attach(ledger, mail, task)

    def _note(self, assessment: Assessment) -> MailNote:
        ledger, mail, verdict = self._ledger, self._mail, assessment.verdict
        closed = [one.record.title for one in ledger.changed(TrackedFollowup) if one.record.status == "done"]
        series = (ledger.get(Series, entry.uid) for entry in mail.reading.entries if verdict.category != "spam")
        doubt = assessment.doubt
        # A guess is no reason to leave its mail unread.
        changed = (one for one in ledger.changed(Tracked) if not (isinstance(one, TrackedTask) and one.overtaken))
        return MailNote(
            mail.key,
            mail.message.id,
            mail.at,
            full_name(mail.message.author),
            mail.message.subject,
            verdict.category,
            verdict.priority,
            verdict.reason,
            answers="".join(closed[-1:]),
            acted=any(one.messages for one in changed) or any(one and one.is_shown for one in series),
            doubt=doubt.confidence if doubt else 0,
            quote=shorten(doubt.sentence, 200) if doubt else "",
            address=mail.message.author.email,
            mine=mail.mine,
            needs_reply=verdict.needs_reply,
        )
