"""The action planner: five ordered rules, then the conflict and duplicate checks."""

import re
from datetime import datetime, timedelta

from msgspec import Struct

from mailday.core.records import Action, Priority, Slot, When
from mailday.core.settings import Settings
from mailday.core.times import DEFAULT_LENGTH, day_of, instant, localised, span
from mailday.planner import replies
from mailday.planner.calls import Advice, ComposeReply, CreateTask, NotifyUser, ReplyIntent, ScheduleEvent
from mailday.planner.memory import Memory
from mailday.planner.priority import priority_of
from mailday.planner.slots import free_slots
from mailday.reader.bills import asks_payment, payment_terms
from mailday.text.cues import cue_names
from mailday.text.sentences import split_sentences

_KEYWORDS = re.compile(r"\b(?:invoice|due|payment|amount)\b", re.IGNORECASE)
_USUAL_TERMS_DAYS = 14
_CONFLICT_PENALTY = 0.25
_LOW_CONFIDENCE = 0.5


class Planner(Struct, frozen=True):
    """Decides on one action."""

    action: Action
    memory: Memory
    settings: Settings
    now: datetime

    def advise(self) -> Advice:
        decided = self._five_rules() or self._open_cases()
        if isinstance(decided.call, ScheduleEvent):
            decided = self._conflict(decided) or decided
        if decided.call:
            decided = self._duplicate(decided) or decided
        return decided

    def _five_rules(self) -> Advice | None:
        action = self.action
        if action.type == "invoice" or self._has_billing_keywords():
            return self._invoice_task(0.95, "Invoice detected; requires payment action")
        if action.type == "schedule" and action.dates:
            if time := self._earliest_exact():
                return self._schedule_event(0.9, "Exact time provided", time)
            return self._offer_slots(0.7, "Ambiguous time — ask for confirmation")
        if action.type == "task" and not action.dates:
            return self._create_task(0.8, "General task with no due date", None, self._priority())
        if action.type == "delegate" and action.contacts:
            reason = "Delegation detected — prepare reply or forward template"
            return self._compose_reply(0.85, reason, "delegate", [], replies.hand_over(action))
        if action.type == "info" or action.confidence < _LOW_CONFIDENCE:
            return Advice(None, 0.6, "No action required")
        return None

    def _open_cases(self) -> Advice:
        if self.action.type == "schedule":
            return self._offer_slots(0.7, "No time proposed — offer free slots")
        reason = "Task with a due date" if self.action.type == "task" else "Delegation with no contact"
        return self._create_task(0.8, reason, deadline_of(self.action, self.settings), self._priority())

    def _conflict(self, decided: Advice) -> Advice | None:
        wanted = self._earliest_exact()
        if not wanted or (other := self.memory.conflict(wanted, self.settings.tz)) is None:
            return None
        reason = f"Conflicts with {f'“{other}”' if other else 'another commitment'} — offer other times"
        return self._offer_slots(round(decided.confidence - _CONFLICT_PENALTY, 2), reason, wanted)

    def _duplicate(self, decided: Advice) -> Advice | None:
        if not (task := self.memory.duplicate(self.action, self.now, self.settings.tz)):
            return None
        message = f"This repeats the task “{task.title}”, so no second one was made."
        notice = NotifyUser(task.id, f"mailday:task/{task.id}", message)
        return Advice(notice, decided.confidence, "A similar task already exists")

    def _has_billing_keywords(self) -> bool:
        text = self.action.body or self.action.description
        if not _KEYWORDS.search(text):
            return False
        if self.settings.invoice_keywords == "literal":
            return True
        # A payment that people mean to talk about is not one to make.
        return asks_payment(text) and asks_payment(_without_talk(text))

    def _priority(self) -> Priority:
        action = self.action
        stated = priority_of(f"{action.title}\n\n{action.description}\n\n{action.body}")
        return action.priority if stated == "medium" else stated

    def _earliest_exact(self) -> Slot | None:
        times = [Slot(*span(d.start, d.end, self.settings.tz)) for d in self.action.dates if d.exact and d.start]
        return min(times, key=lambda slot: slot.start, default=None)

    def _invoice_task(self, confidence: float, reason: str) -> Advice:
        if due := deadline_of(self.action, self.settings):
            return self._create_task(confidence, reason, due, "high")
        text = self.action.body or self.action.description
        terms = payment_terms(text.partition("\n")[0] if text.startswith("Terms:") else text)
        days = _USUAL_TERMS_DAYS if terms is None else terms
        due = day_of(self.action.received_at or self.now, self.settings.tz) + timedelta(days=days)
        basis = f"{days} days after receipt" if terms is None else "from the payment terms"
        return self._create_task(confidence, reason, due, "high", f"Due date inferred: {basis}.")

    def _create_task(
        self, confidence: float, reason: str, due: When | None, priority: Priority, remark: str = ""
    ) -> Advice:
        notes = f"{self.action.description} {remark}".strip()
        return Advice(CreateTask(self._title(), due, priority, notes), confidence, reason)

    def _schedule_event(self, confidence: float, reason: str, time: Slot) -> Advice:
        return Advice(ScheduleEvent(self._title(), time.start, time.end, self._addresses()), confidence, reason)

    def _offer_slots(self, confidence: float, reason: str, taken: Slot | None = None) -> Advice:
        zone = self.settings.tz
        asked = [Slot(*span(date.start, date.end, zone)) for date in self.action.dates if date.start]
        length = taken.end - taken.start if taken else DEFAULT_LENGTH
        start = day_of(min((slot.start for slot in asked), default=self.now), zone)
        slots = free_slots(asked, length, self.memory, self.settings, self.now, start)
        intent: ReplyIntent = "propose_alternatives" if taken else "confirm_time"
        return self._compose_reply(
            confidence, reason, intent, slots, replies.offer(self.action, slots, zone, taken, asked)
        )

    def _compose_reply(
        self, confidence: float, reason: str, intent: ReplyIntent, slots: list[Slot], body: str
    ) -> Advice:
        return Advice(ComposeReply(intent, self._addresses(), slots, body), confidence, reason)

    def _addresses(self) -> list[str]:
        return [contact.email or contact.name for contact in self.action.contacts]

    def _title(self) -> str:
        return self.action.title or self.action.description or f"Handle {self.action.id}"


def _without_talk(text: str) -> str:
    sentences = split_sentences(text)
    kept = [sentence for sentence in sentences if "money_talk" not in cue_names(sentence)]
    return text if kept == sentences else "\n\n".join(kept)


def deadline_of(action: Action, settings: Settings) -> When | None:
    """The action's first date. Work for a stretch of time is due on its last working day."""
    first = next((date for date in action.dates if date.start), None)
    if first is None or first.start is None:
        return None
    if first.exact:
        return localised(first.start, settings.tz)
    day = day_of(first.end or first.start, settings.tz)
    begins = instant(first.start, settings.tz).date()
    last = day
    while day > begins and day.weekday() not in settings.work_days and action.type != "invoice":
        day -= timedelta(days=1)
    # Said on a Saturday, "this week" is the one that comes.
    if action.received_at and day < day_of(action.received_at, settings.tz) <= last:
        return day + timedelta(days=7) if (last - begins).days < 7 else last
    return day
