"""A mail source that is unlike IMAP, with delta tokens and ids that are text, and its server in memory.

It holds the interface to its promise that a new source needs only a module and an entry in KINDS.
"""

import sys
from contextlib import nullcontext
from email import message_from_bytes
from email.utils import parsedate_to_datetime
from itertools import chain, count

import pytest

from mailday.core.accounts import KINDS, Account, SignInError, SourceKind
from mailday.mail.message import Flag
from mailday.sources.mail_source import Fetched, Folder, FolderChanges
from mailday.sources.writes import ChangedElsewhere

_ROLES = {"INBOX": Flag.NONE, "Sent": Flag.SENT, "Drafts": Flag.DRAFT, "Junk": Flag.JUNK, "Trash": Flag.DELETED}


class DeltaServer:
    """The module, its session, its writer, and another mail program."""

    def __init__(self):
        self.account = Account("mail", "delta", "https://mail.example", "me@acme.example", token_command="echo good")
        self._copies, self._log = {name: {} for name in _ROLES}, []
        # The first ones are the same number to a careless store.
        self._ids = chain(["7", "007", "7.0", "7e0", "9" * 30], (f"AAMk/{number}+é=" for number in count()))

    def deliver(self, message, folder="INBOX", flags=Flag.NONE):
        self._set(folder, next(self._ids), (bytes(message), flags))

    def _set(self, folder, uid, copy):
        self._copies[folder][uid] = copy
        self._log.append((folder, uid))
        if copy is None:
            del self._copies[folder][uid]

    def answer(self, uid):
        self._set("INBOX", uid, (self._copies["INBOX"][uid][0], Flag.ANSWERED))

    def move(self, uid, folder):
        self._set(folder, uid, self._copies["INBOX"][uid])
        self.destroy(uid)

    def destroy(self, uid):
        self._set("INBOX", uid, None)

    def contents(self, folder):
        return list(self._copies[folder].values())

    def stranger(self):
        return Account("mail", "delta", self.account.url, token_command="echo bad")

    def check(self, account, today):
        self.connect(account)
        return "5 folders"

    def connect(self, account, _kind=None):
        if account.token_command != self.account.token_command:
            raise SignInError("The token was refused", "Get a new one")
        return nullcontext(self)

    writer = connect

    def daily_bytes(self):
        return None

    def folders(self):
        return [Folder(name, role) for name, role in _ROLES.items()]

    def changes(self, folder, before, recent_from):
        there = self._copies[folder.name]
        if before and before.validity == 0 and before.cursor.isdecimal():
            touched = {uid for name, uid in self._log[int(before.cursor) :] if name == folder.name}
        else:
            touched = there.keys() | (before.uids() if before else set())
        new = touched & there.keys()  # a delta does not tell new from changed
        dates = {uid: parsedate_to_datetime(message_from_bytes(there[uid][0])["Date"]).date() for uid in new}
        recent = {uid for uid in new if dates[uid] >= recent_from}
        return FolderChanges(0, f"{len(self._log):03}", new, recent, touched - new, {uid: there[uid][1] for uid in new})

    def fetch(self, folder, validity, uids, most_bytes):
        for uid in uids if validity == 0 else ():
            data, flags = self._copies[folder.name].get(uid, (b"", Flag.NONE))
            yield Fetched(uid, data, flags) if 0 < len(data) <= most_bytes else Fetched(uid, fault="it cannot be had")

    def message_ids(self, folder, validity, uids):
        yield {uid: message_from_bytes(self._copies[folder.name][uid][0])["Message-ID"].strip("<>") for uid in uids}

    def find(self, name, data):
        return next((uid for uid, copy in self._copies["Drafts"].items() if copy[0] == data), None)

    def put(self, name, data, receipt):
        if not self.find(name, data):
            self.deliver(data, "Drafts", Flag.DRAFT)
        return self.find(name, data)

    def remove(self, name, data, receipt):
        if self.find(name, data) != receipt:
            raise ChangedElsewhere
        self._set("Drafts", receipt, None)


@pytest.fixture
def delta_server(monkeypatch):
    server = DeltaServer()
    monkeypatch.setitem(sys.modules, "mailday.sources.delta", server)
    monkeypatch.setitem(KINDS, "delta", SourceKind("delta", "mail", "A source in memory.", writes=("draft",)))
    return server
