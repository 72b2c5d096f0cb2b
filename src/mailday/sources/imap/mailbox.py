"""Reading an IMAP account. Folders are opened with EXAMINE and bodies fetched with PEEK, so nothing changes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from typing import Any

from imapclient import IMAPClient, imap_utf7
from imapclient.exceptions import IMAPClientError
from msgspec import Struct

from mailday.core.accounts import Account
from mailday.mail.folders import roles_on_server
from mailday.mail.ids import is_placeholder
from mailday.mail.message import Flag
from mailday.sources.imap.connection import is_of_one_item, server_words
from mailday.sources.mail_source import ROLES, Fetched, Folder

# Some servers take no command over 1,000 bytes, and imaplib no answer line over a million.
BATCH = 100
_LISTED_AT_ONCE = 50_000
_BATCH_BYTES = 8 * 2**20

_FLAGS = {
    b"\\seen": Flag.SEEN,
    b"\\answered": Flag.ANSWERED,
    b"\\flagged": Flag.FLAGGED,
    b"\\draft": Flag.DRAFT,
    b"\\deleted": Flag.DELETED,
    b"\\sent": Flag.SENT,  # a Gmail label
    b"$junk": Flag.JUNK,
    b"junk": Flag.JUNK,
}
_NOT_JUNK = {b"$notjunk", b"nonjunk", b"notjunk"}
# What Exchange lists beside its mail, in each language. The first two show which language a mailbox has.
_NO_MAIL = (
    ("Calendar", "Contacts", "Tasks", "Notes", "Journal", "Outbox", "Sync Issues", "Conversation History"),
    ("Kalender", "Kontakte", "Aufgaben", "Notizen", "Journal", "Postausgang", "Synchronisierungsprobleme"),
    ("Calendrier", "Contacts", "Tâches", "Notes", "Journal", "Boîte d'envoi"),
    ("Calendario", "Contactos", "Tareas", "Notas", "Diario", "Bandeja de salida"),
    ("Agenda", "Contactpersonen", "Taken", "Notities", "Logboek", "Postvak UIT"),
)
_MESSAGE_ID = re.compile(rb"<([^<>]+)>")


class _Listed(Struct, frozen=True):
    name: str
    attributes: set[str]
    mark: Flag  # the role that SPECIAL-USE gives it
    shared: str  # the shared mailbox that it belongs to, if any
    path: tuple[str, ...]  # from the top of its mailbox


class Opened(Struct, frozen=True):
    validity: int
    messages: int
    next_uid: int | None
    modseq: int | None  # None without CONDSTORE


def in_batches(uids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (uids[start : start + BATCH] for start in range(0, len(uids), BATCH))


class Mailbox:
    def __init__(self, client: IMAPClient, account: Account) -> None:
        self.client = client
        self.gmail: bool = client.has_capability("X-GM-EXT-1")
        self._account = account
        self._flag_items = ["FLAGS", *["X-GM-LABELS"] * self.gmail]
        self._condstore = client.has_capability("CONDSTORE")
        if self._condstore and client.has_capability("ENABLE"):
            client.enable("CONDSTORE")

    def folders(self) -> list[Folder]:
        """The inbox first. Roles come from the user's settings, else SPECIAL-USE, else well-known names."""
        account, found, everything = self._account, [], None
        listed = list(self._listed())
        marks: dict[str, dict[tuple[str, ...], Flag]] = defaultdict(dict)
        for one in listed:
            marks[one.shared][one.path] = one.mark
        roles = {shared: roles_on_server(paths) for shared, paths in marks.items()}
        for one in listed:
            chosen = account.folders.get(one.name, "")
            if chosen == "skip" or one.attributes & {"noselect", "nonexistent"}:
                continue
            role = ROLES.get(chosen) or one.mark or roles[one.shared][one.path]
            if "all" in one.attributes:
                everything = Folder(one.name)
            elif one.attributes.isdisjoint({"flagged", "important"}):
                # What colleagues send from a shared mailbox is not the user's own mail.
                found.append((not (chosen or one.mark), Folder(one.name, role & ~Flag.SENT if one.shared else role)))
        folders = [folder for _, folder in sorted(found, key=lambda pair: (pair[1].name.upper() != "INBOX", pair[0]))]
        if self.gmail and everything:
            # Each label repeats All Mail, which lacks only spam and trash.
            return [everything, *(folder for folder in folders if folder.role & ~Flag.SENT)]
        return folders

    def _listed(self) -> Iterator[_Listed]:
        """The user's own folders, and those of the shared mailboxes that they named."""
        own, others = self._namespaces()
        is_exchange = b"Microsoft Exchange" in (self.client.welcome or b"")
        rows = {row[2]: row for row in self.client.list_folders()}  # some bridges list a folder twice
        no_mail = {name for names in _NO_MAIL if is_exchange and set(names[:2]) <= rows.keys() for name in names}
        for raw_attributes, raw_separator, name in rows.values():
            separator = (raw_separator or b"/").decode()
            shared = next((one for one in self._account.shared if f"{name}{separator}".startswith(one + separator)), "")
            if name.partition(separator)[0] in no_mail and name not in self._account.folders:
                continue
            if shared or not name.startswith(others):
                prefix = shared + separator if shared else next(filter(name.startswith, own), "")
                attributes = {attribute.decode().lower().lstrip("\\") for attribute in raw_attributes}
                mark = ROLES.get(next(iter(attributes & ROLES.keys()), ""), Flag.NONE)
                yield _Listed(name, attributes, mark, shared, tuple(name.removeprefix(prefix).split(separator)))

    def _namespaces(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The prefixes of the user's own folders, and those of other people's."""
        if not self.client.has_capability("NAMESPACE"):
            return (), ()
        spaces = self.client.namespace()
        own, other, shared = (tuple(prefix for prefix, _ in space or () if prefix) for space in spaces)
        return own, other + shared

    def own_folder(self, name: str) -> str:
        """Its whole name. It is made if it is not there."""
        prefix = next(iter(self._namespaces()[0]), "")
        whole = name if name.upper() == "INBOX" or name.startswith(prefix) else prefix + name
        if not self.client.folder_exists(whole):
            self.client.create_folder(whole)
            self.client.subscribe_folder(whole)
        return whole

    def open(self, folder: Folder) -> Opened:
        answer = self.client.select_folder(folder.name, readonly=True)
        modseq = answer.get(b"HIGHESTMODSEQ") if self._condstore else None
        return Opened(answer.get(b"UIDVALIDITY", 0), answer.get(b"EXISTS", 0), answer.get(b"UIDNEXT"), modseq)

    def _search(self, *criteria: object) -> set[int]:
        """A server with MESSAGELIMIT (RFC 9738) looks at its newest messages alone, and says where it stopped."""
        found, below = set[int](), 0
        while True:
            self.client._imap.response("MESSAGELIMIT")  # forgets an earlier command's
            found.update(page := self.client.search([*criteria, *["UID", f"1:{below - 1}"] * bool(below)]))
            if (code := self.client._imap.response("MESSAGELIMIT")[1][-1]) is None:
                return found
            last = int(named[0]) if (named := code.split()[1:]) else min(page, default=0)
            if last <= 1 or (below and last >= below):
                return found
            below = last

    def all_uids(self, opened: Opened) -> set[int]:
        """By ranges of UIDs: positions shift when another client expunges, and a message would be missed."""
        if opened.messages <= _LISTED_AT_ONCE:
            return self._search("ALL") if opened.messages else set()
        positions = ",".join(map(str, range(_LISTED_AT_ONCE, opened.messages, _LISTED_AT_ONCE)))
        marks = sorted(self._search(positions))
        ranges = zip([1, *marks], [*marks, "*"], strict=True)
        return {uid for first, last in ranges for uid in self._search("UID", f"{first}:{last}")}

    def uids_from(self, first: int) -> set[int]:
        # `n:*` always includes the last message, even if its UID is lower.
        return {uid for uid in self._search("UID", f"{first}:*") if uid >= first}

    def uids_since(self, day: date, first: int = 1) -> set[int]:
        return self._search("UID", f"{first}:*", "SINCE", day)

    def uids_changed(self, modseq: int) -> set[int]:
        return self._search("MODSEQ", modseq + 1)

    def flags(self, uids: Sequence[int]) -> dict[int, Flag]:
        return {
            uid: _flags(item)
            for batch in in_batches(uids)
            for uid, item in self.client.fetch(batch, self._flag_items).items()
        }

    def message_ids(self, uids: Sequence[int]) -> dict[int, str]:
        """For junk, whose bodies are never fetched."""
        answers = self.client.fetch(uids, ["BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)]"])
        found = {uid: _MESSAGE_ID.search(_body(item)) for uid, item in answers.items()}
        ids = {uid: match[1].decode(errors="replace") if match else "" for uid, match in found.items()}
        return {uid: "" if is_placeholder(name) else name for uid, name in ids.items()}

    def fetch(self, uids: Sequence[int], most_bytes: int) -> Iterator[Fetched]:
        """One batch, a few megabytes at a time. A server's sizes are a hint only: some overstate them."""
        skipped = {name for name, role in self._account.folders.items() if role == "skip" and self.gmail}
        try:
            items = self.client.fetch(uids, ["RFC822.SIZE", *["X-GM-LABELS"] * bool(skipped)])
        except IMAPClientError as error:
            if skipped or not is_of_one_item(error):
                raise
            items = {}
        sizes = {uid: item.get(b"RFC822.SIZE") or 0 for uid, item in items.items()}
        group: list[int] = []
        for uid in uids:
            if not skipped.isdisjoint(_labels(items.get(uid, {}))):  # All Mail holds it too
                yield Fetched(str(uid), for_good=True)
                continue
            if sizes.get(uid, 0) > 2 * most_bytes:
                yield Fetched(str(uid), fault="it is too large to read", for_good=True)
                continue
            if group and sum(sizes.get(one, 0) for one in (*group, uid)) > _BATCH_BYTES:
                yield from self._bodies(group)
                group = []
            group.append(uid)
        yield from self._bodies(group)

    def _bodies(self, uids: list[int]) -> Iterator[Fetched]:
        if not uids:
            return
        try:
            answers = self.client.fetch(uids, [*self._flag_items, "INTERNALDATE", "BODY.PEEK[]"])
        except IMAPClientError as error:
            if not is_of_one_item(error):
                raise
            if len(uids) == 1:
                yield Fetched(str(uids[0]), fault=f"the server would not give it ({server_words(error)})")
            else:
                # One message can fail every time, and must not cost the others.
                yield from self._bodies(uids[: len(uids) // 2])
                yield from self._bodies(uids[len(uids) // 2 :])
            return
        for uid in uids:
            item = answers.get(uid, {})
            data = _body(item)
            yield Fetched(
                str(uid), data, _flags(item), _arrival(item), "" if data else "the server gave no text for it"
            )


def _body(item: dict[bytes, Any]) -> bytes:
    return next((value for key, value in item.items() if key.startswith(b"BODY[") and isinstance(value, bytes)), b"")


def _labels(item: dict[bytes, Any]) -> list[str]:
    """IMAPClient gives a label of digits as a number."""
    return [imap_utf7.decode(one) if isinstance(one, bytes) else str(one) for one in item.get(b"X-GM-LABELS") or ()]


def _arrival(item: dict[bytes, Any]) -> datetime | None:
    """In a zone that can be sent to a worker process, which IMAPClient's own cannot."""
    arrived: datetime | None = item.get(b"INTERNALDATE")
    return arrived and arrived.astimezone(UTC)


def _flags(item: dict[bytes, Any]) -> Flag:
    names = {name.lower() for name in item.get(b"FLAGS") or () if isinstance(name, bytes)}
    labels = item.get(b"X-GM-LABELS") or ()
    names |= {name.lower() for name in labels if isinstance(name, bytes) and name.startswith(b"\\")}
    flags = Flag(sum({_FLAGS[name] for name in names & _FLAGS.keys()}))
    return flags & ~Flag.JUNK if names & _NOT_JUNK else flags
