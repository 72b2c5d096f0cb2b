"""Applying the user's decisions to the records. What the user set, no mail may change."""

from collections.abc import Sequence
from typing import Any

from msgspec import to_builtins

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.ledger import Ledger
from mailday.agenda.payees import same_payee
from mailday.agenda.tracked import Change, Tracked
from mailday.core.codec import convert
from mailday.core.records import Bill, Event, Suggestion, Task

RECORD_TYPES: dict[str, Any] = {"task": Task, "bill": Bill, "event": Event, "suggestion": Suggestion}
_ONGOING = ("open", "doing", "confirmed")


def record_targets(decisions: Sequence[Decision]) -> list[tuple[Decision, int, Target]]:
    """Each target that is a record, with its decision and its place in it."""
    return [
        (decision, place, target)
        for decision in decisions
        for place, target in enumerate(decision.targets)
        if target.kind in RECORD_TYPES
    ]


def apply_target(ledger: Ledger, decision: Decision, target: Target, *, last_chance: bool) -> bool:
    """False if the record is not there yet. At the last chance, the decision's snapshot stands in for it."""
    tracked = _find(ledger, target, last_chance)
    if tracked is None:
        if not (last_chance or decision.verb == "add"):
            return False
        record = convert(target.snapshot, RECORD_TYPES[target.kind])
        tracked = ledger.add(Tracked(record, list(target.anchors), "own", messages=list(target.messages)))
    if not _called_off_since(decision, target, tracked):
        tracked.record = convert(to_builtins(tracked.record) | target.values, RECORD_TYPES[target.kind])
        ledger.refile(tracked)
    # Mail can still deliver or withdraw work that was started, and cancel a meeting that was confirmed.
    tracked.pinned |= target.values.keys() - ({"status"} if target.values.get("status") in _ONGOING else set())
    tracked.touched, tracked.expires = True, None
    if decision.verb in ("start", "reopen") and tracked.ends and tracked.ends <= decision.at:
        tracked.ends = None
    tracked.trail.append(Change(decision.at, decision.summary, sender="you"))
    return True


def _called_off_since(decision: Decision, target: Target, tracked: Tracked[Any]) -> bool:
    """Invitations are placed with their last word, which may have come after the approval."""
    return (
        decision.verb == "approve" and tracked.record.status == "cancelled" and target.snapshot["status"] != "cancelled"
    )


def _find(ledger: Ledger, target: Target, last_chance: bool) -> Tracked[Any] | None:
    for anchor in target.anchors:
        if tracked := ledger.by_anchor.get((target.kind, anchor)):
            return tracked
    if not (last_chance and target.messages) or target.kind == "event":
        return None
    # A better reading may cut the sentence elsewhere. If the message still makes one such record, that is the one.
    heirs = [tracked for tracked in ledger.by_first_message[target.kind, target.messages[0]] if not tracked.touched]
    if len(heirs) != 1:
        return None
    heirs[0].anchors += target.anchors
    ledger.by_anchor.update(((target.kind, anchor), heirs[0]) for anchor in target.anchors)
    return heirs[0]


def apply_autopay(ledger: Ledger, decisions: Sequence[Decision]) -> None:
    """A payee marked as paid automatically, unless it writes to say that it was not paid."""
    marks = {t.values["payee"]: (t.values["autopay"], d) for d in decisions for t in d.targets if t.kind == "payee"}
    for payee, (autopay, decision) in marks.items():
        for tracked in ledger.agenda.bills:
            bill = tracked.record
            chased = tracked.invoice is not None and tracked.invoice.kind in ("reminder", "failed")
            if autopay and bill.status == "open" and same_payee(bill.payee, payee) and not chased and not bill.warning:
                tracked.set(status="autopay")
                tracked.trail.append(Change(decision.at, decision.summary, sender="you"))
