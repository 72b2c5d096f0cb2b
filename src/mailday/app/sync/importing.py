"""Mail and calendar files into the store."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mailday.app.mail.copies import CopyReader
from mailday.app.mail.inspecting import assist_recent
from mailday.app.mail.rereading import catch_up
from mailday.app.mail.workers import batches, in_order
from mailday.app.workspace import Workspace
from mailday.core.records import ImportReport, Skipped
from mailday.mail.briefs import is_brief
from mailday.mail.files import find
from mailday.mail.message import CalendarFile, Copy, Flag
from mailday.mail.slim import slim
from mailday.reader.reader import Reader
from mailday.reader.reading import Reading
from mailday.store import calendars, first_imports, folders, messages, people
from mailday.store.intake import Intake
from mailday.store.rows import MessageRow, bytes_fingerprint, row_of
from mailday.triage.address_guess import SAMPLE, Envelope, guess_addresses

Progress = Callable[[int], None]  # told how many more bytes are done


class ServerCopy(Struct, frozen=True):
    copy: Copy
    folder: int
    uid: str


class _Arrival(Struct, frozen=True):
    copy: Copy  # its bytes travel only to a worker, and only if they are new
    fingerprint: int
    size: int
    uid: tuple[int, str] | None = None  # after its folder
    row: MessageRow | None = None
    skipped: tuple[Skipped, ...] = ()
    readable: bool = True


_Found = Copy | ServerCopy | CalendarFile | Skipped


def _read_batch(job: tuple[CopyReader | None, list[_Arrival]]) -> list[_Arrival]:
    reader, batch = job
    if reader is None:
        return batch
    readings = iter(reader.read([arrival.copy for arrival in batch if arrival.copy.data]))
    stamp = reader.reader.stamp
    return [_with_row(arrival, next(readings), stamp) if arrival.copy.data else arrival for arrival in batch]


def _with_row(arrival: _Arrival, reading: Reading | Skipped, stamp: str) -> _Arrival:
    light = replace(arrival.copy, data=b"")
    if isinstance(reading, Skipped):
        return replace(arrival, copy=light, skipped=(reading,), readable=False)
    row = row_of(reading, stamp, slim(arrival.copy.data))
    return replace(arrival, copy=light, row=row, skipped=reading.skipped)


class Import:
    """One run. Each batch is stored whole, so a run that is cut short is finished by the next."""

    def __init__(
        self,
        workspace: Workspace,
        progress: Progress | None = None,
        workers: int = 1,
        first_import: datetime | None = None,
    ) -> None:
        """`first_import` is an account's; without it, that of any file counts."""
        self._first_import = first_import
        self._workspace = workspace
        self._now = workspace.settings.clock()
        self._progress = progress or (lambda _size: None)
        self._workers = workers
        self._run = secrets.randbits(62)
        self.new = self._known = self._events = 0
        self.skipped: list[Skipped] = []

    def paths(self, paths: Sequence[Path]) -> ImportReport:
        workspace = self._workspace
        _ = workspace.rules  # a fault in the rules file should stop the import before it starts
        self.take(find(paths))
        self.guess_user()
        self.skipped += catch_up(workspace, self._workers)
        assist_recent(workspace)
        workspace.refresh()
        return ImportReport(self.new, self._known, self._events, workspace.addresses(), tuple(self.skipped))

    def take(self, found: Iterable[_Found]) -> None:
        jobs = batches(self._arrivals(found), lambda arrival: len(arrival.copy.data))
        done = in_order(_read_batch, ((self._reader_for(job), job) for job in jobs), self._workers, self._warm_up)
        # Each commit waits for the disk, so several batches share one.
        for group in batches((arrival for batch in done for arrival in batch), lambda a: a.size, items=1000):
            self._store(group)

    def _warm_up(self) -> None:
        if "_reader" in self.__dict__:  # else the mail so far is known, and the rest may be too
            self._reader.warm_up()

    def _reader_for(self, batch: list[_Arrival]) -> CopyReader | None:
        return self._reader if any(arrival.copy.data for arrival in batch) else None

    @cached_property
    def _reader(self) -> CopyReader:
        self._workspace.database(create=True)  # it remembers a failed download
        reader = self._workspace.reader(fetch=True)
        # Until the user is known a reading is provisional, and `catch_up` follows.
        return CopyReader.of(self._workspace.settings, reader if reader.addresses else replace(reader, base_model=None))

    def _arrivals(self, found: Iterable[_Found]) -> Iterator[_Arrival]:
        for item in found:
            if isinstance(item, Skipped):
                self.skipped.append(item)
            elif isinstance(item, CalendarFile):
                self._calendar(item)
            else:
                copy, uid = (item.copy, (item.folder, item.uid)) if isinstance(item, ServerCopy) else (item, None)
                fingerprint = bytes_fingerprint(copy.data)
                # A draft may come back as sent mail with the same id and date, and must not stand in for it.
                unwanted = uid is not None and Flag.DRAFT in copy.flags and Flag.SENT not in copy.flags
                unwanted = unwanted or is_brief(copy.data)
                unread = unwanted or messages.has_bytes(self._workspace.database(), fingerprint)
                yield _Arrival(
                    replace(copy, data=b"") if unread else copy, fingerprint, len(copy.data), uid, readable=not unwanted
                )

    def _calendar(self, file: CalendarFile) -> None:
        from mailday.calendars.read import read_calendar

        entries, skipped = read_calendar(file.data, file.name, self._workspace.settings.tz)
        self.skipped += skipped
        self._events += len({entry.uid for entry in entries if not entry.details.mirror})
        if entries:
            database = self._workspace.database(create=True)
            with database.writing():
                self._begin()
                calendars.put(
                    database, str(Path(file.name).resolve()), entries, Reader.of(self._workspace.settings).stamp
                )
        self._progress(len(file.data))

    def _begin(self) -> datetime:
        return first_imports.begin(self._workspace.database(), self._now, self._first_import)

    def _store(self, arrivals: list[_Arrival]) -> None:
        database = self._workspace.database(create=True)
        with database.writing() as connection:
            intake = Intake(connection, self._run, self._begin().timestamp())
            for arrival in arrivals:
                self.skipped += arrival.skipped
                if arrival.readable:
                    new = arrival.row is not None and intake.add(arrival.row, arrival.fingerprint)
                    self.new += new
                    self._known += not new
                if arrival.uid:
                    (folder, uid), fingerprint = arrival.uid, arrival.fingerprint if arrival.readable else None
                    intake.note_uid(fingerprint, folder, folders.stored_uid(uid), arrival.copy.flags)
                elif arrival.readable:
                    intake.note_copy(arrival.fingerprint, arrival.copy.place, arrival.copy.flags)
            database.changed()
        self._progress(sum(arrival.size for arrival in arrivals))

    def guess_user(self) -> None:
        database = self._workspace.database()
        with database.writing():
            rows = people.envelopes(database, SAMPLE)
            envelopes = [Envelope(a, tuple(to.split()), via, bool(flags & Flag.SENT)) for a, to, via, flags in rows]
            # Where an account names the user, only their sent mail can add to that.
            open_question = any(one.in_sent_folder for one in envelopes) or not self._workspace.account_addresses()
            database.set_meta("guessed_me", " ".join(guess_addresses(envelopes) if open_question else ()))
            database.changed()
