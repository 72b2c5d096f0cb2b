"""Reading copies of messages, wherever they were found."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from mailday.mail.message import Copy, Flag, Message, Unreadable
from mailday.mail.parse import parse
from mailday.reading.reader import Reader, time_of
from mailday.reading.reading import Reading
from mailday.records import Skipped
from mailday.settings import Settings
from mailday.triage.identity import Me


class CopyReader(Struct, frozen=True):
    reader: Reader
    now: datetime
    replay: bool
    me: Me

    @classmethod
    def of(cls, settings: Settings, addresses: Sequence[str]) -> "CopyReader":
        return cls(Reader.of(settings), settings.clock(), settings.now is not None, Me(addresses))

    def read(self, copies: Sequence[Copy]) -> list[Reading | Skipped]:
        """One stage for all, then the next: its tables stay in the processor's cache."""
        messages = [_parsed(copy) for copy in copies]
        return [
            message if isinstance(message, Skipped) else self._read(copy, message)
            for copy, message in zip(copies, messages, strict=True)
        ]

    def _read(self, copy: Copy, message: Message) -> Reading | Skipped:
        try:
            at = time_of(message, copy.filed, self.now, replay=self.replay)
            return self.reader.read(message, at, skim=self.me.overhears(message) and Flag.SENT not in copy.flags)
        except Exception as error:
            return _skipped(copy, error)


def _parsed(copy: Copy) -> Message | Skipped:
    try:
        return parse(copy.data)
    except Exception as error:
        return _skipped(copy, error)


def _skipped(copy: Copy, error: Exception) -> Skipped:
    """One strange message must not cost the user the rest."""
    if isinstance(error, Unreadable):
        return Skipped(copy.name, str(error))
    return Skipped(copy.name, f"Mailday failed on it ({type(error).__name__}: {error}); please report this")
