"""Bringing the store up to date with one mail account, of any kind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from mailday.app.sync.importing import Import, ServerCopy
from mailday.app.workspace import Workspace
from mailday.core.accounts import RemoteError
from mailday.core.records import Skipped
from mailday.mail.limits import MESSAGE_BYTES
from mailday.mail.message import Copy, Flag
from mailday.sources.mail_source import Fetched, Folder, FolderRefused, Listed, MailSession
from mailday.store import accounts, folders
from mailday.store.folders import Known

# What can make a record at the first import: an invoice on 30 days' terms that is 30 days overdue.
_RECENT = timedelta(days=62)
_FEW = 1000
_NOTED_BYTES = 20 * 10**6


class MailSync:
    def __init__(
        self, workspace: Workspace, account: str, session: MailSession, importer: Import, missed: list[str]
    ) -> None:
        """`missed` gets what the server does not give: each folder, and "" for each message."""
        self._database, self._account = workspace.database(), account
        self._recent_from = workspace.settings.clock().date() - _RECENT
        self._session, self._importer = session, importer
        self._listed: list[tuple[Folder, Known]] = []
        self._fault: RemoteError | None = None
        self._today = workspace.settings.clock().date()
        self._missed = missed

    def look(self) -> None:
        """List what is new, gone or flagged anew. Drafts make nothing, so they are not read."""
        known = folders.known(self._database, self._account)
        # The inbox last, so that it is still open for fetching: servers are slow to open a large folder.
        for folder in reversed(self._session.folders()):
            before = known.pop(folder.name, None)
            if Flag.DRAFT not in folder.role:
                with self._skipped_if_refused(folder):
                    self._listed.insert(0, (folder, self._look_at(folder, before)))
        for gone in known.values():
            folders.forget(self._database, gone.key)

    @contextmanager
    def _skipped_if_refused(self, folder: Folder) -> Iterator[None]:
        try:
            yield
        except FolderRefused as why:
            self._importer.skipped.append(Skipped(f"{self._account}/{folder.name}", str(why)))
            self._missed.append(f"the folder {folder.name}")

    def _look_at(self, folder: Folder, known: Known | None) -> Known:
        database, before = self._database, None
        if known and known.role == folder.role:
            before = Listed(known.validity, known.cursor, known.messages, partial(folders.uids, database, known.key))
        changes = self._session.changes(folder, before, self._recent_from)
        if not (known and before and before.validity == changes.validity):
            with database.writing():
                if known:
                    folders.forget(database, known.key)
                known = folders.create(database, self._account, folder.name, changes.validity, folder.role)
        if changes.cursor != known.cursor or changes.new or changes.gone or changes.flags:
            # What turns up later was just moved or delivered, so it counts as recent whatever its date.
            later = bool(known.cursor) and len(changes.new) <= _FEW
            new = {uid: later or uid in changes.recent for uid in changes.new}
            flags = {uid: own | folder.role for uid, own in changes.flags.items()}
            folders.update(database, known.key, changes.cursor, new, changes.gone, flags)
        return known

    def count(self, *, recent: bool) -> int:
        readable = (known for folder, known in self._listed if Flag.JUNK not in folder.role)
        return sum(len(folders.waiting(self._database, known.key, recent=recent)) for known in readable)

    def fetch(self, advance: Callable[[int], None], *, recent: bool, most: int | None = None) -> None:
        """`most` holds for each folder."""
        self._importer.take(self._copies(advance, recent, most))
        if self._fault:
            raise self._fault
        for folder, known in self._listed:
            if Flag.JUNK in folder.role:
                with self._skipped_if_refused(folder):
                    self._match_junk(folder, known)

    def _copies(self, advance: Callable[[int], None], recent: bool, most: int | None) -> Iterator[ServerCopy | Skipped]:
        """Ends quietly at a fault, so that all that was fetched before it is stored."""
        budget, spent = self._session.daily_bytes(), accounts.bytes_fetched(self._database, self._account, self._today)

        def is_spent() -> bool:
            return not recent and budget is not None and spent >= budget

        try:
            for folder, known in self._listed:
                uids = [] if Flag.JUNK in folder.role else folders.waiting(self._database, known.key, recent=recent)
                if is_spent():
                    return
                with self._skipped_if_refused(folder):
                    for one in self._session.fetch(folder, known.validity, uids[:most], MESSAGE_BYTES):
                        spent += len(one.data)
                        if budget is not None and (spent - len(one.data)) // _NOTED_BYTES != spent // _NOTED_BYTES:
                            accounts.note_bytes(self._database, self._account, self._today, spent)  # against a kill
                        yield from self._taken(folder, known, one)
                        advance(1)
                        if is_spent():
                            return
        except RemoteError as fault:
            self._fault = fault
        finally:
            if budget is not None:
                accounts.note_bytes(self._database, self._account, self._today, spent)

    def _taken(self, folder: Folder, known: Known, one: Fetched) -> Iterator[ServerCopy | Skipped]:
        name = f"{self._account}/{folder.name}, UID {one.uid}"
        if one.for_good:
            folders.give_up(self._database, known.key, one.uid)
        if one.fault:
            self._missed.append("")
            yield Skipped(name, one.fault + "; it will be tried again" * (not one.for_good))
        elif one.data:
            yield ServerCopy(Copy(one.data, "", name, one.flags | folder.role, one.arrived), known.key, one.uid)

    def _match_junk(self, folder: Folder, known: Known) -> None:
        database = self._database
        older = folders.waiting(database, known.key, recent=False)
        folders.match_by_id(database, known.key, dict.fromkeys(older, ""), folder.role)
        for ids in self._session.message_ids(folder, known.validity, folders.waiting(database, known.key, recent=True)):
            folders.match_by_id(database, known.key, ids, folder.role)
