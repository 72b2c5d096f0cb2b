"""Stored messages as mail to work with."""

from collections.abc import Callable, Iterable, Iterator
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
        """Mail that was not read in full is so where it can answer an ask: on a list, and after an old, dated one."""
        mails = self.as_stored(keys)
        asking = [mail for mail in mails if self._concerns_user(mail)]
        wanted = self._in_threads({mail.key for mail in mails if mail.reading.skimmed}, asking)
        old = [mail for mail in asking if mail.reading.last_day]
        wanted |= self._in_threads({mail.key for mail in mails if mail.reading.is_put_off}, old)
        read = {mail.key: mail for mail in self.load(messages.by_keys(self._database, wanted), fully=True)}
        return [read.get(mail.key, mail) for mail in mails]

    def _concerns_user(self, mail: Mail) -> bool:
        has_intents = bool(mail.reading.own.intents or mail.reading.main.intents)
        return has_intents and (self._me.wrote(mail) or not self._me.overhears(mail.message))

    def _in_threads(self, keys: set[int], mails: list[Mail]) -> set[int]:
        return keys and keys & messages.whole_threads(self._database, {mail.key for mail in mails})

    def load(self, rows: Iterable[Stored], *, fully: bool = False) -> Iterator[Mail]:
        rows = iter(rows)
        while page := list(islice(rows, _SAVED_AT_ONCE)):
            yield from self._finished(page, [self._mail(row, fully=fully) for row in page])

    def _mail(self, row: Stored, *, fully: bool = False) -> Mail:
        reading = current_reading(row, self._reader)
        if reading is None or (
            reading.skimmed and (fully or row.flags & Flag.SENT or not self._me.overhears(reading.message))
        ):
            fresh = row_of(self._read(self._full_reader(), row), self.stamp, b"")
            with self._database.if_free(), self._database.writing() as connection:
                Intake(connection).reread(row.key, fresh)
            reading = decode(fresh.reading, Reading)
        ids = tuple(sorted(set(row.ids.split("\n")) - {reading.message.id}))
        return Mail(reading, Flag(row.flags), row.key, datetime.fromtimestamp(row.first_import, UTC), ids)

    def _finished(self, rows: list[Stored], mails: list[Mail]) -> list[Mail]:
        """Only the readings change, so that what is folded never depends on what was looked at."""
        put_off = (row for row, mail in zip(rows, mails, strict=True) if mail.reading.is_put_off)
        if not (read := {row.key: encode(self._read(self._reader, row, is_wanted=True)) for row in put_off}):
            return mails
        with self._database.if_free(), self._database.writing():
            messages.replace_readings(self._database, read, self.stamp)
        return [replace(one, reading=decode(read[one.key], Reading)) if one.key in read else one for one in mails]

    def _read(self, reader: Reader, row: Stored, *, is_wanted: bool = False) -> Reading:
        from mailday.mail.parse import parse

        message = parse(messages.source(self._database, row.key))
        return reader.read(message, datetime.fromisoformat(row.written), is_wanted=is_wanted)
