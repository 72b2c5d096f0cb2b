"""A decision's step of the fold. What the user set, no mail may change."""

from typing import Any

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.kinds import KINDS, kind_of
from mailday.agenda.ledger import Ledger
from mailday.agenda.tracked import Change, Tracked
from mailday.core.codec import convert

_RECORD_TYPES = {kind.kind: kind.record_type for kind in KINDS}


def apply_decision(ledger: Ledger, decision: Decision) -> None:
    for target in decision.targets:
        if target.kind not in _RECORD_TYPES:
            for kind in KINDS:
                kind.hear_decision(ledger, decision, target)
            continue
        known: list[Tracked[Any]] = [one for anchor in target.anchors if (one := ledger.named(target.kind, anchor))]
        tracked = known[0] if known else ledger.add(_from_snapshot(decision, target))
        for anchor in target.anchors:
            ledger.alias(tracked, anchor)
        tracked.decide(decision, target)
        tracked.tell(Change(decision.at, decision.summary, sender="you"))


def _from_snapshot(decision: Decision, target: Target) -> Tracked[Any]:
    """What the user added, or what stands in for a record that nothing makes any more."""
    record = convert(target.snapshot, _RECORD_TYPES[target.kind])
    return kind_of(record)(record, target.anchors[0], stands_in=decision.verb != "add", messages=target.messages)
