"""The fold: calendars, mail and decisions, each as a step in date order, to records. It runs the steps that are due."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

from mailday.agenda.decision_step import Origin, apply_decision
from mailday.agenda.decisions import Decision, Target
from mailday.agenda.identity import Anchored, Claim, Inheritance, Standing, overlap
from mailday.agenda.ledger import Ledger
from mailday.agenda.tracked import ONGOING, Tracked
from mailday.agenda.versions import BEFORE_ALL, Final, Step, Versions
from mailday.agenda.worksheet import State, key_of
from mailday.core.codec import decode, encode
from mailday.core.settings import Settings

# A step's name is its own number, with its sort in the last two bits.
MAIL, DECISION, SERIES = range(3)
START = Step(BEFORE_ALL, b"", 0)

_AFTER_MAIL = b"\xff"


class Work(NamedTuple):
    run: Callable[[Ledger], None]
    inputs: int = 0  # a digest of all that it was given
    thread: int = 0


class Past(Protocol):
    """What is kept for good."""

    def decision(self, number: int) -> Decision: ...
    def standing(self) -> list[Decision]: ...
    def anchored(self, sources: Iterable[int]) -> list[Anchored]: ...


def step_name(sort: int, number: int) -> int:
    return number << 2 | sort


def sort_and_number(name: int) -> tuple[int, int]:
    return name & 3, name >> 2


def sender_key(address: str) -> int:
    """Read by each step whose triage rests on what is known of this address."""
    return key_of("sender", address)


class Fold:
    def __init__(self, versions: Versions, settings: Settings, past: Past) -> None:
        self.versions, self._settings, self._past = versions, settings, past
        self._anchored: dict[int, list[Anchored]] = {}
        self.newly_anchored: list[Anchored] = []

    def note_decision(self, decision: Decision) -> None:
        """One that is new, or newly undone."""
        name = step_name(DECISION, decision.number)
        if decision.undone:
            self.versions.withdraw(name)
        else:
            self.versions.make_due(Step(decision.at.timestamp(), _AFTER_MAIL, name))
        for lesson in (target.values for target in decision.targets if target.kind == "message"):
            # A dropped task teaches about later mail; a correction, about all of it.
            since = Step(decision.at.timestamp(), b"", 0) if lesson.get("dropped") else START
            self.versions.wake([sender_key(lesson["sender"])], since)

    def run(self, work_of: Callable[[Step], Work]) -> None:
        """`work_of` is asked for every step that is no decision's."""
        for step in self.versions.due():
            work = self._deciding(step) if sort_and_number(step.name)[0] == DECISION else work_of(step)
            work.run(ledger := Ledger(self.versions, step, self._settings, {}, self._stood_alone))
            heirs = self._inheritances(ledger.claims)
            anchors = {(kind, claim): anchor for kind, one in heirs.items() for claim, anchor in one.anchors.items()}
            # A step's claims are known only once it has run. Seldom is one not what it was.
            if any(anchor != claim.read_as for (_, claim), anchor in anchors.items()):
                work.run(ledger := Ledger(self.versions, step, self._settings, anchors, self._stood_alone))
            self._keep(ledger.claims, heirs)
            ledger.close(work.inputs, work.thread)

    def finals(self) -> Iterator[Final]:
        """Of the states that this run changed, those that views can see."""
        for name in self.versions.changed:
            if versions := self.versions.of(name):
                first, last = versions[0], versions[-1]
                state = decode(last.state, State.types[last.type]).finished([one.history for one in versions])
                if at_hand := state.at_hand(self._settings):
                    yield Final(name, (first.step, first.place), at_hand, last.type, encode(state))

    def _deciding(self, step: Step) -> Work:
        decision = self._past.decision(sort_and_number(step.name)[1])
        return Work(partial(apply_decision, decision=decision, origins_of=partial(self._origins, step)))

    def _origins(self, step: Step, ledger: Ledger, target: Target) -> list[Origin]:
        """In the order of the target's messages."""
        origins = []
        for source in target.messages:
            if olds := [old for old in self._old(target.kind, {source}) if old.anchor in target.anchors]:
                ledger.depend_on(key_of("message", source))
                heard = self.versions.last_outcome(step_name(MAIL, source))
                origins += [Origin(old, heard.thread if heard and heard.step < step else 0) for old in olds]
        return origins

    def _inheritances(self, claims: Iterable[tuple[str, Claim]]) -> dict[str, Inheritance]:
        by_kind = defaultdict(list)
        for kind, claim in claims:
            by_kind[kind].append(claim)
        return {
            kind: Inheritance(some, self._old(kind, {claim.source for claim in some}), partial(self._standing, kind))
            for kind, some in by_kind.items()
        }

    def _old(self, kind: str, sources: set[int]) -> list[Anchored]:
        if unknown := [source for source in sources if source not in self._anchored]:
            self._anchored.update((source, []) for source in unknown)
            for old in self._past.anchored(unknown):
                self._anchored[old.claim.source].append(old)
        return [old for source in sorted(sources) for old in self._anchored[source] if old.kind == kind]

    def _stood_alone(self, kind: str, claim: Claim) -> bool:
        olds = (old.claim for old in self._old(kind, {claim.source}) if old.record == old.anchor)
        return any(old.read_as == claim.read_as or overlap(old.quote, claim.quote) for old in olds)

    def _keep(self, records: dict[tuple[str, Claim], Tracked[Any]], heirs: dict[str, Inheritance]) -> None:
        for kind, heir in heirs.items():
            made = [(claim, anchor, claim) for claim, anchor in heir.anchors.items()]
            made += [(old.claim, old.anchor, claim) for old, claim in heir.absorbed()]
            for claim, anchor, under in made:
                record = records.get((kind, under))
                traits = record.traits() if record and claim is under and claim.source > 0 else ""
                row = Anchored(kind, claim, anchor, record.anchor if record else anchor, claim in heir.pieces, traits)
                if row not in self._anchored[claim.source]:
                    self._anchored[claim.source].append(row)
                    self.newly_anchored.append(row)

    def _standing(self, kind: str, anchor: int) -> Standing:
        if (status := self._decided_statuses.get((kind, anchor))) is None:
            return "undecided"
        return "in hand" if status in ONGOING else "closed"

    @cached_property
    def _decided_statuses(self) -> dict[tuple[str, int], str]:
        statuses: dict[tuple[str, int], str] = {}
        for target in (target for decision in self._past.standing() for target in decision.targets):
            for name in ((target.kind, anchor) for anchor in target.anchors):
                statuses[name] = target.values.get("status") or statuses.get(name, "open")
        return statuses
