"""The only code that changes anything on an IMAP server."""

from email import message_from_bytes, policy
from typing import get_args

from mailday.core.accounts import RemoteError
from mailday.core.records import Category
from mailday.mail.message import Flag
from mailday.sources.imap.mailbox import Mailbox, in_batches
from mailday.sources.writes import ChangedElsewhere


class Drafts:
    def __init__(self, mailbox: Mailbox) -> None:
        self._client = mailbox.client
        folder = next((folder for folder in mailbox.folders() if folder.role == Flag.DRAFT), None)
        if folder is None:
            raise RemoteError("It has no Drafts folder", "Add the account again with --folder drafts=NAME")
        self._folder = folder.name

    def _copies(self, data: bytes, *, readonly: bool) -> list[int]:
        self._client.select_folder(self._folder, readonly=readonly)
        message_id = message_from_bytes(data)["Message-ID"]
        return list(self._client.search(["UNDELETED", "HEADER", "Message-ID", message_id]))

    def find(self, name: str, data: bytes) -> str | None:
        return self._folder if self._copies(data, readonly=True) else None

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        if not self.find(name, data):
            self._client.append(self._folder, data, flags=[b"\\Draft"])
        return self._folder

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        stored = self._client.fetch(self._copies(data, readonly=False), ["BODY.PEEK[]"])
        ours = [uid for uid, item in stored.items() if _letter(item.get(b"BODY[]") or b"") == _letter(data)]
        if not ours:
            raise ChangedElsewhere
        self._client.delete_messages(ours, silent=True)
        # A plain EXPUNGE would also destroy what others have flagged. Without UIDPLUS the flag must do.
        if self._client.has_capability("UIDPLUS"):
            self._client.uid_expunge(ours)


def _letter(data: bytes) -> list[object]:
    """What a person would see: some servers rebuild a message's bytes."""
    message = message_from_bytes(data, policy=policy.default)
    parts = [part.get_content().split() if part.get_content_type() == "text/plain" else None for part in message.walk()]
    return [*(str(message[name]) for name in ("Subject", "To", "Cc", "Bcc")), parts]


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
        if self._client.select_folder(folder).get(b"UIDVALIDITY") != int(validity):
            raise ChangedElsewhere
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
