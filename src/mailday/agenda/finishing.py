"""The end of the fold: the decisions that no mail has followed yet. It is quick, so a decision shows at once."""

from collections.abc import Sequence
from datetime import date, datetime

from msgspec import Struct

from mailday.agenda import suggestions
from mailday.agenda.decisions import Decision
from mailday.agenda.echoes import add_unknown, follow_bookings
from mailday.agenda.ledger import Ledger
from mailday.agenda.overrides import apply_autopay, apply_target, record_targets
from mailday.agenda.tracked import Agenda
from mailday.calendars.entries import Entry
from mailday.core.settings import Settings
from mailday.core.times import span
from mailday.triage.identity import Me


class Walked(Struct, frozen=True):
    """The records after the last message."""

    agenda: Agenda
    placed: frozenset[tuple[int, int]]  # the targets applied on the way: a decision's number, and the place in it
    echoes: tuple[Entry, ...] = ()


def finish(walked: Walked, decisions: Sequence[Decision], settings: Settings, now: datetime, last: date) -> Agenda:
    """Changes `walked`. Events after the day `last` are not wanted."""
    ledger = Ledger(settings, Me(()), now)
    ledger.resume(walked.agenda)
    rest = [
        (decision, target)
        for decision, place, target in record_targets(decisions)
        if (decision.number, place) not in walked.placed
    ]
    for decision, target in rest:
        if target.kind != "suggestion":
            apply_target(ledger, decision, target, last_chance=True)
    follow_bookings(ledger.agenda, walked.echoes, decisions)
    add_unknown(ledger.agenda, walked.echoes, last)
    _follow_meetings(ledger)
    # Nudges depend on the follow-ups as the user left them.
    suggestions.suggest_nudges(ledger)
    for decision, target in rest:
        if target.kind == "suggestion":
            apply_target(ledger, decision, target, last_chance=True)
    apply_autopay(ledger, decisions)
    suggestions.retire(ledger)
    return ledger.agenda


def _follow_meetings(ledger: Ledger) -> None:
    """Preparation is due where its meeting ended up."""
    events = {tracked.record.id: tracked.record for tracked in ledger.agenda.events}
    for tracked in ledger.agenda.tasks:
        if tracked.role == "preparation" and (event := events.get(tracked.uid)):
            tracked.set(due=event.start, **({"status": "dropped"} if event.status == "cancelled" else {}))
            tracked.ends = span(event.start, event.end, ledger.zone)[1]
