"""Gathering from the store what the fold needs."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING

from msgspec import MsgspecError
from msgspec.structs import replace

from mailday.agenda.decisions import Decision
from mailday.agenda.echoes import is_echo
from mailday.agenda.finishing import Walked
from mailday.agenda.fold import Sources, fold
from mailday.calendars.entries import Entry, Occurrence
from mailday.core.codec import decode, digest, encode
from mailday.reader.reader import Reader
from mailday.store import calendars

if TYPE_CHECKING:
    from mailday.app.workspace import Workspace


class Walking:
    def __init__(
        self, workspace: "Workspace", keys: Iterable[int], decisions: Sequence[Decision], first: date, last: date
    ) -> None:
        self._database, self._settings = workspace.database(), workspace.settings
        self._first, self._last = first, last
        self._reader, self._judge = Reader.of(self._settings), workspace.judge()
        mails = workspace.messages().conversations(keys)
        uids = {entry.uid for mail in mails for entry in mail.reading.entries}
        calendar = [entry for row in calendars.reaching(self._database, first, uids) for entry in self._entries(*row)]
        self._echoes = tuple(filter(is_echo, calendar))
        self._sources = Sources(mails, [entry for entry in calendar if not is_echo(entry)], decisions)

    def run(self, now: datetime) -> Walked:
        return replace(fold(self._sources, self._judge, self._settings, now, self._expand), echoes=self._echoes)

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
