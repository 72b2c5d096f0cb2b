"""Times of day and lengths of time as the text gives them."""

from datetime import date, timedelta
from typing import NamedTuple

from mailday.text.dates.arithmetic import MINUTES_IN, shift
from mailday.text.dates.periods import Period

NOON, LAST_MINUTE = 12 * 60, 24 * 60 - 1
PARTS = {
    "morning": (8 * 60, NOON),
    "lunch": (NOON, 14 * 60),
    "afternoon": (NOON, 17 * 60),
    "evening": (17 * 60, 21 * 60),
    "night": (19 * 60, LAST_MINUTE),
}
_WORK_STARTS, _WORK_ENDS = 9 * 60, 17 * 60
_FIRST_MORNING_HOUR = 8  # a bare "at 7" is in the evening, a bare "at 8" in the morning


class Clock(NamedTuple):
    hour: int
    minute: int = 0  # negative in "ten to four"
    fixed: bool = False  # on the 24-hour clock, so no half of the day is left to guess
    doubt: str = ""

    def readings(self) -> tuple[int, ...]:
        """Minutes after midnight, the earlier first."""
        if self.fixed or self.hour > 12:
            return (self.hour * 60 + self.minute,)
        early = (self.hour * 60 + self.minute) % NOON
        return early, early + NOON

    def likely(self, part: str) -> int:
        early, *late = self.readings()
        if not late or part == "morning" or (part == "night" and early < 5 * 60):
            return early
        in_afternoon = early < (_FIRST_MORNING_HOUR * 60 - 30) or (part not in ("", "lunch"))
        return late[0] if in_afternoon else early


class Length(NamedTuple):
    """Counts of units, the largest unit first."""

    counts: tuple[tuple[float, str], ...]

    @property
    def unit(self) -> str:
        return self.counts[-1][1]

    @property
    def on_clock(self) -> bool:
        return self.unit in MINUTES_IN

    def after(self, day: date, sign: int = 1) -> date:
        for count, unit in self.counts:
            if unit not in MINUTES_IN:
                day = shift(day, unit, sign * count)
        return day

    def elapsed(self, day: date, sign: int = 1) -> timedelta:
        minutes = sum(count * MINUTES_IN.get(unit, 0) for count, unit in self.counts)
        return self.after(day, sign) - day + timedelta(minutes=sign * minutes)


class Hours(NamedTuple):
    """A time of day or a range of them. A `window` is room for something, not the time of it."""

    start: Clock | None = None
    end: Clock | None = None
    part: str = ""
    zone: str = ""
    length: Length | None = None
    window: bool = False
    due: bool = False
    doubt: str = ""

    def minutes(self) -> tuple[int, int | None]:
        """Start and end after midnight. An end on the next day is beyond 24 hours."""
        if self.start and self.end:
            return self._range(self.start, self.end)
        if self.end:
            end = self.end.likely(self.part)
            return (_WORK_STARTS if end > _WORK_STARTS else 0), end
        if not self.start:
            return PARTS[self.part]
        start = self.start.likely(self.part)
        return start, (_WORK_ENDS if start < _WORK_ENDS else LAST_MINUTE) if self.window else None

    def _range(self, first: Clock, second: Clock) -> tuple[int, int]:
        """The end that says its half of the day settles the other: the range is the shortest that fits."""
        starts, ends = first.readings(), second.readings()
        if len(starts) == len(ends):
            starts = (first.likely(self.part),)
        length, start = min(((end - start - 1) % (24 * 60) + 1, start) for start in starts for end in ends)
        return start, start + length


class Moment(NamedTuple):
    """All that one phrase says."""

    period: Period | None = None
    hours: Hours | None = None
    until: "Moment | None" = None  # the far end of "Monday 3pm to Tuesday 5pm"
    from_now: tuple[Length, int] | None = None  # "in two hours", and with -1 "two hours ago"
    lasting: bool = False  # "the next two hours"
    time_first: bool = False  # "4pm on Monday", whose time carries on to the days that follow

    @property
    def doubt(self) -> str:
        if self.period and self.hours:
            return "alone" if self.hours.doubt == "alone" else ""
        part = self.period or self.hours
        return part.doubt if part else ""

    @property
    def due(self) -> bool:
        return any(part and part.due for part in (self.period, self.hours))
