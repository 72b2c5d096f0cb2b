"""Reading one copy of a message, wherever it was found."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from mailday.mail.message import Copy, Flag, Unreadable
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

    def read(self, copy: Copy) -> Reading | Skipped:
        try:
            message = parse(copy.data)
            at = time_of(message, copy.filed, self.now, replay=self.replay)
            return self.reader.read(message, at, skim=self.me.overhears(message) and Flag.SENT not in copy.flags)
        except Unreadable as error:
            return Skipped(copy.name, str(error))
        except Exception as error:  # one strange message must not cost the user the rest
            return Skipped(copy.name, f"Mailday failed on it ({type(error).__name__}: {error}); please report this")
