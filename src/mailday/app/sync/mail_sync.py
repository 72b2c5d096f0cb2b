"""Bringing the store up to date with one IMAP account."""

from collections.abc import Callable, Iterator
from datetime import timedelta

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from mailday.app.sync.importing import Import, ServerCopy
from mailday.app.workspace import Workspace
from mailday.core.accounts import RemoteError
from mailday.core.records import Skipped
from mailday.mail.limits import MESSAGE_BYTES
from mailday.mail.message import Copy, Flag
from mailday.sources.imap import connection
from mailday.sources.imap.mailbox import Folder, Mailbox, Opened, in_batches
from mailday.store import folders
from mailday.store.accounts import Source
from mailday.store.folders import Known

# What can make a record at the first import: an invoice on 30 days' terms that is 30 days overdue.
_RECENT = timedelta(days=62)
_FEW = 1000


class MailSync:
    def __init__(self, workspace: Workspace, source: Source, mailbox: Mailbox, importer: Import) -> None:
        self._database, self._account = workspace.database(), source.account
        self._since = workspace.settings.clock().date() - _RECENT
        self._mailbox, self._importer = mailbox, importer
        self._listed: list[tuple[Folder, Known]] = []
        self._selected: Folder | None = None
        self._fault: RemoteError | None = None

    def look(self) -> None:
        """List what is new, gone or flagged anew. Drafts make nothing, so they are not read."""
        known = folders.known(self._database, self._account.name)
        with connection.explained(self._account):
            # The inbox last, so that it is still open for fetching: servers are slow to open a large folder.
            for folder in reversed(self._mailbox.folders()):
                before = known.pop(folder.name, None)
                if Flag.DRAFT not in folder.role and (opened := self._open(folder)):
                    self._listed.insert(0, (folder, self._look_at(folder, opened, before)))
        for gone in known.values():
            folders.forget(self._database, gone.key)

    def _open(self, folder: Folder) -> Opened | None:
        self._selected = None
        try:
            opened = self._mailbox.open(folder)
        except IMAPClientError as error:
            if isinstance(error, IMAPClientAbortError) or folder.name.upper() == "INBOX":
                raise
            why = f"the server would not open it ({connection.server_words(error)})"
            self._importer.skipped.append(Skipped(f"{self._account.name}/{folder.name}", why))
            return None
        self._selected = folder
        return opened

    def _look_at(self, folder: Folder, opened: Opened, before: Known | None) -> Known:
        database, mailbox = self._database, self._mailbox
        if before is None or (before.validity, before.role) != (opened.validity, folder.role):
            with database.writing():
                if before:
                    folders.forget(database, before.key)
                before = folders.create(database, self._account.name, folder.name, opened.validity, folder.role)
        same = (opened.next_uid, opened.messages) == (before.next_uid, before.messages)
        if same and opened.modseq is not None and opened.modseq == before.modseq:
            return before
        new, gone = (set[int](), set[int]()) if same else self._compare(opened, before)
        recent = mailbox.uids_since(self._since, min(new)) if new else set()
        if opened.modseq is not None and before.modseq is not None:
            changed = mailbox.uids_changed(before.modseq) if opened.messages else set()
        else:
            changed = mailbox.uids_since(self._since) if before.messages and opened.messages else set()
        flags = {uid: flags | folder.role for uid, flags in mailbox.flags(sorted(changed - new)).items()}
        now = before._replace(next_uid=max(opened.next_uid or 1, max(new, default=0) + 1), modseq=opened.modseq)
        # What turns up later was just moved or delivered, so it counts as recent whatever its date.
        later = before.messages > 0 or before.next_uid > 1
        folders.update(database, now, {uid: uid in recent or (later and len(new) <= _FEW) for uid in new}, gone, flags)
        return now

    def _compare(self, opened: Opened, before: Known) -> tuple[set[int], set[int]]:
        """New and vanished UIDs. If the new ones explain the count, the folder need not be listed."""
        if before.messages and opened.next_uid and 0 < opened.next_uid - before.next_uid <= _FEW and opened.messages:
            new = self._mailbox.uids_from(before.next_uid)
            if before.messages + len(new) == opened.messages and max(new, default=0) < opened.next_uid:
                return new, set()
        there, here = self._mailbox.all_uids(opened), folders.uids(self._database, before.key)
        return there - here, here - there

    def count(self, *, recent: bool) -> int:
        readable = (known for folder, known in self._listed if Flag.JUNK not in folder.role)
        return sum(len(folders.waiting(self._database, known.key, recent=recent)) for known in readable)

    def fetch(self, advance: Callable[[int], None], *, recent: bool, most: int | None = None) -> None:
        """`most` holds for each folder."""
        self._importer.take(self._copies(advance, recent, most))
        if self._fault:
            raise self._fault
        with connection.explained(self._account):
            for folder, known in self._listed:
                if Flag.JUNK in folder.role:
                    self._match_junk(folder, known)

    def _reopen(self, folder: Folder, known: Known) -> bool:
        if folder != self._selected and (opened := self._open(folder)) and opened.validity != known.validity:
            self._selected = None
        return folder == self._selected

    def _copies(self, advance: Callable[[int], None], recent: bool, most: int | None) -> Iterator[ServerCopy | Skipped]:
        """Ends quietly at a fault, so that all that was fetched before it is stored."""
        try:
            for folder, known in self._listed:
                uids = [] if Flag.JUNK in folder.role else folders.waiting(self._database, known.key, recent=recent)
                with connection.explained(self._account):
                    for batch in in_batches(uids[:most]) if uids and self._reopen(folder, known) else ():
                        for one in self._mailbox.fetch(batch, MESSAGE_BYTES):
                            name = f"{self._account.name}/{folder.name}, UID {one.uid}"
                            copy = Copy(one.data, "", name, one.flags | folder.role, one.arrived)
                            yield (
                                Skipped(name, f"{one.fault}; it will be tried again")
                                if one.fault
                                else ServerCopy(copy, known.key, one.uid)
                            )
                        advance(len(batch))
        except RemoteError as fault:
            self._fault = fault

    def _match_junk(self, folder: Folder, known: Known) -> None:
        database = self._database
        folders.match_by_id(
            database, known.key, dict.fromkeys(folders.waiting(database, known.key, recent=False), ""), folder.role
        )
        if (uids := folders.waiting(database, known.key, recent=True)) and self._reopen(folder, known):
            for batch in in_batches(uids):
                folders.match_by_id(database, known.key, self._mailbox.message_ids(batch), folder.role)
