"""Why one duty matters more than another. The same signals give its place and its reason."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from mailday.agenda.focus.duties import Duty, late_from
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.core.phrasing import count
from mailday.core.records import IMPORTANT, LOW, URGENT, FocusSignal, When
from mailday.core.settings import Settings
from mailday.core.times import DAY, day_of, day_words, localised, when_words
from mailday.text.names import first_name

# Points by working days to go, as (at most this many, points). Lateness counts for less as it grows old.
_FOR_A_DEADLINE = ((-6, 10), (-3, 18), (-2, 26), (-1, 34), (0, 52), (1, 36), (3, 16), (5, 6))
_FOR_A_WISH = ((-6, 6), (-3, 14), (-1, 22), (0, 20), (1, 10))
_FRESH_CHASE = 3  # working days
_UNSURE, _SURE = 0.65, 0.85
_LARGE_SUM, _LIKE_THE_DOLLAR = 1000, ("USD", "EUR", "GBP", "CHF", "CAD", "AUD")

STARTS_TODAY = 35
PINNED = 200
_SOON = timedelta(minutes=30)


class Scales:
    """Weighs duties on one day."""

    def __init__(self, day: date, now: datetime, settings: Settings) -> None:
        self._day, self._now, self._settings = day, now, settings

    def signals(self, duty: Duty) -> list[FocusSignal]:
        """Empty if it is not for this day: it is far off, pinned to a later day, or awaited and not yet late."""
        record, timing = duty.record, self._timing(duty)
        if pin := record.pinned_to:
            if self._day_of(pin) > self._day:
                return []
            is_today = self._day_of(pin) == self._day
            name = f"you pinned it to {self._words(pin)}" if is_today else f"you meant to do it {self._words(pin)}"
            is_later = isinstance(pin, datetime) and pin > self._now + _SOON  # it leads when its time has come
            timing.insert(0, FocusSignal(name, 0 if is_later else PINNED if is_today else 30))
        if not timing and (duty.deadline or duty.wanted or getattr(record, "wait_for", None)):
            return []
        return [*(timing or [FocusSignal("it has no date", 0)]), *self.stakes(duty)]

    def stakes(self, duty: Duty) -> list[FocusSignal]:
        """All but its dates."""
        tracked = duty.tracked
        own = self._of_bill(tracked) if isinstance(tracked, TrackedBill) else self._of_task(tracked)
        return [*_steering(tracked.stakes.ruled), *own]

    def _day_of(self, when: When) -> date:
        return day_of(when, self._settings.tz)

    def _words(self, when: When) -> str:
        return when_words(localised(when, self._settings.tz), self._day)

    def days_to(self, when: When) -> int:
        """Working days, as far as the tables look. What falls on a day off is for the working day before it."""
        distance = max(-14, min((self._day_of(when) - self._day).days, 14))
        between = (
            self._day + offset * DAY for offset in (range(1, distance + 1) if distance >= 0 else range(distance, 0))
        )
        days = sum(day.weekday() in self._settings.work_days for day in between)
        return min(-days, -1) if distance < 0 else days

    def _timing(self, duty: Duty) -> list[FocusSignal]:
        found = []
        if due := duty.deadline:
            is_late, days = late_from(due, self._settings.tz) <= self._now, self.days_to(due)
            points = _points(_FOR_A_DEADLINE, days) + 5 * (isinstance(due, datetime) and 0 <= days <= 1)
            verb = "due" if duty.record.due else "it is for"
            found.append(FocusSignal(f"{'was ' * is_late}{verb} {self._words(due)}", points))
        if wanted := duty.wanted:
            found.append(self._wish(duty, wanted))
        best = max(found, key=lambda signal: signal.points, default=None)
        return [best] if best and best.points > 0 else []

    def _wish(self, duty: Duty, wanted: When) -> FocusSignal:
        days, tracked = self.days_to(wanted), duty.tracked
        points = _points(_FOR_A_WISH, days)
        if isinstance(tracked, TrackedBill):
            return FocusSignal(f"{'was ' * (days < 0)}probably due {self._words(wanted)}", points)
        if tracked.stuck:
            return FocusSignal(tracked.stuck, points + 15)
        if tracked.record.wait_for and tracked.record.due:
            is_late = self._day_of(wanted) <= self._day
            return FocusSignal(f"was expected {self._words(tracked.record.due)}: chase it", points * is_late)
        who = first_name(tracked.who) or "somebody"
        if tracked.opened_at and days <= 0:
            since = day_words(self._day_of(tracked.opened_at), self._day)
            return FocusSignal(f"{who} waits" if since == "today" else f"{who} has waited since {since}", points)
        return FocusSignal(f"{who} waits for you", points)

    def _of_bill(self, tracked: TrackedBill) -> Iterator[FocusSignal]:
        is_large = (tracked.record.amount or 0) >= _LARGE_SUM and tracked.record.currency in _LIKE_THE_DOLLAR
        yield FocusSignal("a large sum is owed", 12) if is_large else FocusSignal("money is owed", 6)
        if tracked.invoice and tracked.invoice.kind in ("failed", "reminder"):
            yield FocusSignal("a payment failed" if tracked.invoice.kind == "failed" else "you were reminded", 10)
        if tracked.stakes.is_strangers_call:
            yield FocusSignal("its sender is new to you", -6)

    def _of_task(self, tracked: TrackedTask) -> Iterator[FocusSignal]:
        task, stakes, who = tracked.record, tracked.stakes, first_name(tracked.who) or "somebody"
        if task.priority == "high":
            yield FocusSignal("urgent", 18)
        elif task.priority == "low" and (not task.due or "priority" in tracked.decided):
            yield FocusSignal("no rush", -15)
        if stakes.replied and tracked.role == "ask":
            yield FocusSignal("you have replied, so it may be done", -12)
        elif stakes.chased and not stakes.replied and self.days_to(stakes.chased) >= -_FRESH_CHASE:
            times = f"asked {count(stakes.chases + 1, 'time')}" if stakes.chases > 1 else "asked again"
            yield FocusSignal(f"{who} {times}", 14 + 4 * min(stakes.chases - 1, 2))
        if task.status == "doing":
            yield FocusSignal("you have started it", 10)
        if tracked.role == "promise" and tracked.who.email:
            yield FocusSignal(f"you promised {who}", 10)
        elif tracked.role == "own" or tracked.decided:
            yield FocusSignal("you set it yourself", 8)
        elif not task.wait_for:
            yield from _of_an_ask(tracked, who)


def _points(table: tuple[tuple[int, int], ...], days: int) -> int:
    return next((points for most, points in table if days <= most), 0)


def _steering(priority: int | None) -> list[FocusSignal]:
    if priority is None or LOW < priority < IMPORTANT:
        return []
    if priority <= LOW:
        return [FocusSignal("your rules put it low", -35)]
    return [
        FocusSignal("your rules put it on top", 45) if priority >= URGENT else FocusSignal("your rules raise it", 28)
    ]


def _of_an_ask(tracked: TrackedTask, who: str) -> Iterator[FocusSignal]:
    stakes = tracked.stakes
    if tracked.role == "rsvp":
        yield FocusSignal("only a yes or no is wanted", -16)
    elif tracked.to_group:
        yield FocusSignal("others were asked too", -6)
    elif stakes.asker == "circular":
        yield FocusSignal("it went to many", -6)
    elif stakes.asker != "tool" and stakes.sure >= _SURE:
        yield FocusSignal(f"{who} asked you directly", 9 if stakes.asker == "known" else 6)
    if stakes.is_chat:
        yield FocusSignal("it is social", -12)
    if stakes.sure < _UNSURE:
        yield FocusSignal("it may not be for you", -12)


def may_lead(duty: Duty) -> bool:
    """What may be a fraud never does. A stranger's call for money does once the user has taken it up."""
    tracked = duty.tracked
    is_vouched = bool(tracked.decided) or (tracked.stakes.ruled or 0) >= IMPORTANT
    return not duty.record.warning and (is_vouched or not tracked.stakes.is_strangers_call)
