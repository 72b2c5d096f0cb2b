"""The geometry of the timeline and of the chart of bills."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta, tzinfo
from decimal import Decimal
from heapq import heappop, heappush

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.plan import takes_time
from mailday.core.records import Bill, Event, Slot
from mailday.core.settings import Settings
from mailday.core.times import DAY, MONTHS, day_of, span

_WEEKS = 6
_SHORTEST_FREE = timedelta(minutes=30)
_LEAST_HEIGHT = 0.42  # hours: room for a title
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


class Timeline(Struct, frozen=True):
    hours: range
    blocks: list[Block]
    now: float | None


def timeline(events: Sequence[Event], free: Sequence[Slot], day: date, settings: Settings) -> Timeline:
    def hour(moment: datetime) -> float:
        return 0 if moment.date() < day else 24 if moment.date() > day else moment.hour + moment.minute / 60

    timed = [
        (span(event.start, event.end, settings.tz), event) for event in events if isinstance(event.start, datetime)
    ]
    timed.sort(key=lambda pair: pair[0])
    opens, closes = settings.work_hours
    first = int(min([max(opens.hour - 1, 0), *(hour(start) for (start, _), _ in timed)]))
    last = min(24, int(max([closes.hour, *(hour(end) for (_, end), _ in timed)])) + 1)

    def block(start: datetime, end: datetime, title: str, style: str, id: str = "") -> Block:
        height = max(hour(end) - hour(start), _LEAST_HEIGHT)
        return Block(hour(start) - first, height, title, f"{start:%H:%M}–{end:%H:%M}", style, id)

    clashing = _clashing([event for _, event in timed], settings.tz)
    blocks = [
        block(*times, event.title, "clash" if event.id in clashing else event.status, event.id)
        for times, event in timed
    ]
    _share_lanes(blocks)
    for slot in (slot for slot in free if slot.end - slot.start >= _SHORTEST_FREE):
        # A short meeting is drawn taller than it lasts, so that its title fits.
        stretch = block(slot.start, slot.end, "Free", "free")
        covered = max([0, *(other.top + other.height - stretch.top for other in blocks if other.top < stretch.top)])
        blocks.append(replace(stretch, top=stretch.top + covered, height=stretch.height - covered))
    now = hour(settings.clock())
    return Timeline(
        range(first, last), sorted(blocks, key=lambda one: one.top), now - first if first < now < last else None
    )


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
