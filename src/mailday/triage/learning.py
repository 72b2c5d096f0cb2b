"""Changing a verdict by what Mailday has learned about the user."""

from typing import Protocol

from msgspec.structs import replace

from mailday.core.phrasing import count
from mailday.core.records import URGENT
from mailday.reader.reading import Reading
from mailday.text.names import first_name
from mailday.triage.asks import Ask, is_bill
from mailday.triage.corrections import Lesson
from mailday.triage.habits import Correspondence
from mailday.triage.priority_bands import NEEDS_NO_REPLY, band
from mailday.triage.verdict import Signal, Verdict

_LEAST_PERSONAL = 11  # above marketing


class History(Protocol):
    def with_address(self, address: str, at: float) -> Correspondence:
        """Enough of it to judge a message of that time."""

    def takes_part(self, reading: Reading) -> bool:
        """The user wrote under this subject in the weeks before."""


class NoHistory:
    def with_address(self, address: str, at: float) -> Correspondence:
        return Correspondence((), ())

    def takes_part(self, reading: Reading) -> bool:
        return False


def habit_signals(reading: Reading, verdict: Verdict, history: History) -> list[Signal]:
    """Habits tell nothing about a bill, a robot or a forger."""
    message = reading.message
    if (
        message.origin not in ("person", "list")
        or message.failed_dmarc
        or verdict.category in (*NEEDS_NO_REPLY, "billing")
    ):
        return []
    signals = [Signal("you take part in this thread", 6)] * history.takes_part(reading)
    if message.origin == "person":
        at = reading.at.timestamp()
        signals += history.with_address(message.author.email, at).signals(first_name(message.author), at)
    return signals


def drop_signal(dropped: int) -> Signal:
    return Signal(f"you dropped {count(dropped, 'task')} from this sender", -6 * min(dropped, 3))


def shifted(verdict: Verdict, signals: list[Signal], floor: int, ceiling: int) -> Verdict:
    """Learning keeps within the bounds of the rules, and never makes mail urgent or takes that away."""
    priority, kept = verdict.priority, []
    low, high = (URGENT, 100) if priority >= URGENT else (min(priority, _LEAST_PERSONAL), URGENT - 1)
    for signal in sorted(signals, key=lambda signal: signal.points):
        moved = min(max(priority + signal.points, low, floor), high, ceiling) - priority
        kept.append(replace(signal, points=moved))
        priority += moved
    strongest = max(kept, key=lambda signal: abs(signal.points), default=None)
    reason = f"{verdict.reason.rstrip('.')}; {strongest.name}." if strongest and strongest.points else verdict.reason
    return replace(verdict, priority=priority, reason=reason, signals=(*verdict.signals, *kept))


def corrected(verdict: Verdict, lesson: Lesson, reading: Reading, asks: list[Ask], name: str) -> Verdict:
    category, priority, needs_reply = lesson.category or verdict.category, verdict.priority, verdict.needs_reply
    if category != verdict.category:
        low, high = band(category, is_bill=is_bill(reading), asks=bool(asks))
        priority = min(max(priority, low), high)
        rescued = verdict.category in NEEDS_NO_REPLY and any(ask.wants_reply for ask in asks)
        needs_reply = category not in NEEDS_NO_REPLY and (needs_reply or rescued)
    priority = priority if lesson.priority is None else lesson.priority
    needs_reply = needs_reply if lesson.needs_reply is None else lesson.needs_reply
    signals = (*verdict.signals, Signal(name, priority - verdict.priority))
    return Verdict(category, needs_reply, priority, f"{name[0].upper()}{name[1:]}.", signals)
