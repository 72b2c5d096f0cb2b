"""The to-dos of calendars, as tasks."""

from collections.abc import Sequence
from datetime import date, timedelta

from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.ledger import Ledger
from mailday.calendars.entries import Details, Entry, Occurrence
from mailday.calendars.expand import expand
from mailday.core.codec import digest
from mailday.core.phrasing import shorten
from mailday.core.records import Task, When
from mailday.core.times import instant, localised

_LONGEST_TITLE = 200
_SHOWN_AHEAD = timedelta(days=7)


def place_todos(ledger: Ledger, versions: Sequence[Entry], first: date, last: date) -> None:
    """One that repeats shows a week ahead, and lapses when the next is due. `first` and `last` are for those alone."""
    if not any(entry.recurring for entry in versions):
        if newest := max(versions, key=lambda entry: (entry.sequence, entry.stamp, entry.ical), default=None):
            _place(ledger, newest.uid, newest.details, newest.start)
        return
    occurrences = expand(versions, first, last, ledger.zone)
    for one, following in zip(occurrences, [*occurrences[1:], None], strict=False):
        if tracked := _place(ledger, f"{one.uid} {one.instance}", one.details, _due(one)):
            tracked.begins = instant(_due(one), ledger.zone) - _SHOWN_AHEAD
            tracked.ends = instant(ledger.day(_due(following)), ledger.zone) if following else None


def _due(occurrence: Occurrence) -> When:
    return occurrence.end or occurrence.start


def _place(ledger: Ledger, name: str, details: Details, due: When | None) -> TrackedTask | None:
    if details.todo != "open":
        return None
    title, due = shorten(details.title, _LONGEST_TITLE) or "(no title)", localised(due, ledger.zone) if due else None
    return ledger.add(
        TrackedTask(Task("", title, due=due, note="a to-do in your calendar"), digest("todo", name), is_listed=True)
    )
