"""A `MailSession` over IMAP: what has changed follows from UIDNEXT, the number of messages and HIGHESTMODSEQ."""

from collections.abc import Iterator, Sequence
from datetime import date

from imapclient.exceptions import IMAPClientError
from msgspec import Struct

from mailday.core.accounts import Account
from mailday.sources import progress
from mailday.sources.imap.connection import explained, is_of_one_item, server_words
from mailday.sources.imap.mailbox import Mailbox, Opened, in_batches
from mailday.sources.mail_source import Fetched, Folder, FolderChanges, FolderRefused, Listed

_FEW = 1000
_GMAIL_DAILY_BYTES = 1000 * 10**6  # past 2,500 MB it blocks the account, for all of its mail programs


class _Cursor(Struct, frozen=True, array_like=True):
    """It is stored, so its fields keep their order."""

    next_uid: int = 1
    modseq: int | None = None


class ImapSession:
    def __init__(self, mailbox: Mailbox, account: Account) -> None:
        self._mailbox, self._account = mailbox, account
        self._selected: tuple[Folder, int] | None = None  # with its validity

    def daily_bytes(self) -> int | None:
        return _GMAIL_DAILY_BYTES if self._mailbox.gmail else None

    def folders(self) -> list[Folder]:
        with explained(self._account):
            return self._mailbox.folders()

    def changes(self, folder: Folder, before: Listed | None, recent_from: date) -> FolderChanges:
        with explained(self._account):
            opened = self._open(folder)
            if before is None or before.validity != opened.validity:
                before = Listed(opened.validity, "", 0, set)
            return self._changes(opened, before, recent_from)

    def fetch(self, folder: Folder, validity: int, uids: Sequence[str], most_bytes: int) -> Iterator[Fetched]:
        with explained(self._account):
            for batch in self._batches(folder, validity, uids):
                yield from self._mailbox.fetch(batch, most_bytes)

    def message_ids(self, folder: Folder, validity: int, uids: Sequence[str]) -> Iterator[dict[str, str]]:
        with explained(self._account):
            for batch in self._batches(folder, validity, uids):
                yield {str(uid): found for uid, found in self._mailbox.message_ids(batch).items()}

    def _open(self, folder: Folder) -> Opened:
        self._selected = None
        try:
            opened = self._mailbox.open(folder)
        except IMAPClientError as error:
            if not is_of_one_item(error) or folder.name.upper() == "INBOX":
                raise
            raise FolderRefused(f"the server would not open it ({server_words(error)})") from None
        self._selected = folder, opened.validity
        return opened

    def _batches(self, folder: Folder, validity: int, uids: Sequence[str]) -> Iterator[Sequence[int]]:
        if uids and (self._selected == (folder, validity) or self._open(folder).validity == validity):
            yield from in_batches(list(map(int, uids)))

    def _changes(self, opened: Opened, before: Listed, recent_from: date) -> FolderChanges:
        mailbox, last = self._mailbox, progress.load(before.cursor, _Cursor) or _Cursor()
        same = (opened.next_uid, opened.messages) == (last.next_uid, before.count)
        if same and opened.modseq is not None and opened.modseq == last.modseq:
            return FolderChanges(opened.validity, before.cursor)
        new, gone = (set[int](), set[int]()) if same else self._compare(opened, before, last.next_uid)
        recent = mailbox.uids_since(recent_from, min(new)) & new if new else set()
        if opened.modseq is not None and last.modseq is not None:
            changed = mailbox.uids_changed(last.modseq) if opened.messages else set()
        else:
            changed = mailbox.uids_since(recent_from) if before.count and opened.messages else set()
        return FolderChanges(
            opened.validity,
            progress.dump(_Cursor(max(opened.next_uid or 1, max(new, default=0) + 1), opened.modseq)),
            new=set(map(str, new)),
            recent=set(map(str, recent)),
            gone=set(map(str, gone)),
            flags={str(uid): flags for uid, flags in mailbox.flags(sorted(changed - new)).items()},
        )

    def _compare(self, opened: Opened, before: Listed, next_uid: int) -> tuple[set[int], set[int]]:
        """New and vanished UIDs. If the new ones explain the count, the folder need not be listed."""
        if before.count and opened.next_uid and 0 < opened.next_uid - next_uid <= _FEW and opened.messages:
            new = self._mailbox.uids_from(next_uid)
            if before.count + len(new) == opened.messages and max(new, default=0) < opened.next_uid:
                return new, set()
        there, here = self._mailbox.all_uids(opened), set(map(int, before.uids()))
        return there - here, here - there
