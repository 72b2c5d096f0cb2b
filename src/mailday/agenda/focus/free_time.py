"""Working hours less meetings. Times are whole minutes since 1970, so a clock change needs no care."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, tzinfo
from math import ceil
from typing import NamedTuple

from mailday.agenda.plan import takes_time
from mailday.core.records import Event, Slot
from mailday.core.settings import Settings
from mailday.core.times import DAY, local, span

NEVER = 10**10


class Stretch(NamedTuple):
    start: int
    end: int

    @property
    def minutes(self) -> int:
        return self.end - self.start

    def slot(self, zone: tzinfo) -> Slot:
        return Slot(moment_of(self.start, zone), moment_of(self.end, zone))


def minute_of(moment: datetime) -> int:
    return int(moment.timestamp() // 60)


def moment_of(minute: int, zone: tzinfo) -> datetime:
    return local(datetime.fromtimestamp(minute * 60, UTC), zone)


def working_hours(day: date, settings: Settings) -> Stretch:
    """Whether or not it is a working day."""
    return Stretch(*(minute_of(local(datetime.combine(day, hour), settings.tz)) for hour in settings.work_hours))


class FreeTime:
    """Gaps in order. Only `take` changes them."""

    def __init__(self, gaps: Iterable[Stretch]) -> None:
        self.gaps = [gap for gap in gaps if gap.minutes > 0]

    def within(self, start: int, end: int = NEVER) -> "FreeTime":
        return FreeTime(Stretch(max(gap.start, start), min(gap.end, end)) for gap in self.gaps)

    def before(self, limit: int = NEVER) -> int:
        return sum(min(gap.end, limit) - gap.start for gap in self.gaps if gap.start < limit)

    def whole(self, minutes: int) -> list[Stretch]:
        """The earliest unbroken time of that length, or nothing."""
        return next(([Stretch(gap.start, gap.start + minutes)] for gap in self.gaps if gap.minutes >= minutes), [])

    def earliest(self, minutes: int) -> list[Stretch]:
        """In as many pieces as it takes. They are shorter in all if there is not enough."""
        return [Stretch(gap.start, gap.start + length) for gap, length in _shares(self.gaps, minutes)]

    def latest(self, minutes: int, limit: int) -> list[Stretch]:
        """As `earliest`, but back from the limit."""
        gaps = (Stretch(gap.start, min(gap.end, limit)) for gap in reversed(self.gaps) if gap.start < limit)
        return [Stretch(gap.end - length, gap.end) for gap, length in _shares(gaps, minutes)]

    def take(self, pieces: Iterable[Stretch]) -> None:
        for piece in pieces:
            first = last = bisect_right(self.gaps, piece.start, key=lambda gap: gap.end)
            while last < len(self.gaps) and self.gaps[last].start < piece.end:
                last += 1
            if first < last:
                rests = Stretch(self.gaps[first].start, piece.start), Stretch(piece.end, self.gaps[last - 1].end)
                self.gaps[first:last] = [rest for rest in rests if rest.minutes > 0]


def _shares(gaps: Iterable[Stretch], minutes: int) -> Iterator[tuple[Stretch, int]]:
    for gap in gaps:
        if minutes <= 0:
            return
        yield gap, min(gap.minutes, minutes)
        minutes -= gap.minutes


def free_time(events: Iterable[Event], days: Iterable[date], settings: Settings, now: datetime) -> FreeTime:
    """What is left of those days' working hours between meetings."""
    free = FreeTime(working_hours(day, settings) for day in days).within(minute_of(now))
    busy = (span(event.start, event.end, settings.tz) for event in events if takes_time(event))
    free.take(Stretch(minute_of(start), ceil(end.timestamp() / 60)) for start, end in busy)
    return free


def free_stretches(events: Iterable[Event], day: date, settings: Settings, now: datetime) -> list[Slot]:
    return [gap.slot(settings.tz) for gap in free_time(events, [day], settings, now).gaps]


def working_days(first: date, count: int, settings: Settings) -> list[date]:
    """Among that many days from the first."""
    return [day for offset in range(count) if (day := first + offset * DAY).weekday() in settings.work_days]
