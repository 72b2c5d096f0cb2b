"""What to do first, and when it fits: a pure function of the records and the clock."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import cached_property

from msgspec.structs import replace

from mailday.agenda.agenda import Agenda
from mailday.agenda.focus.consequence import STARTS_TODAY, Scales, may_lead
from mailday.agenda.focus.duties import SHORT_REPLY, Duty, duties_on, late_from
from mailday.agenda.focus.free_time import NEVER, FreeTime, Stretch, free_time, minute_of, working_days, working_hours
from mailday.agenda.focus.schedule import Allotment, Work, allot, bundled, lay_out
from mailday.agenda.plan import events_on, takes_time
from mailday.core.phrasing import count, length_words, sentence
from mailday.core.records import Block, Event, Focus, FocusItem, FocusSignal, Slot, Unfitted, When
from mailday.core.times import DAY, WEEKDAYS, day_of, day_words, instant, localised, span, when_words

DAYS_LOOKED_AHEAD = 28

_MOST_FIRST = 5
_STEP = 5  # minutes: blocks start on a round time
_SHORTEST_GAP = 10


class FocusDay:
    """`events` are all that take the user's time, also those that `agenda` was narrowed to leave out."""

    def __init__(self, agenda: Agenda, day: date, events: Iterable[Event], now: datetime | None = None) -> None:
        self.day, self._settings, self._zone = day, agenda.settings, agenda.settings.tz
        self._now = max(instant(now or agenda.now, self._zone), instant(day, self._zone))
        self._midnight = minute_of(instant(day + DAY, self._zone))
        self._scales = Scales(day, self._now, self._settings)
        self.duties = {duty.record.id: duty for duty in duties_on(agenda, day, self._now)}
        self.doubtful = [duty for duty in self.duties.values() if duty.record.warning]
        self._signals = {name: self._scales.signals(duty) for name, duty in self.duties.items()}
        self._events = list(events)
        free = free_time(self._events, working_days(day, DAYS_LOOKED_AHEAD, self._settings), self._settings, self._now)
        ahead = free.within(-(-(minute_of(self._now) + bool(self._now.second)) // _STEP) * _STEP)
        self._free = FreeTime(gap for gap in ahead.gaps if gap.minutes >= _SHORTEST_GAP)
        self._unpinned = FreeTime(self._free.gaps)
        self._unplaced = {name: duty.minutes for name, duty in self.duties.items()}
        self._pinned = self._place_pins()
        self._allotment = self._allot()

    def _ranked(self, names: Iterable[str]) -> list[str]:
        def rank(name: str) -> tuple[int, float, str]:
            duty = self.duties[name]
            limit = late_from(duty.deadline or duty.wanted or date(9000, 1, 1), self._zone)
            return -sum(signal.points for signal in self._signals[name]), limit.timestamp(), name

        return sorted(names, key=rank)

    def _limit(self, when: When) -> int:
        return minute_of(late_from(when, self._zone))

    def _place_pins(self) -> dict[str, list[Stretch]]:
        """Pins to a time, and to later days. One whose time is taken follows as soon as it can."""
        pins = [(instant(pin, self._zone), name) for name, one in self.duties.items() if (pin := one.record.pinned_to)]
        placed = {}
        for at, name in sorted(pins, key=lambda pin: (not self._has_hour(pin[1]), pin)):
            start, end = minute_of(at), self._limit(at.date())
            minutes = min(self.duties[name].minutes, start + self.duties[name].minutes - minute_of(self._now))
            if minutes > 0 and (self._has_hour(name) or at.date() > self.day):
                room = self._unpinned.within(start, end)
                pieces = room.whole(minutes) or room.earliest(minutes)
                self._unpinned.take(pieces)
                placed[name] = pieces
                self._unplaced[name] = minutes - sum(piece.minutes for piece in pieces)
        return placed

    def _has_hour(self, name: str) -> bool:
        return isinstance(self.duties[name].record.pinned_to, datetime)

    def _works_of(self, duty: Duty) -> Iterator[Work]:
        """The work itself if it is due at all, and a first reply if only that is owed today."""
        name, midnight = duty.record.id, self._midnight
        pin = duty.record.pinned_to and day_of(duty.record.pinned_to, self._zone)
        is_wanted = duty.wanted and day_of(duty.wanted, self._zone) <= self.day
        limit = self._limit(duty.deadline) if duty.deadline else 0
        is_ahead = limit > minute_of(self._now)
        work = Work((name,), self._unplaced[name], limit, "deadline", duty.is_short)
        if pin and pin > self.day:
            yield from [work] * (limit >= self._limit(pin))  # what its day has no room for
        elif pin == self.day:
            share = min(work.minutes, self._unpinned.before(midnight) or NEVER) if limit > midnight else work.minutes
            yield Work(work.ids, share, min(limit, midnight) if is_ahead else midnight, "pin")
            yield replace(work, minutes=work.minutes - share)
        elif is_ahead and limit <= midnight:
            yield work
        elif pin or (limit and not is_ahead) or (is_wanted and (duty.is_short or not limit)):
            yield replace(work, limit=midnight, claim="wish")
        elif limit:
            yield from [work] * (limit <= self._limit(self.day + (DAYS_LOOKED_AHEAD - 1) * DAY))
            yield from [Work(work.ids, SHORT_REPLY, midnight, "wish", True)] * bool(is_wanted)

    def _allot(self) -> Allotment:
        duties = (self.duties[name] for name in self._ranked(self.duties) if not self.duties[name].record.warning)
        works = [work for duty in duties for work in self._works_of(duty) if work.minutes]
        allotment = allot(works, self._unpinned, self._midnight)
        later = {work.ids for work in works if work.limit > self._midnight}
        for work in allotment.today:
            (name,), duty = work.ids, self.duties[work.ids[0]]
            if work.ids in later and work.claim == "deadline" and duty.deadline and self._scales.days_to(duty.deadline):
                due = when_words(localised(duty.deadline, self._zone), self.day)
                rest = self._signals[name] or [FocusSignal(f"due {due}", 0), *self._scales.stakes(duty)]
                self._signals[name] = [FocusSignal("it will not fit later, so it starts today", STARTS_TODAY), *rest]
        return allotment

    @cached_property
    def ranking(self) -> list[Duty]:
        """All that is for this day, by consequence. It is empty if nothing may lead."""
        weighed = (name for name, signals in self._signals.items() if signals)
        duties = [self.duties[name] for name in self._ranked(weighed) if not self.duties[name].record.warning]
        leader = next((duty for duty in duties if may_lead(duty)), None)
        return [leader, *(duty for duty in duties if duty is not leader)] if leader else []

    @cached_property
    def first(self) -> tuple[FocusItem, ...]:
        return tuple(self._item(duty) for duty in self.ranking[:_MOST_FIRST])

    def _item(self, duty: Duty) -> FocusItem:
        signals = tuple(self._signals[duty.record.id])
        return FocusItem(duty.record.id, duty.title, "; ".join(signal.name for signal in signals), signals)

    def _todays_work(self) -> list[Work]:
        """What was allotted, then in the time that is left the whole of a part, and of what comes first."""
        spare = self._unpinned.before(self._midnight) - sum(work.minutes for work in self._allotment.today)
        works: dict[str, Work] = {}
        for work in self._allotment.today:
            other = works.get(work.ids[0])  # its reply
            works[work.ids[0]] = replace(work, minutes=work.minutes + other.minutes, is_short=False) if other else work
        started = [name for name, work in works.items() if work.claim == "deadline"]
        short_of = {work.ids[0] for work in self._allotment.unfitted}
        for name in dict.fromkeys([*started, *(item.id for item in self.first)]):
            duty, has = self.duties[name], works[name].minutes if name in works else 0
            if name not in self._pinned and name not in short_of and 0 < duty.minutes - has <= spare:
                spare -= duty.minutes - has
                limit = works[name].limit if name in works else self._midnight
                works[name] = Work((name,), duty.minutes, limit, "wish", duty.is_short)
        order = dict.fromkeys([*(duty.record.id for duty in self.ranking), *self._ranked(works)])
        return [works[name] for name in order if name in works]

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        free = self._unpinned.within(0, self._midnight)
        laid = lay_out(bundled(self._todays_work(), self._midnight), free)
        for name, pieces in self._pinned.items():
            if pieces and pieces[0].start < self._midnight:
                laid.append((Work((name,), sum(piece.minutes for piece in pieces), self._midnight, "pin"), pieces))
        blocks = (block for work, pieces in laid for block in self._blocks_of(work, pieces))
        return tuple(sorted(blocks, key=lambda block: block.start))

    def _blocks_of(self, work: Work, pieces: Sequence[Stretch]) -> Iterator[Block]:
        duty, is_shared = self.duties[work.ids[0]], len(work.ids) > 1
        title = count(len(work.ids), "short reply", "short replies") if is_shared else duty.title
        for number, piece in enumerate(pieces, 1):
            slot = piece.slot(self._zone)
            notes = [f"part {number} of {len(pieces)}: no gap is long enough"] * (len(pieces) > 1)
            notes += [] if is_shared else self._notes(duty, work, slot, is_first=number == 1)
            yield Block(None if is_shared else work.ids[0], title, slot.start, slot.end, work.ids, "; ".join(notes))

    def timeline(self) -> list[Block]:
        """The blocks, and between them the meetings that are still to come. Those have no `ids`."""
        entries = list(self.blocks)
        for event in filter(takes_time, events_on(self.day, self._events, self._zone)):
            start, end = span(event.start, event.end, self._zone)
            entries += [Block(None, event.title, start, end, (), "")] * (end > self._now)
        return sorted(entries, key=lambda entry: entry.start)

    def _notes(self, duty: Duty, work: Work, slot: Slot, *, is_first: bool) -> Iterator[str]:
        pin, due = duty.record.pinned_to, duty.deadline
        if isinstance(pin, datetime) and is_first and pin >= self._now and self._limit(pin) < self._midnight:
            why = "which is taken" if pin < slot.start else "after which there is too little time"
            yield "pinned" if pin == slot.start else f"pinned to {localised(pin, self._zone):%H:%M}, {why}"
        elif work.minutes < duty.minutes and not isinstance(pin, datetime):
            yield "only the reply" if work.is_short else f"a start on its {length_words(duty.minutes)}"
        if isinstance(due, datetime) and self._now < due < slot.end:
            yield f"too late for {localised(due, self._zone):%H:%M}: there is not enough room before"

    @cached_property
    def does_not_fit(self) -> tuple[Unfitted, ...]:
        later, found = FreeTime(self._allotment.later.gaps), dict[str, Unfitted]()
        for work in self._allotment.unfitted:
            duty = self.duties[work.ids[0]]
            pieces = later.whole(work.minutes) or later.earliest(work.minutes)
            fits = sum(piece.minutes for piece in pieces) == work.minutes
            later.take(pieces if fits else ())
            first, last = (pieces[place].slot(self._zone).start.date() if fits else None for place in (0, -1))
            if first is None or last is None:
                remedy = "no day in the next four weeks has room"
            elif first == last:
                remedy = f"{day_words(first, self.day)} has room"
            else:
                remedy = f"there is room from {day_words(first, self.day)} to {day_words(last, self.day)}"
            reason = f"{self._why_no_room(duty, work)}; {remedy}"
            found.setdefault(work.ids[0], Unfitted(work.ids[0], duty.title, reason, first))
        return tuple(found.values())

    def _why_no_room(self, duty: Duty, work: Work) -> str:
        needs = f"it takes {length_words(duty.minutes)}"
        if work.limit <= self._midnight and (cause := self.why_no_time):
            return cause
        if work.minutes < duty.minutes and not work.is_short:
            return f"{needs}, of which {length_words(work.minutes)} will not fit in time"
        if (free := self._free.before(work.limit)) < work.minutes:
            return f"{needs}, with {length_words(free) if free else 'no time'} free before it is due"
        return "the free time goes to more pressing work"

    @cached_property
    def why_no_time(self) -> str:
        """Empty if the day has any."""
        if self._free.before(self._midnight):
            return ""
        if self.day.weekday() not in self._settings.work_days:
            return f"{WEEKDAYS[self.day.weekday()]} is no working day"
        is_over = working_hours(self.day, self._settings).end - minute_of(self._now) < _SHORTEST_GAP + _STEP
        return "no working hours are left" if is_over else "meetings fill the working hours"

    @property
    def pushable(self) -> list[Unfitted]:
        """What does not fit, and is not begun either."""
        begun = {block.id for block in self.blocks}
        return [one for one in self.does_not_fit if one.id not in begun]

    def remarks(self) -> list[str]:
        """Sentences on what is unusual about the day."""
        found = [self.why_no_time] if self.why_no_time else []
        if shift := 24 * 60 - (self._midnight - minute_of(instant(self.day, self._zone))):
            way = "forward" if shift > 0 else "back"
            found.append(f"the clocks go {way} by {length_words(abs(shift))} on this day, and the times allow for it")
        return list(map(sentence, found))

    def times_for(self, names: Iterable[str], free: FreeTime, minutes: int = 0) -> dict[str, list[Slot]]:
        """When these could be done, around the day's other blocks. `minutes` overrides their lengths."""
        wanted = [name for name in names if name in self.duties]
        others = (block for block in self.blocks if set(wanted).isdisjoint(block.ids))
        free.take(Stretch(minute_of(block.start), minute_of(block.end)) for block in others)
        times = {}
        for name in dict.fromkeys([*(n for block in self.blocks for n in block.ids if n in wanted), *wanted]):
            length = minutes or self.duties[name].minutes
            pieces = free.whole(length) or free.earliest(length) * (free.before() >= length)
            free.take(pieces)
            times[name] = [piece.slot(self._zone) for piece in pieces]
        return times

    def public(self) -> Focus:
        return Focus(self.day, self.first, self.blocks, self.does_not_fit)
