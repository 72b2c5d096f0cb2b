"""The only code that changes anything on an IMAP server."""

from email import message_from_bytes
from typing import get_args

from mailday.core.accounts import RemoteError, UnsupportedError
from mailday.core.records import Category
from mailday.mail.message import Flag
from mailday.sources.imap.mailbox import Mailbox, in_batches
from mailday.sources.letters import as_seen
from mailday.sources.writes import ChangedElsewhere


class _Appended:
    """Whole messages, known by their Message-ID. A receipt is the folder."""

    flags: tuple[bytes, ...] = ()

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox, self._client = mailbox, mailbox.client

    def folder(self, name: str) -> str:
        raise NotImplementedError

    def _copies(self, folder: str, data: bytes, *, readonly: bool) -> list[int]:
        self._client.select_folder(folder, readonly=readonly)
        message_id = message_from_bytes(data)["Message-ID"]
        return list(self._client.search(["UNDELETED", "HEADER", "Message-ID", message_id]))

    def find(self, name: str, data: bytes) -> str | None:
        folder = self.folder(name)
        return folder if self._copies(folder, data, readonly=True) else None

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        if not self._copies(folder := self.folder(name), data, readonly=True):
            self._client.append(folder, data, flags=self.flags)
        return folder

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        stored = self._client.fetch(self._copies(self.folder(name), data, readonly=False), ["BODY.PEEK[]"])
        ours = [uid for uid, item in stored.items() if as_seen(item.get(b"BODY[]") or b"") == as_seen(data)]
        if not ours:
            raise ChangedElsewhere
        self._client.delete_messages(ours, silent=True)
        # A plain EXPUNGE would also destroy what others have flagged. Without UIDPLUS the flag must do.
        if self._client.has_capability("UIDPLUS"):
            self._client.uid_expunge(ours)


class Drafts(_Appended):
    flags = (b"\\Draft",)

    def __init__(self, mailbox: Mailbox) -> None:
        super().__init__(mailbox)
        found = next((folder for folder in self._mailbox.folders() if folder.role == Flag.DRAFT), None)
        if found is None:
            raise RemoteError("It has no Drafts folder", "Add the account again with --folder drafts=NAME")
        self._folder = found.name

    def folder(self, name: str) -> str:
        return self._folder


class Briefs(_Appended):
    def folder(self, name: str) -> str:
        return self._mailbox.own_folder(name.partition(" ")[2])


class Labels:
    """Keywords, or at Gmail its labels."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox, self._client = mailbox, mailbox.client
        self._swept = False

    def _label(self, category: str) -> str:
        return f"Mailday/{category}" if self._mailbox.gmail else f"Mailday-{category}"

    def _change(self, uids: list[int], categories: list[str], *, add: bool) -> None:
        client, gmail = self._client, self._mailbox.gmail
        adding, removing = (
            (client.add_gmail_labels, client.remove_gmail_labels) if gmail else (client.add_flags, client.remove_flags)
        )
        (adding if add else removing)(uids, list(map(self._label, categories)), silent=True)

    def find(self, name: str, data: bytes) -> str | None:
        return None  # setting a label twice does no harm

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        validity, uid, folder = name.split(" ", 2)
        opened = self._client.select_folder(folder)
        if opened.get(b"UIDVALIDITY") != int(validity):
            raise ChangedElsewhere
        kept = opened.get(b"PERMANENTFLAGS", (b"\\*",))
        if not (self._mailbox.gmail or b"\\*" in kept or self._label(data.decode()).encode() in kept):
            raise UnsupportedError("Its server keeps no keywords, as Exchange does not", "Leave labels off for it")
        if receipt and receipt != data.decode():
            self._change([int(uid)], [receipt], add=False)
        self._change([int(uid)], [data.decode()], add=True)
        return data.decode()

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        """Labels move with their messages, so all of Mailday's are searched for, in every folder."""
        key = "X-GM-LABELS" if self._mailbox.gmail else "KEYWORD"
        folders, self._swept = [] if self._swept else self._mailbox.folders(), True
        for folder in folders:
            self._client.select_folder(folder.name, readonly=True)
            labelled = {name: self._client.search([key, self._label(name)]) for name in get_args(Category)}
            if any(labelled.values()):
                self._client.select_folder(folder.name)
            for category, uids in labelled.items():
                for batch in in_batches(uids):
                    self._change(list(batch), [category], add=False)
