"""The records, from the store. The walk through the mail is kept, so a new decision needs only the fold's end."""

from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

from msgspec import MsgspecError

from mailday.agenda.decisions import Decision
from mailday.agenda.finishing import Walked, finish
from mailday.agenda.ledger import ARCHIVE_AGE
from mailday.agenda.overrides import RECORD_TYPES
from mailday.agenda.tracked import Agenda
from mailday.core.codec import decode, digest, encode
from mailday.store import journal, messages

if TYPE_CHECKING:
    from mailday.app.workspace import Workspace

_REMEMBERED_AFTER_EXPIRY = timedelta(days=30)
_BILLS_BEFORE_FIRST_IMPORT = timedelta(days=400)
_CLOSED = ("done", "dropped", "paid", "dismissed", "approved", "cancelled")


class Folding:
    """Reads the store when it is made, so that the slow part needs no open transaction."""

    def __init__(self, workspace: "Workspace", now: datetime, first: date, last: date, *, keep: bool) -> None:
        database = self._database = workspace.database()
        self._settings, self._now, self._last, self._keep = workspace.settings, now, last, keep
        self._decisions = journal.standing(database)
        stored = database.meta("first_import")
        first_import = datetime.fromisoformat(stored) if stored else now
        since, latest = self._since(first_import), messages.latest_up_to(database, now) or 0
        in_hand = messages.aged(database, _in_hand(self._decisions), since)
        bearing = [d.number for d in self._decisions if d.at.timestamp() < latest or d.verb == "correct"]
        self._stamp = str(digest(workspace.stamp_of_sources(now), first, last, bearing, in_hand))
        self._walked = self._kept()
        if self._walked is None:
            # The pipeline takes longer to import than all the rest takes to run.
            from mailday.app.stored.walking import Walking

            keys = messages.live_keys(database, since, first_import - _BILLS_BEFORE_FIRST_IMPORT, in_hand)
            self._walking = Walking(workspace, keys, self._decisions, first, last)

    def _kept(self) -> Walked | None:
        try:
            return decode(self._database.cached("walked", self._stamp) or b"", Walked)
        except MsgspecError:
            return None

    def run(self) -> Agenda:
        if (walked := self._walked) is None:
            data = encode(self._walking.run(self._now))
            if self._keep:
                self._database.cache("walked", self._stamp, data)
            walked = decode(data, Walked)
        return finish(walked, self._decisions, self._settings, self._now, self._last)

    def _since(self, first_import: datetime) -> datetime:
        """Mail with no date after this makes only records that expired long ago."""
        settings = self._settings
        longest = max(settings.overdue_expiry_days, settings.undated_expiry_days, settings.followup_expiry_days)
        remembered = self._now - timedelta(days=longest) - _REMEMBERED_AFTER_EXPIRY
        return max(remembered, min(first_import, self._now) - ARCHIVE_AGE)


def _in_hand(decisions: list[Decision]) -> set[int]:
    """The mail behind records that the user has touched and not closed. Those never expire."""
    latest = {t.anchors[:1]: t for decision in decisions for t in decision.targets if t.kind in RECORD_TYPES}
    return {key for target in latest.values() if target.values.get("status") not in _CLOSED for key in target.messages}
