"""Stored messages as mail to work with."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice

from msgspec import MsgspecError
from msgspec.structs import replace

from mailday.core.codec import decode, encode
from mailday.mail.message import Flag
from mailday.reader.reader import Reader
from mailday.reader.reading import Mail, Reading
from mailday.store import messages
from mailday.store.database import Database
from mailday.store.intake import Intake
from mailday.store.messages import Stored
from mailday.store.rows import row_of
from mailday.triage.identity import Me

_SAVED_AT_ONCE = 100  # readings


def current_reading(row: Stored, reader: Reader) -> Reading | None:
    """None if this reader would read the message otherwise."""
    try:
        reading = decode(row.reading, Reading) if row.reader == reader.stamp else None
    except MsgspecError:
        return None
    return None if reading is None or reader.would_differ(reading) else reading


class StoredMessages:
    """A reading made by another version, or for another zone or user, is made again from its source."""

    def __init__(self, database: Database, reader: Callable[..., Reader]) -> None:
        """`reader` is `Workspace.reader`. The base model is looked for only once something has to be read."""
        self._database = database
        self._full_reader = reader
        self._reader = reader(model=False)
        self._me = Me(self._reader.addresses)
        self.stamp = self._reader.stamp

    def mails(self, keys: Iterable[int]) -> list[Mail]:
        return list(self.load(messages.by_keys(self._database, keys)))

    def as_stored(self, keys: Iterable[int]) -> list[Mail]:
        """Quicker than `mails`, but old mail may lack its asks."""
        return [self._mail(row) for row in messages.by_keys(self._database, keys)]

    def conversations(self, keys: Iterable[int]) -> list[Mail]:
        """Talk on a list matters after all in a thread that concerns the user: it can answer them."""
        mails = self.mails(keys)
        if not (skimmed := {mail.key for mail in mails if mail.reading.skimmed}):
            return mails
        own = {
            m.key for m in mails if m.reading.own.intents and (self._me.wrote(m) or not self._me.overhears(m.message))
        }
        rows = messages.by_keys(self._database, skimmed & messages.whole_threads(self._database, own))
        read = {mail.key: mail for mail in self.load(rows, fully=True)}
        return [read.get(mail.key, mail) for mail in mails]

    def load(self, rows: Iterable[Stored], *, fully: bool = False) -> Iterator[Mail]:
        rows = iter(rows)
        while page := list(islice(rows, _SAVED_AT_ONCE)):
            yield from self._finished([self._mail(row, fully=fully) for row in page])

    def _mail(self, row: Stored, *, fully: bool = False) -> Mail:
        reading = current_reading(row, self._reader)
        if reading is None or (
            reading.skimmed and (fully or row.flags & Flag.SENT or not self._me.overhears(reading.message))
        ):
            reading = self._read_again(row)
        ids = tuple(sorted(set(row.ids.split("\n")) - {reading.message.id}))
        return Mail(reading, Flag(row.flags), row.key, datetime.fromtimestamp(row.first_import, UTC), ids)

    def _finished(self, mails: list[Mail]) -> list[Mail]:
        """Only the readings change, so that which mail is folded never depends on what was looked at."""
        read: dict[int, bytes] = {}
        for mail in (one for one in mails if one.reading.is_put_off):
            with suppress(Exception):  # one strange old message must not cost the user their plan
                read[mail.key] = encode(self._reader.finished(mail.reading))
        if not read:
            return mails
        with self._database.if_free(), self._database.writing():
            messages.replace_readings(self._database, read, self.stamp)
        return [replace(one, reading=decode(read[one.key], Reading)) if one.key in read else one for one in mails]

    def _read_again(self, row: Stored) -> Reading:
        from mailday.mail.parse import parse

        reading = self._full_reader().read(
            parse(messages.source(self._database, row.key)), datetime.fromisoformat(row.written)
        )
        fresh = row_of(reading, self.stamp, b"")
        with self._database.if_free(), self._database.writing() as connection:
            Intake(connection).reread(row.key, fresh)
        return decode(fresh.reading, Reading)
