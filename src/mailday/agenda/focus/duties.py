"""The open records as focus weighs them: when each is wanted, and how long it takes."""

from collections.abc import Iterator
from datetime import date, datetime, tzinfo

from msgspec import Struct

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.tasks import ANSWERED_BY_WORDS, TrackedTask, is_snoozed
from mailday.core.records import Bill, Task, When
from mailday.core.times import DAY, day_of, instant

SHORT_REPLY = 10  # minutes
_PAYMENT = _CLICK = 10
_USUAL = 30
_LENGTHS = {
    15: "tell let confirm approve sign pay book order call ring phone email text ask answer reply forward cancel renew",
    45: "review read check proofread update fix investigate look",
    60: "write draft prepare create build design plan finish make analyse analyze",
}
_BY_VERB = {verb: minutes for minutes, verbs in _LENGTHS.items() for verb in verbs.split()}


class Duty(Struct, frozen=True):
    tracked: TrackedTask | TrackedBill
    deadline: When | None = None  # somebody named it
    wanted: When | None = None  # Mailday's own day for it: a reply's, or an inferred one
    minutes: int = _USUAL
    is_short: bool = False  # a few words settle it

    @property
    def record(self) -> Task | Bill:
        return self.tracked.record

    @property
    def title(self) -> str:
        return self.tracked.title_of(self.record)  # type: ignore[arg-type]


def late_from(when: When, zone: tzinfo) -> datetime:
    return instant(when if isinstance(when, datetime) else when + DAY, zone)


def duties_on(agenda: Agenda, day: date, now: datetime) -> Iterator[Duty]:
    """What is open then. A snooze is over on its day, if that day is looked at beforehand."""
    zone = agenda.settings.tz
    wakes = now if day == day_of(agenda.now, zone) else instant(day + DAY, zone) - DAY.resolution
    for bill in agenda.bills:
        if bill.record.status == "open" and not is_snoozed(bill.record, wakes, zone):
            due, inferred = bill.record.due, bill.record.due_inferred
            yield Duty(bill, None if inferred else due, due if inferred else None, _PAYMENT)
    for task in agenda.tasks:
        if task.is_pending(now) and not is_snoozed(task.record, wakes, zone):
            yield _duty_of(task, zone)


def _duty_of(tracked: TrackedTask, zone: tzinfo) -> Duty:
    task = tracked.record
    if task.wait_for:  # all that the user can do is to chase it, once it is late
        late = task.due and day_of(task.due, zone) + DAY
        wanted = day_of(tracked.changed_at, zone) if tracked.stuck and tracked.changed_at else late
        return Duty(tracked, None, wanted, task.minutes or SHORT_REPLY, True)
    is_inferred = tracked.due_inferred and "due" not in tracked.decided
    deadline = None if is_inferred else task.due
    if deadline is None and tracked.ends and not is_inferred:
        deadline = day_of(tracked.ends - DAY.resolution, zone)
    is_short = tracked.role in ANSWERED_BY_WORDS and (task.minutes or 0) <= SHORT_REPLY
    usual = SHORT_REPLY if is_short else _CLICK if task.link else _BY_VERB.get(tracked.verb, _USUAL)
    return Duty(tracked, deadline, task.due if is_inferred else task.reply_by, task.minutes or usual, is_short)
