"""A decision's step of the fold. What the user set, no mail may change."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import MsgspecError, to_builtins

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.identity import Anchored
from mailday.agenda.kinds import KINDS, kind_of
from mailday.agenda.ledger import Ledger
from mailday.agenda.tracked import CLOSED, Change, Tracked
from mailday.core.codec import convert, decode

_RECORD_TYPES = {kind.kind: kind.record_type for kind in KINDS}


class Origin(NamedTuple):
    """A claim that a record was once made under, and the thread that its message is in now."""

    anchored: Anchored
    thread: int


def apply_decision(ledger: Ledger, decision: Decision, origins_of: Callable[[Ledger, Target], list[Origin]]) -> None:
    for target in decision.targets:
        if target.kind not in _RECORD_TYPES:
            for kind in KINDS:
                kind.hear_decision(ledger, decision, target)
            continue
        known: list[Tracked[Any]] = [one for anchor in target.anchors if (one := ledger.named(target.kind, anchor))]
        tracked = known[0] if known else _from_snapshot(ledger, decision, target, origins_of(ledger, target))
        for anchor in target.anchors:
            ledger.alias(tracked, anchor)
        # What the user closed as one record may since have been read as several.
        is_closed = target.values.get("status") in CLOSED
        for one in {id(one): one for one in (tracked, *(known if is_closed else ()))}.values():
            one.decide(decision, target)
            one.tell(Change(decision.at, decision.summary, sender="you"))


def _from_snapshot(ledger: Ledger, decision: Decision, target: Target, origins: list[Origin]) -> Tracked[Any]:
    """What the user added, or what stands in for a record that nothing makes any more."""
    record = convert(target.snapshot, _RECORD_TYPES[target.kind])
    tracked = kind_of(record)(record, target.anchors[0], stands_in=decision.verb != "add", messages=target.messages)
    # Later mail must find the stand-in as it found the record, or what that mail has closed would come back.
    if traits := [origin.anchored.traits for origin in origins if origin.anchored.traits]:
        with suppress(MsgspecError):  # an earlier version wrote them
            tracked = convert(to_builtins(tracked) | decode(traits[-1], dict[str, Any]), type(tracked))
    if origins:
        tracked.thread, tracked.quote = origins[0].thread, origins[0].anchored.claim.quote
    tracked = ledger.add(tracked)
    ledger.file(tracked, (origin.thread for origin in origins if origin.thread))
    return tracked
