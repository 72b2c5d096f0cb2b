"""What each step of the fold read and wrote, so that a change runs again only the steps that it can reach.

A step sees the states that earlier steps left, and finds them by key. When it writes something other than it did last
time, the later steps that read one of that state's keys are due again. A rebuild is the case in which nothing is saved.
"""

import heapq
from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple, Protocol

from msgspec import Struct

BEFORE_ALL, AFTER_ALL = -1e18, 1e18
NEWEST = 200  # under one key: this bounds the work of a step


class Step(NamedTuple):
    """Steps run in the order in which they sort."""

    at: float
    tie: bytes
    name: int


class Version(NamedTuple):
    """One state as one step left it."""

    step: Step
    place: int  # among the step's writes
    type: str
    state: bytes
    history: bytes  # what the step added to a record's history: no step reads it


class Filing(NamedTuple):
    """From this step on, a state is found under some key."""

    step: Step
    place: int
    state: int


class Outcome(Struct, frozen=True):
    step: Step
    inputs: int = 0  # a digest of what it was given
    thread: int = 0  # of a message
    reads: tuple[int, ...] = ()
    writes: tuple[int, ...] = ()
    filings: tuple[tuple[int, int], ...] = ()  # each a key and a state


class Final(NamedTuple):
    """A state as views read it."""

    state: int
    opened: tuple[Step, int]
    at_hand: tuple[float, float]
    type: str
    data: bytes


class Saved(Protocol):
    """The last run. Lists come in the order of their steps."""

    def outcome(self, step: int) -> Outcome | None: ...
    def versions(self, state: int) -> list[Version]: ...
    def filings(self, key: int) -> list[Filing]: ...
    def keys_of(self, state: int) -> list[int]: ...
    def readers(self, key: int, since: float) -> list[Step]: ...


_step_of = attrgetter("step")


class Versions:
    """The saved run, with this run's changes over it. States, keys and steps are known by digests."""

    def __init__(self, saved: Saved | None) -> None:
        self._saved = saved
        self._versions: dict[int, list[Version]] = {}
        self._filings: dict[int, list[Filing]] = {}
        self._queue: list[Step] = []
        self._due: dict[int, Step] = {}
        self._woken_keys: dict[int, Step] = {}
        self._woken_states: dict[int, Step] = {}
        self.outcomes: dict[int, Outcome | None] = {}  # of the steps that ran, or are gone
        self.changed: set[int] = set()  # states

    def of(self, state: int) -> list[Version]:
        if (found := self._versions.get(state)) is None:
            found = self._versions[state] = self._saved.versions(state) if self._saved else []
        return found

    def before(self, state: int, step: Step) -> Version | None:
        versions = self.of(state)
        if versions and versions[-1].step < step:
            return versions[-1]
        place = bisect_left(versions, step, key=_step_of)
        return versions[place - 1] if place else None

    def under(self, key: int, step: Step) -> list[Filing]:
        """The last `NEWEST` filings before a step."""
        filings = self._under(key)
        end = bisect_left(filings, step, key=_step_of)
        return filings[max(0, end - NEWEST) : end]

    def _under(self, key: int) -> list[Filing]:
        if (found := self._filings.get(key)) is None:
            found = self._filings[key] = self._saved.filings(key) if self._saved else []
        return found

    def last_outcome(self, name: int) -> Outcome | None:
        if name in self.outcomes or not self._saved:
            return self.outcomes.get(name)
        return self._saved.outcome(name)

    def offer(self, step: Step, inputs: int) -> bool:
        """Makes the step due unless it last ran in this place on these inputs. Returns whether it did."""
        last = self.last_outcome(step.name)
        if last and (last.step, last.inputs) == (step, inputs):
            return False
        if last and last.step != step:
            self.withdraw(step.name)
        self.make_due(step)
        return True

    def withdraw(self, name: int) -> bool:
        """Takes a step's writes back. Returns whether there was such a step."""
        self._due.pop(name, None)
        if last := self.last_outcome(name):
            self.record(Outcome(last.step), {})
            self.outcomes[name] = None
        return last is not None

    def make_due(self, step: Step) -> None:
        if self._due.get(step.name) != step:
            self._due[step.name] = step
            heapq.heappush(self._queue, step)

    def wake(self, keys: Iterable[int], after: Step) -> None:
        """Makes due the later steps that read any of these keys."""
        for key in keys:
            if self._saved and _is_earlier(self._woken_keys, key, after):
                for reader in self._saved.readers(key, after.at):
                    if reader > after and reader.name not in self._due and reader.name not in self.outcomes:
                        self.make_due(reader)

    @property
    def waiting(self) -> Collection[Step]:
        return list(self._due.values())

    def due(self) -> Iterator[Step]:
        """In order, including those that become due on the way. `record` each before asking for the next."""
        while self._queue:
            step = heapq.heappop(self._queue)
            if self._due.get(step.name) == step:
                del self._due[step.name]
                yield step

    def record(self, outcome: Outcome, writes: dict[int, Version]) -> None:
        """Puts a step's outcome in the place of its last."""
        step = outcome.step
        last = self.last_outcome(step.name) or Outcome(step)
        self.outcomes[step.name] = outcome
        for state in {*last.writes, *writes}:
            self._write(state, step, writes.get(state))
        if outcome.filings != last.filings:
            for key in {key for key, _ in last.filings}:
                self._filings[key] = [filing for filing in self._under(key) if filing.step != step]
            for place, (key, state) in enumerate(outcome.filings):
                insort(self._under(key), Filing(step, place, state))
            self.wake((key for key, _ in (*last.filings, *outcome.filings)), step)

    def _write(self, state: int, step: Step, new: Version | None) -> None:
        versions = self.of(state)
        place = bisect_left(versions, step, key=_step_of)
        old = versions.pop(place) if place < len(versions) and versions[place].step == step else None
        if new:
            versions.insert(place, new)
        if old != new:
            self.changed.add(state)
        is_same = old and new and (old.type, old.state) == (new.type, new.state)
        if self._saved and not is_same and _is_earlier(self._woken_states, state, step):
            self.wake(self._saved.keys_of(state), step)


def _is_earlier(woken: dict[int, Step], name: int, step: Step) -> bool:
    """Waking from a step covers all later ones, so each is done once."""
    if name in woken and woken[name] <= step:
        return False
    woken[name] = step
    return True
