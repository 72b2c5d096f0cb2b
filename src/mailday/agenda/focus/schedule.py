"""Laying work into free time. It knows lengths, deadlines and an order of consequence, and nothing of mail.

Work may be split, so a set of deadlines can be met exactly if, for each, what is due by then is no longer than the
free time before it. Every choice below keeps that true of the work that was admitted.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.focus.free_time import FreeTime, Stretch

_USEFUL_START = 30  # minutes


class Work(Struct, frozen=True):
    ids: tuple[str, ...]
    minutes: int
    limit: int  # it should end by then
    claim: Literal["pin", "deadline", "wish"]  # in the order in which they are admitted
    is_short: bool = False  # it may share a block with others


class Allotment(Struct):
    """What today gets."""

    today: list[Work]  # each with today's minutes
    unfitted: list[Work]  # each with the minutes that have no room
    later: FreeTime  # what is left of the following days


class _Slack:
    """The free time before each limit, less the admitted work that is due by it."""

    def __init__(self, free: FreeTime, limits: Iterable[int]) -> None:
        self._limits = sorted(set(limits))
        self._left = [free.before(limit) for limit in self._limits]

    def room(self, limit: int) -> int:
        return min(self._left[bisect_left(self._limits, limit) :])

    def admit(self, work: Work) -> bool:
        if fits := work.minutes <= self.room(work.limit):
            for place in range(bisect_left(self._limits, work.limit), len(self._left)):
                self._left[place] -= work.minutes
        return fits


def allot(works: Sequence[Work], free: FreeTime, midnight: int) -> Allotment:
    """`works` come in order of consequence. Work that is due later gets only what cannot fit later."""
    slack = _Slack(free, [midnight, *(work.limit for work in works)])
    admitted, unfitted = list[Work](), list[Work]()
    # What cannot meet its hour is still worth doing today, as far as nothing else then misses its own.
    late = set()
    for work in (work for claim in ("pin", "deadline") for work in works if work.claim == claim):
        if slack.admit(work):
            admitted.append(work)
        else:
            late.add(work)
    for work in (work for work in works if work.claim == "wish" or work in late):
        work = replace(work, limit=max(work.limit, midnight))
        (admitted if slack.admit(work) else unfitted).append(work)
    for place, work in enumerate(unfitted):
        if work.minutes >= 2 * _USEFUL_START and (room := slack.room(work.limit)) >= _USEFUL_START:
            slack.admit(part := replace(work, minutes=room))
            admitted.append(part)
            unfitted[place] = replace(work, minutes=work.minutes - room)
    later = free.within(midnight)
    today = [work for work in admitted if work.limit <= midnight]
    for work in sorted((work for work in reversed(admitted) if work.limit > midnight), key=lambda work: -work.limit):
        later.take(pieces := later.latest(work.minutes, work.limit))
        if rest := work.minutes - sum(piece.minutes for piece in pieces):
            today.append(replace(work, minutes=rest, limit=midnight))
    return Allotment(today, unfitted, later)


def lay_out(works: Sequence[Work], free: FreeTime) -> list[tuple[Work, list[Stretch]]]:
    """The first of `works` comes as early as the others' limits allow. They must be able to meet them all."""
    waiting, laid = list(works), []
    while waiting:
        # The one with the nearest limit can always come next.
        place, pieces = next(
            (place, pieces)
            for place, work in enumerate(waiting)
            for pieces in _choices(work, free)
            if _leaves_room(pieces, [*waiting[:place], *waiting[place + 1 :]], free)
        )
        free.take(pieces)
        laid.append((waiting.pop(place), pieces))
    return laid


def _choices(work: Work, free: FreeTime) -> list[list[Stretch]]:
    whole = free.whole(work.minutes)
    return [whole] if whole and whole[0].end <= work.limit else [free.earliest(work.minutes)]


def _leaves_room(pieces: list[Stretch], others: Sequence[Work], free: FreeTime) -> bool:
    left = FreeTime(free.gaps)
    left.take(pieces)
    return all(
        sum(work.minutes for work in others if work.limit <= limit) <= left.before(limit)
        for limit in {work.limit for work in others}
    )


def bundled(works: Sequence[Work], midnight: int) -> list[Work]:
    """Short work with no hour becomes one, in the place of the first."""
    short = [work for work in works if work.is_short and work.limit >= midnight]
    if len(short) < 2:
        return list(works)
    ids, minutes = tuple(name for work in short for name in work.ids), sum(work.minutes for work in short)
    bundle = replace(short[0], ids=ids, minutes=minutes)
    return [bundle if work is short[0] else work for work in works if work is short[0] or work not in short]
