"""The plan as Mailday itself reads it. Logic asks these fields; an item's title and detail are only shown."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from msgspec import Struct

from mailday.agenda.kinds import NOUNS
from mailday.core.phrasing import count, sentence, series
from mailday.core.records import Bill, DailyPlan, Event, PlanItem, Priority, Task, WeekPlan


class TaskOrigin(Struct, frozen=True):
    """What the mail behind a task or a follow-up says of it, beyond the record's own fields."""

    promised: bool = False  # by the user
    asked_on: tuple[date, ...] = ()  # the days on which it was asked of the user, or by the user
    prepares_for: str = ""  # an event's id


class Planned(Struct, frozen=True):
    """A plan item with the record that it shows."""

    item: PlanItem
    record: Task | Bill | Event
    clashes: tuple[Event, ...] = ()  # of an event: the first few that it overlaps
    origin: TaskOrigin = TaskOrigin()
    particulars: str = ""  # of a task: its detail, less its priority

    @property
    def priority(self) -> Priority | None:
        """A bill's is high. Events and follow-ups are not ranked by one."""
        if isinstance(self.record, Task):
            return None if self.record.wait_for else self.record.priority
        return "high" if isinstance(self.record, Bill) else None

    @property
    def is_pressing(self) -> bool:
        return self.priority == "high"

    @property
    def is_doubtful(self) -> bool:
        """Whether it may be a fraud."""
        return not isinstance(self.record, Event) and bool(self.record.warning)

    @property
    def is_tentative(self) -> bool:
        return self.record.status == "tentative"

    def detail_without(self, *priorities: Priority) -> str:
        """Its detail, for a surface that shows these priorities of a task in another way, or takes them as read."""
        return self.particulars if self.item.kind == "task" and self.priority in priorities else self.item.detail


class RankedDay(Struct, frozen=True):
    date: date
    planned: tuple[Planned, ...]  # in the order of the plan

    @property
    def summary(self) -> str:
        return _summary_of(self.planned) or "The day is clear."

    def public(self) -> DailyPlan:
        return DailyPlan(self.date, self.summary, tuple(one.item for one in self.planned))


class RankedWeek(Struct, frozen=True):
    date: date
    days: tuple[RankedDay, ...]

    @property
    def summary(self) -> str:
        """An event of several days counts once."""
        once = {one.item.id: one for day in reversed(self.days) for one in day.planned}
        return _summary_of(once.values()) or "The week is clear."

    def public(self) -> WeekPlan:
        return WeekPlan(self.date, self.summary, tuple(day.public() for day in self.days))


def _summary_of(planned: Iterable[Planned]) -> str:
    items = [one.item for one in planned]
    if not items:
        return ""
    counts = Counter[str](item.kind for item in items)
    overdue = sum(item.overdue for item in items)
    kinds = series([count(counts[kind], noun) for kind, noun in NOUNS.items() if counts[kind]])
    return sentence(f"{kinds}; {overdue or 'none'} overdue")
