"""Something that takes place: from a calendar, an invitation, a mail's words or the user."""

from collections.abc import Hashable, Iterator, Mapping
from datetime import date, tzinfo
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.tracked import Present, Tracked
from mailday.agenda.versions import BEFORE_ALL
from mailday.agenda.worksheet import State, Worksheet
from mailday.core.records import Event, When
from mailday.core.settings import Settings
from mailday.core.times import DAY, day_of, full_words, instant, parse_iso, span

DAYS_BACK, DAYS_AHEAD = 14, 62  # everyday views and mail see a series this far from their own day
LONG_EVENTS = "long"  # the key of those that last too long to be filed under each day

_LONGEST_SPAN = 62  # days


def days_of(start: When, end: When | None, zone: tzinfo) -> list[date]:
    first = day_of(start, zone)
    return [first + n * DAY for n in range(min(max((day_of(end or start, zone) - first).days, 0), _LONGEST_SPAN) + 1)]


def series_key(thread: int, day: date) -> Hashable:
    """A thread's occurrences are filed by period, so that a look-up costs the same however far they are expanded."""
    return thread, day.toordinal() // DAYS_AHEAD


class Series(State):
    """What became of one UID's entries. There is none for a UID that only deleted mail or a mailing has."""

    kind: ClassVar[str] = "series"

    is_shown: bool
    is_answered: bool  # by the user, in a calendar or by mail


class TrackedEvent(Tracked[Event]):
    kind: ClassVar[str] = "event"
    group: ClassVar[str] = "event"
    noun: ClassVar[str] = "event"
    record_type: ClassVar[type[Any]] = Event
    statuses: ClassVar[Mapping[str, str]] = {"drop": "cancelled"}

    uid: str = ""  # from iCalendar
    repeats: bool = False  # it is one occurrence of a series
    booked_with: str = ""  # the firm whose system confirmed it
    merely_proposed: bool = False
    preparation: int = 0  # the anchor of the task of preparing for it
    booked: When | None = None  # its start when the user had it copied into a calendar
    copy: tuple[When, When | None] | None = None  # the start and end of that copy now
    removed: bool = False  # it stands in for an event that its calendar or its series no longer has

    @classmethod
    def hear_decision(cls, sheet: Worksheet, decision: Decision, target: Target) -> None:
        known = (sheet.get(cls, anchor) for anchor in target.anchors if target.kind == "booking")
        if tracked := next(filter(None, known), None):
            tracked.booked = parse_iso(target.values["start"])

    @classmethod
    def as_read(cls, stored: list["TrackedEvent"], present: Present) -> list["TrackedEvent"]:
        return sorted(stored, key=lambda one: (instant(one.record.start, present.settings.tz), one.record.title))

    def keys(self, settings: Settings) -> Iterator[Hashable]:
        days = days_of(self.record.start, self.record.end, settings.tz)
        yield from days if len(days) <= _LONGEST_SPAN else [*days, LONG_EVENTS]
        if self.booked_with:
            yield "booked with", self.booked_with
        if self.thread:
            yield from {series_key(self.thread, day) for day in (days[0], days[-1])} if self.repeats else [self.thread]

    def target(self, values: Mapping[str, Any]) -> Target:
        return replace(super().target(values), uid=self.uid)

    def decide(self, decision: Decision, target: Target) -> None:
        self.uid = self.uid or target.uid
        # An invitation is placed with its last word, which may have come after the approval.
        called_off = self.record.status == "cancelled" and target.snapshot["status"] != "cancelled"
        super().decide(decision, replace(target, values={}) if decision.verb == "approve" and called_off else target)

    def after_change(self, sheet: Worksheet) -> None:
        event = self.record
        if self.stands_in:
            self.removed = event.source == "calendar" or sheet.get(Series, self.uid) is not None
        if self.preparation and (task := sheet.get(TrackedTask, self.preparation)):
            start, end = self._place()
            task.set(due=start, **({"status": "dropped"} if event.status == "cancelled" or event.attended else {}))
            task.ends = span(start, end, sheet.zone)[1]

    def _place(self) -> tuple[When, When | None]:
        """The user may have moved the copy in their calendar."""
        moved = self.booked and self.copy and self.copy[0] != self.booked
        return self.copy if moved and self.copy else (self.record.start, self.record.end)

    def take_over(self, stand_in: Tracked[Any]) -> None:
        super().take_over(stand_in)
        self.booked = stand_in.booked if isinstance(stand_in, TrackedEvent) else None

    def finished(self, histories: list[bytes]) -> Self:
        event, (start, end) = self.record, self._place()
        if self.booked and self.copy and self.copy[0] != self.booked:
            self.record = replace(event, start=start, end=end, note="moved in your calendar")
        elif self.booked and event.start != self.booked:
            note = f"your calendar still has it on {full_words(self.booked)}; approve it again to move it there"
            self.record = replace(event, note=note)
        return super().finished(histories)

    def at_hand(self, settings: Settings) -> tuple[float, float] | None:
        start, end = (moment.timestamp() for moment in span(self.record.start, self.record.end, settings.tz))
        return None if self.removed else (start if self.repeats else BEFORE_ALL, end + DAYS_BACK * DAY.total_seconds())
