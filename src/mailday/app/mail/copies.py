"""Reading copies of messages, wherever they were found."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from mailday.core.records import Skipped
from mailday.core.settings import Settings
from mailday.mail.message import Copy, Flag, Unreadable
from mailday.mail.parse import parse
from mailday.reader.reader import Reader, Unread, time_of
from mailday.reader.reading import Reading
from mailday.triage.identity import Me

_SAMPLE = b"From: ann@example.com\nContent-Type: text/html\n\n<p>Could you pay invoice 12? $30 is due by Friday.</p>"


class CopyReader(Struct, frozen=True):
    reader: Reader
    now: datetime
    replay: bool
    me: Me

    @classmethod
    def of(cls, settings: Settings, reader: Reader) -> "CopyReader":
        return cls(reader, settings.clock(), settings.now is not None, Me(reader.addresses))

    def read(self, copies: Sequence[Copy]) -> list[Reading | Skipped]:
        parsed = list(map(self._parsed, copies))
        try:
            readings = iter(self.reader.read_all([one for one in parsed if isinstance(one, Unread)]))
        except Exception as error:
            if len(copies) == 1:
                return [_skipped(copies[0], error)]
            return [self.read([copy])[0] for copy in copies]  # to find which one is at fault
        return [next(readings) if isinstance(one, Unread) else one for one in parsed]

    def warm_up(self) -> None:
        """Loads the networks and the word lists."""
        self.read([Copy(_SAMPLE, "", "")])

    def _parsed(self, copy: Copy) -> Unread | Skipped:
        try:
            message = parse(copy.data)
            at = time_of(message, copy.filed, self.now, replay=self.replay)
        except Exception as error:
            return _skipped(copy, error)
        return Unread(message, at, skim=self.me.overhears(message) and Flag.SENT not in copy.flags)


def _skipped(copy: Copy, error: Exception) -> Skipped:
    """One strange message must not cost the user the rest."""
    if isinstance(error, Unreadable):
        return Skipped(copy.name, str(error))
    return Skipped(copy.name, f"Mailday failed on it ({type(error).__name__}: {error}); please report this")
