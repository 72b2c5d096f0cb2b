"""The kinds of record. Each is a package: what is kept of it, and in `from_mail`, how mail changes it.

The two are apart because `plan` needs the first and cannot afford to import the second.
"""

from typing import Any

from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.followups import TrackedFollowup
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.tracked import Tracked
from mailday.core.records import Record

# The only list of them. Its order is that of a plan's items at one time, and that in which they hear a message.
KINDS: tuple[type[Tracked[Any]], ...] = (TrackedEvent, TrackedBill, TrackedTask, TrackedFollowup, TrackedSuggestion)
NOUNS = {kind.group: kind.noun for kind in KINDS}


def kind_of(record: Record) -> type[Tracked[Any]]:
    return next(kind for kind in KINDS if kind.fits(record))
