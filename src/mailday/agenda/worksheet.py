"""One step's view of the fold: the states as earlier steps left them, and a note of all that it reads and writes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from copy import copy
from functools import lru_cache
from typing import Any, ClassVar, Self, TypeVar

from msgspec import Struct

from mailday.agenda.versions import Filing, Outcome, Step, Version, Versions
from mailday.core.codec import decode, digest, encode
from mailday.core.settings import Settings

S = TypeVar("S", bound="State")


class State(Struct, omit_defaults=True):
    """Anything that the fold keeps from one step to the next. Assign to its fields; never change one in place."""

    kind: ClassVar[str]  # states of one kind share their names and keys
    types: ClassVar[dict[str, type["State"]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        State.types[cls.__name__] = cls

    def keys(self, settings: Settings) -> Iterable[Hashable]:
        """What it is found by. It stays under every key that it ever had, so a finder checks that it still fits."""
        return ()

    def after_change(self, sheet: "Worksheet") -> None:
        """Called at the end of each step that changed it."""

    def take_history(self) -> bytes:
        """Removes and returns the part that only views read."""
        return b""

    def finished(self, histories: list[bytes]) -> Self:
        """The last version as views see it, given all that `take_history` returned."""
        return self

    def at_hand(self, settings: Settings) -> tuple[float, float] | None:
        """The times from and until which everyday views need it. None if no view ever does."""
        return None


@lru_cache(maxsize=50_000)
def key_of(kind: str, key: Hashable) -> int:
    return digest(kind, key)


@lru_cache(maxsize=50_000)
def _decoded(name: str, data: bytes) -> State:
    return decode(data, State.types[name])


class Worksheet:
    """It hands out copies. Whatever differs at the end is what the step wrote."""

    def __init__(self, versions: Versions, step: Step, settings: Settings) -> None:
        self.settings = settings
        self.zone = settings.tz
        self._versions, self._step = versions, step
        self._held: dict[int, State] = {}
        self._originals: dict[int, State] = {}
        self._names: dict[int, int] = {}  # of what is held, by identity
        self._reads: dict[int, list[Filing]] = {}
        self._filings: dict[tuple[int, int], None] = {}
        self._filed: dict[int, list[Filing]] = defaultdict(list)

    def find(self, kind: type[S], keys: Iterable[Hashable]) -> list[S]:
        """The newest under each key, once each, in the order in which they were filed."""
        filings = [filing for key in keys for filing in self._under(key_of(kind.kind, key))]
        names = dict.fromkeys([filing.state for filing in sorted(filings)])
        return [state for name in names if isinstance(state := self._hold(name), kind)]

    def named(self, kind: str, name: Hashable) -> Any:
        """The state of this kind that has the name, if there is one."""
        filings = self._under(key_of(kind, ("name", name)))
        return self._hold(filings[0].state) if filings else None

    def get(self, kind: type[S], name: Hashable) -> S | None:
        return state if isinstance(state := self.named(kind.kind, name), kind) else None

    def put(self, name: Hashable, state: S) -> S:
        """Takes the place of any state of its kind with this name."""
        is_new = not self._under(key_of(state.kind, ("name", name)))
        number = digest(state.kind, name)
        self._held[number], self._names[id(state)] = state, number
        self.file(state, [("name", name)] * is_new)
        self.refile(state)
        return state

    def file(self, state: State, keys: Iterable[Hashable]) -> None:
        name = self._names[id(state)]
        for key in (key_of(state.kind, key) for key in keys):
            if (key, name) not in self._filings:
                self._filed[key].append(Filing(self._step, len(self._filings), name))
                self._filings[key, name] = None

    def refile(self, state: State) -> None:
        """After a change, so that this same step finds it by its new values."""
        original = self._originals.get(self._names[id(state)])
        known = set(original.keys(self.settings)) if original else ()
        self.file(state, (key for key in state.keys(self.settings) if key not in known))

    def depend_on(self, key: int) -> None:
        """Notes a read of something outside the fold. Whoever changes that must wake this key."""
        self._reads.setdefault(key, [])

    def changed(self, kind: type[S]) -> list[S]:
        return [state for state in self._changed().values() if isinstance(state, kind)]

    def close(self, inputs: int, thread: int) -> None:
        """Records the step's outcome."""
        for state in self._changed().values():
            state.after_change(self)
        writes = {}
        for place, (name, state) in enumerate(self._changed().items()):
            self.refile(state)
            history = state.take_history()
            writes[name] = Version(self._step, place, type(state).__name__, encode(state), history)
        outcome = Outcome(self._step, inputs, thread, tuple(self._reads), tuple(writes), tuple(self._filings))
        self._versions.record(outcome, writes)

    def _changed(self) -> dict[int, State]:
        return {name: state for name, state in self._held.items() if state != self._originals.get(name)}

    def _under(self, key: int) -> list[Filing]:
        if (earlier := self._reads.get(key)) is None:
            earlier = self._reads[key] = self._versions.under(key, self._step)
        return earlier + self._filed[key] if key in self._filed else earlier

    def _hold(self, name: int) -> State | None:
        if name in self._held:
            return self._held[name]
        if not (version := self._versions.before(name, self._step)):
            return None
        # Always from its bytes, so that a step sees the same values in a rebuild as in a later run.
        original = self._originals[name] = _decoded(version.type, version.state)
        state = self._held[name] = copy(original)
        self._names[id(state)] = name
        return state
