"""The geometry of the timeline and of the chart of bills."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from datetime import date, datetime, tzinfo
from decimal import Decimal
from heapq import heappop, heappush
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.plan import takes_time
from mailday.core import records
from mailday.core.records import Bill, Event
from mailday.core.settings import Settings
from mailday.core.times import DAY, MONTHS, day_of, span

_WEEKS = 6
_LEAST_HEIGHT = 0.25  # hours: room for a title
_HAIR = 0.01  # hours: blocks that overlap by no more only touch


class Block(Struct):
    """Times are hours from the top of the timeline."""

    top: float
    height: float
    title: str
    hours: str
    style: str
    id: str = ""
    lane: int = 0
    lanes: int = 1
    start: datetime | None = None  # of work, which can be moved


class Timeline(Struct, frozen=True):
    hours: range
    blocks: list[Block]
    now: float | None


def _hour(moment: datetime, day: date) -> float:
    return 0 if moment.date() < day else 24 if moment.date() > day else moment.hour + moment.minute / 60


def _timed(events: Sequence[Event], zone: tzinfo) -> list[tuple[tuple[datetime, datetime], Event]]:
    timed = ((span(one.start, one.end, zone), one) for one in events if isinstance(one.start, datetime))
    return sorted(timed, key=lambda pair: pair[0])


def hours_for(events: Mapping[date, Sequence[Event]], settings: Settings) -> range:
    """The working hours and all of these events."""
    edges = [_hour(at, day) for day, some in events.items() for times, _ in _timed(some, settings.tz) for at in times]
    opens, closes = settings.work_hours
    return range(int(min([max(opens.hour - 1, 0), *edges])), min(24, int(max([closes.hour, *edges])) + 1))


def timeline(
    events: Sequence[Event],
    day: date,
    settings: Settings,
    work: Sequence[records.Block] = (),
    pinned: Set[str] = frozenset(),
    hours: range | None = None,
) -> Timeline:
    shown = hours or hours_for({day: events}, settings)

    def block(start: datetime, end: datetime, title: str, style: str, id: str) -> Block:
        height = max(_hour(end, day) - _hour(start, day), _LEAST_HEIGHT)
        return Block(_hour(start, day) - shown.start, height, title, f"{start:%H:%M}–{end:%H:%M}", style, id)

    timed = _timed(events, settings.tz)
    clashing = _clashing([event for _, event in timed], settings.tz)
    blocks = [
        block(*times, one.title, "attended" if one.attended else "clash" if one.id in clashing else one.status, one.id)
        for times, one in timed
    ]
    for one in work:
        style = "pinned" if set(one.ids) <= pinned else "work"
        blocks.append(replace(block(one.start, one.end, one.title, style, " ".join(one.ids)), start=one.start))
    blocks.sort(key=lambda one: one.top)
    # A short block is drawn taller than it lasts, and must not stand beside the work that follows it.
    for before, after in pairwise(blocks):
        if (overlap := before.top + before.height - after.top) > 0 and after.start and overlap < _LEAST_HEIGHT:
            after.top, after.height = after.top + overlap, max(after.height - overlap, _LEAST_HEIGHT)
    _share_lanes(blocks)
    now = _hour(settings.clock(), day)
    return Timeline(shown, blocks, now - shown.start if shown.start < now < shown.stop else None)


def _clashing(by_start: Sequence[Event], zone: tzinfo) -> set[str]:
    """If an event clashes with any earlier one, it does with the one that ends last."""
    ids: set[str] = set()
    last_end, last_id = None, ""
    for event in filter(takes_time, by_start):
        start, end = span(event.start, event.end, zone)
        if last_end and start < last_end:
            ids |= {event.id, last_id}
        if not last_end or end > last_end:
            last_end, last_id = end, event.id
    return ids


def _share_lanes(blocks: list[Block]) -> None:
    """Blocks that overlap stand side by side, each in the first lane that is free."""
    clusters: list[list[Block]] = []
    running: list[tuple[float, int]] = []  # a heap of each block's bottom and lane
    freed: list[int] = []  # a heap
    for block in blocks:
        while running and running[0][0] <= block.top + _HAIR:
            heappush(freed, heappop(running)[1])
        if not running:
            clusters.append([])
        block.lane = heappop(freed) if freed else len(running)
        heappush(running, (block.top + block.height, block.lane))
        clusters[-1].append(block)
    for cluster in clusters:
        lanes = max(block.lane for block in cluster) + 1
        for block in cluster:
            block.lanes = lanes


class Bar(Struct, frozen=True):
    label: str
    amount: Decimal
    share: float  # of the tallest


def due_by_week(bills: Sequence[Bill], settings: Settings) -> dict[str, list[Bar]]:
    """Per currency: what is overdue, each of the coming weeks from its Monday, and the rest."""
    today = settings.clock().date()
    monday = today - today.weekday() * DAY
    starts = [monday + 7 * week * DAY for week in range(1, _WEEKS)]
    labels = ["Overdue", "This week", *(f"{day.day} {MONTHS[day.month - 1][:3]}" for day in starts), "Later"]
    sums: dict[str, list[Decimal]] = defaultdict(lambda: [Decimal()] * len(labels))
    for bill in bills:
        due = day_of(bill.due, settings.tz)
        if bill.amount:
            sums[bill.currency or ""][0 if due < today else 1 + min((due - monday).days // 7, _WEEKS)] += bill.amount
    return {
        currency: [
            Bar(label, amount, float(amount / max(amounts))) for label, amount in zip(labels, amounts, strict=True)
        ]
        for currency, amounts in sorted(sums.items())
    }
