"""Free times to offer."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import accumulate, groupby, islice, tee

from mailday.core.records import Slot
from mailday.core.settings import Settings
from mailday.core.times import DAY, local
from mailday.planner.memory import Memory

_MOST = 3
_STEP = timedelta(minutes=30)
_NOTICE = timedelta(minutes=30)
_APART = timedelta(hours=2)
_DAYS_SEARCHED = 90


def free_slots(
    asked: Sequence[Slot], length: timedelta, memory: Memory, settings: Settings, now: datetime, start: date
) -> list[Slot]:
    """Up to three, inside the asked ranges if they have room, else from `start` on."""
    today = local(now, settings.tz).date()
    taken = sorted((slot for slot, _ in memory.busy(settings.tz)), key=lambda slot: slot.start)
    busy_until = list(accumulate((slot.end for slot in taken), max))

    def is_free(slot: Slot) -> bool:
        begun = bisect_left(taken, slot.end, key=lambda other: other.start)
        return not begun or busy_until[begun - 1] <= slot.start

    def search(first: date, last: date) -> Iterator[Slot]:
        first = max(first, today)
        for offset in range(min((last - first).days + 1, _DAYS_SEARCHED)):
            for slot in _working_slots(first + offset * DAY, length, settings):
                if slot.start >= now + _NOTICE and is_free(slot):
                    yield slot

    inside = (
        slot
        for window in sorted(asked, key=lambda window: window.start)
        for slot in search(window.start.date(), window.end.date())
        if window.start <= slot.start and slot.end <= window.end
    )
    return _choose(inside, memory) or _choose(search(start, date.max), memory)


def _choose(free: Iterable[Slot], memory: Memory) -> list[Slot]:
    """A time that another reply offers is taken only if there is no other."""
    first_try, second_try = tee(free)
    return _spread(slot for slot in first_try if not memory.is_offered(slot)) or _spread(second_try)


def _working_slots(day: date, length: timedelta, settings: Settings) -> Iterator[Slot]:
    if day.weekday() in settings.work_days:
        start, close = (local(datetime.combine(day, hour), settings.tz) for hour in settings.work_hours)
        length = min(length, close - start)
        while start + length <= close:
            yield Slot(start, start + length)
            start += _STEP


def _spread(slots: Iterable[Slot]) -> list[Slot]:
    """A real choice: different days where there are any, else hours apart."""
    days = [list(day) for _, day in islice(groupby(slots, key=lambda slot: slot.start.date()), _MOST)]
    chosen = {day[0].start: day[0] for day in days}
    for slot in (slot for day in days for slot in day):
        if len(chosen) < _MOST and all(abs(slot.start - start) >= _APART for start in chosen):
            chosen[slot.start] = slot
    return [chosen[start] for start in sorted(chosen)]
