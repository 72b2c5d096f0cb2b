"""Suggestions as they stand now. Slots are chosen when a reply is read, so that they are still free and still ahead."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from mailday.agenda.agenda import Agenda
from mailday.agenda.carry_out import busy_memory
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.tracked import PENDING, Tracked
from mailday.app.workspace import Workspace
from mailday.core.records import Action, Slot, Suggestion
from mailday.core.settings import Settings
from mailday.core.times import DAY, span
from mailday.planner.calls import ComposeReply
from mailday.planner.five_rules import Planner

_FIRST_LOOK_AHEAD = timedelta(days=7)


class _Diary:
    """Events and timed tasks, found by their time."""

    def __init__(self, agenda: Agenda, settings: Settings) -> None:
        entries: list[tuple[tuple[datetime, datetime], Tracked[Any]]] = [
            (span(event.record.start, event.record.end, settings.tz), event) for event in agenda.events
        ]
        entries += [(span(task.record.due, None, settings.tz), task) for task in agenda.tasks if task.record.due]
        entries.sort(key=lambda entry: entry[0])
        self._records = [tracked for _, tracked in entries]
        self._starts = [start for (start, _), _ in entries]
        self._latest_ends = list(accumulate((end for (_, end), _ in entries), max))

    def around(self, first: datetime, last: datetime) -> list[Tracked[Any]]:
        """All that overlaps this stretch, and perhaps more."""
        return self._records[bisect_right(self._latest_ends, first) : bisect_left(self._starts, last)]


class _Present:
    """What all suggestions are held against, worked out once."""

    def __init__(self, agenda: Agenda, settings: Settings) -> None:
        self._agenda, self._settings, self._now = agenda, settings, settings.clock()
        self._pending = {task.id for task in agenda.tasks_as_of(self._now) if task.status in PENDING}

    @cached_property
    def _diary(self) -> _Diary:
        return _Diary(self._agenda, self._settings)

    @cached_property
    def _replies(self) -> dict[str, ComposeReply | None]:
        """Each waiting reply keeps clear of the times in approved or edited replies, and in older waiting ones."""
        offered: dict[date, set[Slot]] = defaultdict(set)

        def hold(slots: Iterable[Slot]) -> None:
            for slot in slots:
                offered[slot.start.date()].add(slot)

        agreed = {event.thread for event in self._agenda.events if event.record.status == "confirmed"}
        waiting = []
        for tracked in self._agenda.suggestions:
            record = tracked.record
            is_waiting = record.status == "waiting" and record.task_id in self._pending
            if is_waiting and tracked.action and "body" not in tracked.pinned:
                waiting.append((tracked, tracked.action))
            elif is_waiting or (record.status == "approved" and tracked.thread not in agreed):
                hold(record.slots)
        replies = {}
        for tracked, action in waiting:
            replies[tracked.record.id] = reply = self._reply(tracked, action, offered)
            hold(reply.slots if reply else ())
        return replies

    def suggestion(self, tracked: TrackedSuggestion) -> Suggestion:
        suggestion = tracked.record
        if suggestion.status != "waiting":
            return suggestion
        if suggestion.task_id not in self._pending:
            return replace(suggestion, status="obsolete")
        if tracked.action is None or "body" in tracked.pinned:
            return suggestion
        if (reply := self._replies.get(suggestion.id)) is None:
            return replace(suggestion, status="obsolete")
        return replace(suggestion, slots=tuple(reply.slots), body=reply.body)

    def _reply(self, tracked: TrackedSuggestion, action: Action, offered: dict[date, set[Slot]]) -> ComposeReply | None:
        """The planner is told of the days around the proposal, and of more only if it offers a time beyond them."""
        asked = [span(date.start, date.end, self._settings.tz) for date in action.dates if date.start]
        # Other times are sought from the morning of the first day that was asked for.
        first = min((start for start, _ in asked), default=self._now) - DAY
        last, ahead = max([self._now, *(end for _, end in asked)]), _FIRST_LOOK_AHEAD
        while True:
            near = self._diary.around(first, last + ahead)
            others = (one for one in near if one.record.id not in tracked.moves)
            memory = busy_memory(
                (one for one in others if isinstance(one, TrackedEvent) and one.thread != tracked.thread),
                (one for one in near if isinstance(one, TrackedTask)),
            )
            call = Planner(action, replace(memory, offered=offered), self._settings, self._now).advise().call
            if not isinstance(call, ComposeReply):
                return None
            if all(slot.end <= last + ahead for slot in call.slots):
                return call
            ahead *= 2


def all_as_of_now(found: Iterable[TrackedSuggestion], agenda: Agenda, settings: Settings) -> list[Suggestion]:
    return list(map(_Present(agenda, settings).suggestion, found))


def as_of_now(tracked: TrackedSuggestion, agenda: Agenda, settings: Settings) -> Suggestion:
    return _Present(agenda, settings).suggestion(tracked)


def suggestions(workspace: Workspace, *, everything: bool = False) -> list[Suggestion]:
    agenda = workspace.agenda(closed_since=date.min if everything else None)
    current = all_as_of_now(agenda.suggestions, agenda, workspace.settings)
    return [suggestion for suggestion in current if everything or suggestion.status == "waiting"]
