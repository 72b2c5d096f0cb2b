"""The geometry of the timeline and of the chart of bills."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.plan import clashes_with
from mailday.records import Bill, Event, Slot
from mailday.settings import Settings
from mailday.times import DAY, MONTHS, day_of, span

_WEEKS = 6
_SHORTEST_FREE = timedelta(minutes=30)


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
        return Block(
            hour(start) - first, max(hour(end) - hour(start), 0.42), title, f"{start:%H:%M}–{end:%H:%M}", style, id
        )

    blocks = [
        block(*times, event.title, "clash" if clashes_with(event, events, settings.tz) else event.status, event.id)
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


def _share_lanes(blocks: list[Block]) -> None:
    """Blocks that overlap stand side by side."""
    cluster: list[Block] = []
    for block in blocks:
        taken = {other.lane for other in cluster if other.top + other.height > block.top + 0.01}
        cluster = [*cluster, block] if taken else [block]
        block.lane = min(set(range(len(taken) + 1)) - taken)
        lanes = max(other.lane for other in cluster) + 1
        for other in cluster:
            other.lanes = lanes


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
