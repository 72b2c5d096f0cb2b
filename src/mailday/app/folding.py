"""Gathering from the store what the fold needs."""

from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

from msgspec import MsgspecError

from mailday.agenda.decisions import Decision
from mailday.agenda.echoes import add_unknown, follow_bookings, is_echo
from mailday.agenda.fold import Sources, fold
from mailday.agenda.ledger import ARCHIVE_AGE
from mailday.agenda.overrides import RECORD_TYPES
from mailday.agenda.tracked import Agenda
from mailday.app.stored import Shelf
from mailday.calendars.entries import Entry, Occurrence
from mailday.codec import decode, digest, encode
from mailday.reading.reader import Reader
from mailday.store import calendars, journal, messages

if TYPE_CHECKING:
    from mailday.app.workspace import Workspace

_REMEMBERED_AFTER_EXPIRY = timedelta(days=30)
_BILLS_BEFORE_FIRST_IMPORT = timedelta(days=400)
_CLOSED = ("done", "dropped", "paid", "dismissed", "approved", "cancelled")


class Folding:
    """Reads the store when it is made, so that the slow part needs no open transaction."""

    def __init__(self, workspace: "Workspace", now: datetime, first: date, last: date) -> None:
        self._database, self._settings = workspace.database(), workspace.settings
        self._now, self._first, self._last = now, first, last
        self._reader = Reader.of(self._settings)
        self._judge = workspace.judge()
        stored = self._database.meta("first_import")
        first_import = datetime.fromisoformat(stored) if stored else now
        decisions = journal.standing(self._database)
        keys = messages.live_keys(
            self._database, self._since(first_import), first_import - _BILLS_BEFORE_FIRST_IMPORT, _in_hand(decisions)
        )
        mails = Shelf(self._database, self._reader).mails(keys)
        uids = {entry.uid for mail in mails for entry in mail.reading.entries}
        calendar = [entry for row in calendars.reaching(self._database, first, uids) for entry in self._entries(*row)]
        self._echoes = list(filter(is_echo, calendar))
        self._sources = Sources(mails, [entry for entry in calendar if not is_echo(entry)], decisions)

    def run(self) -> Agenda:
        agenda = fold(self._sources, self._judge, self._settings, self._now, self._expand)
        follow_bookings(agenda, self._echoes, self._sources.decisions)
        add_unknown(agenda, self._echoes, self._last)
        return agenda

    def _since(self, first_import: datetime) -> datetime:
        """Mail with no date after this makes only records that expired long ago."""
        settings = self._settings
        longest = max(settings.overdue_expiry_days, settings.undated_expiry_days, settings.followup_expiry_days)
        remembered = self._now - timedelta(days=longest) - _REMEMBERED_AFTER_EXPIRY
        return max(remembered, min(first_import, self._now) - ARCHIVE_AGE)

    def _entries(self, ical: str, reader: str, data: bytes) -> list[Entry]:
        try:
            if reader == self._reader.stamp:
                return [decode(data, Entry)]
        except MsgspecError:
            pass
        from mailday.calendars.read import read_calendar

        return read_calendar(ical.encode(), "a stored calendar", self._settings.tz)[0]

    def _expand(self, entries: list[Entry]) -> list[Occurrence]:
        stamp = str(digest(self._reader.stamp, self._first, self._last, *sorted(entry.ical for entry in entries)))
        if not (data := self._database.cached("occurrences", stamp)):
            from mailday.calendars.expand import expand

            data = encode(expand(entries, self._first, self._last, self._settings.tz))
            self._database.cache("occurrences", stamp, data)
        return decode(data, list[Occurrence])


def _in_hand(decisions: list[Decision]) -> set[int]:
    """The mail behind records that the user has touched and not closed. Those never expire."""
    latest = {
        target.anchors[:1]: target
        for decision in decisions
        for target in decision.targets
        if target.kind in RECORD_TYPES
    }
    return {key for target in latest.values() if target.values.get("status") not in _CLOSED for key in target.messages}
