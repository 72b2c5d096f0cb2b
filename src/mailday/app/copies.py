"""Reading one copy of a message, wherever it was found."""

from datetime import datetime

from msgspec import Struct

from mailday.mail.message import Copy, Unreadable
from mailday.mail.parse import parse
from mailday.reading.reader import Reader, time_of
from mailday.reading.reading import Reading
from mailday.records import Skipped
from mailday.settings import Settings


class CopyReader(Struct, frozen=True):
    reader: Reader
    now: datetime
    replay: bool

    @classmethod
    def of(cls, settings: Settings) -> "CopyReader":
        return cls(Reader.of(settings), settings.clock(), settings.now is not None)

    def read(self, copy: Copy) -> Reading | Skipped:
        try:
            message = parse(copy.data)
            return self.reader.read(message, time_of(message, copy.filed, self.now, replay=self.replay))
        except Unreadable as error:
            return Skipped(copy.name, str(error))
        except Exception as error:  # one strange message must not cost the user the rest
            return Skipped(copy.name, f"Mailday failed on it ({type(error).__name__}: {error}); please report this")
