"""Mail through Microsoft Graph. A uid is a message's immutable id, and a cursor a folder's delta link."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date, datetime
from email import message_from_bytes, policy
from functools import cached_property
from typing import Any
from urllib.parse import quote

from mailday.core.accounts import Account, RemoteError, WriteKind
from mailday.core.codec import digest
from mailday.core.phrasing import count, series
from mailday.mail.ids import is_placeholder
from mailday.mail.message import Flag
from mailday.sources.letters import as_seen
from mailday.sources.mail_source import ROLES, Fetched, Folder, FolderChanges, Listed, MailSession
from mailday.sources.microsoft.asking import Graph
from mailday.sources.network.transfer import TooLargeError
from mailday.sources.writes import ChangedElsewhere, Writer

_WELL_KNOWN = {"sentitems": Flag.SENT, "drafts": Flag.DRAFT, "deleteditems": Flag.DELETED, "junkemail": Flag.JUNK}
_NO_MAIL = ("outbox", "conversationhistory", "syncissues")
# MAPI's PidTagLastVerbExecuted and PidTagMessageSize. A delta cannot carry them.
_LAST_VERB, _SIZE = 0x1081, 0x0E08
_REPLIES = ("102", "103")
_DETAILS = (
    "$select=isRead,isDraft,flag,receivedDateTime,internetMessageId&$expand=singleValueExtendedProperties"
    f"($filter=id eq 'Integer {_LAST_VERB:#06x}' or id eq 'Integer {_SIZE:#06x}')"
)
_DEEPEST = 20


def _part(name: object) -> str:
    return quote(str(name), safe="")


def _extended(details: dict[str, Any], tag: int) -> str:
    """Graph writes a tag back in a form of its own."""
    found = details.get("singleValueExtendedProperties") or ()
    return next((str(one.get("value")) for one in found if str(one.get("id")).lower().endswith(f"{tag:x}")), "")


def _flags(details: dict[str, Any]) -> Flag:
    holds = {
        Flag.SEEN: details.get("isRead"),
        Flag.DRAFT: details.get("isDraft"),
        Flag.FLAGGED: (details.get("flag") or {}).get("flagStatus") == "flagged",
        Flag.ANSWERED: _extended(details, _LAST_VERB) in _REPLIES,
    }
    return Flag(sum(flag for flag, is_set in holds.items() if is_set))


def _arrival(details: dict[str, Any]) -> datetime | None:
    try:
        return datetime.fromisoformat(str(details.get("receivedDateTime")))
    except ValueError:
        return None


class _Session:
    def __init__(self, graph: Graph, account: Account) -> None:
        self.graph, self._account = graph, account

    def daily_bytes(self) -> None:
        return None

    @cached_property
    def ids(self) -> dict[Folder, str]:
        graph, known = self.graph, {}
        for name in ("inbox", *_WELL_KNOWN, *_NO_MAIL):
            if (answer := graph.ask("GET", f"{graph.me}/mailFolders/{name}?$select=id", 404)).ok:
                known[str(graph.read(answer).get("id"))] = name
        found = dict(self._below(f"{graph.me}/mailFolders", (), Flag.NONE, known))
        return dict(sorted(found.items(), key=lambda pair: known.get(pair[1]) != "inbox"))

    def _below(
        self, url: str, path: tuple[str, ...], role: Flag, known: dict[str, str]
    ) -> Iterator[tuple[Folder, str]]:
        """Subfolders share their parent's role."""
        for one in list(self.graph.values(f"{url}?$select=id,displayName,childFolderCount&$top=250")):
            id, here = str(one.get("id")), (*path, str(one.get("displayName")))
            chosen = self._account.folders.get("/".join(here), "")
            if chosen != "skip" and known.get(id) not in _NO_MAIL:
                its = ROLES.get(chosen) or _WELL_KNOWN.get(known.get(id, ""), role)
                yield Folder("/".join(here), its), id
                if one.get("childFolderCount") and len(here) < _DEEPEST:
                    yield from self._below(f"{self.graph.me}/mailFolders/{_part(id)}/childFolders", here, its, known)

    def folders(self) -> list[Folder]:
        return list(self.ids)

    def _validity(self, folder: Folder) -> int:
        return digest(self.ids[folder]) % 2**31

    def _details(self, uid: str) -> dict[str, Any] | None:
        answer = self.graph.ask("GET", f"{self.graph.me}/messages/{_part(uid)}?{_DETAILS}", 404)
        return self.graph.read(answer) if answer.ok else None

    def changes(self, folder: Folder, before: Listed | None, recent_from: date) -> FolderChanges:
        graph, validity = self.graph, self._validity(folder)
        before = before if before and before.validity == validity else None
        # A dead token is answered with 410, or with a 4xx that names syncStateNotFound.
        first = graph.ask("GET", before.cursor, 400, 404, 410) if before and graph.is_own(before.cursor) else None
        if before and first is not None and first.ok:
            pages, is_whole = list(graph.pages(before.cursor, first)), False
        else:  # with no filter: a filtered delta stops at 5,000 messages
            start = f"{graph.me}/mailFolders/{_part(self.ids[folder])}/messages/delta"
            pages, is_whole = list(graph.pages(f"{start}?$select=receivedDateTime,isRead,flag")), True
        if not (cursor := pages[-1].delta_link):
            raise RemoteError("Graph ended its list of changes too soon", "Try again later")
        latest = {str(one.get("id")): one for page in pages for one in page.value}
        there = {uid: one for uid, one in latest.items() if "@removed" not in one}
        recent = {uid for uid, one in there.items() if not (at := _arrival(one)) or at.date() >= recent_from}
        here = before.uids() if before and (is_whole or there) else set()
        changed = (recent if is_whole else there.keys()) & here
        return FolderChanges(
            validity,
            cursor,
            new=there.keys() - here,
            recent=recent - here,
            gone=(here if is_whole else latest.keys()) - there.keys(),
            flags={uid: _flags(details) for uid in sorted(changed) if (details := self._details(uid))},
        )

    def fetch(self, folder: Folder, validity: int, uids: Sequence[str], most_bytes: int) -> Iterator[Fetched]:
        for uid in uids if validity == self._validity(folder) else ():
            try:
                yield self._fetched(uid, most_bytes)
            except TooLargeError:
                yield Fetched(uid, fault="it is too large to read", for_good=True)

    def _fetched(self, uid: str, most_bytes: int) -> Fetched:
        if (details := self._details(uid)) is None:
            return Fetched(uid, fault="the server no longer has it")
        if (size := _extended(details, _SIZE)).isdecimal() and int(size) > 2 * most_bytes:
            raise TooLargeError("It is too large", "Leave it")
        answer = self.graph.ask("GET", f"{self.graph.me}/messages/{_part(uid)}/$value", 400, 404, 500)
        if not (answer.ok and answer.content):
            return Fetched(uid, fault=f"the server would not give it (HTTP {answer.status_code})")
        return Fetched(uid, answer.content, _flags(details), _arrival(details))

    def message_ids(self, folder: Folder, validity: int, uids: Sequence[str]) -> Iterator[dict[str, str]]:
        for uid in uids if validity == self._validity(folder) else ():
            name = str((self._details(uid) or {}).get("internetMessageId") or "").strip("<>")
            yield {uid: "" if is_placeholder(name) else name}


def _words(data: bytes) -> str:
    body = message_from_bytes(data, policy=policy.default).get_body(("plain",))
    return " ".join(body.get_content().split()) if body else ""


class _Messages:
    """Drafts and briefs. Exchange rebuilds what it is given, so a receipt has the id and a digest of the result."""

    def __init__(self, session: _Session, kind: WriteKind) -> None:
        self._session, self._graph, self._kind = session, session.graph, kind
        self._made: dict[str, str] = {}

    def _folder(self, name: str) -> str:
        graph, wanted = self._graph, name.partition(" ")[2]
        if self._kind == "draft":
            return f"{graph.me}/mailFolders/drafts"
        ids = {folder.name.lower(): id for folder, id in self._session.ids.items()} | {"inbox": "inbox"} | self._made
        if wanted.lower() not in ids:
            body = json.dumps({"displayName": wanted}).encode()
            made = graph.read(graph.ask("POST", f"{graph.me}/mailFolders", body=body, kind="application/json"))
            ids[wanted.lower()] = self._made[wanted.lower()] = str(made.get("id"))
        return f"{graph.me}/mailFolders/{_part(ids[wanted.lower()])}"

    def _with(self, folder: str, field: str, value: str) -> list[str]:
        test = _part("{} eq '{}'".format(field, value.replace("'", "''")))
        return [str(one.get("id")) for one in self._graph.values(f"{folder}/messages?$select=id&$filter={test}")]

    def _stored(self, id: str) -> bytes:
        answer = self._graph.ask("GET", f"{self._graph.me}/messages/{_part(id)}/$value", 404)
        return answer.content or b"" if answer.ok else b""

    def _receipt(self, id: str, stored: bytes) -> str:
        return f"{id} {digest(repr(as_seen(stored))):x}"

    def find(self, name: str, data: bytes) -> str | None:
        subject = str(message_from_bytes(data, policy=policy.default)["Subject"])
        copies = ((id, self._stored(id)) for id in self._with(self._folder(name), "subject", subject))
        return next((self._receipt(id, stored) for id, stored in copies if _words(stored) == _words(data)), None)

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        if found := self.find(name, data):
            return found
        graph, message = self._graph, message_from_bytes(data, policy=policy.default)
        # createReply may address the one who wrote, which is wrong for a forward.
        parent = "" if str(message["Subject"]).startswith("Fwd:") else str(message["In-Reply-To"] or "")
        parents = self._with(graph.me, "internetMessageId", parent) if parent else []
        url = f"{graph.me}/messages/{_part(parents[0])}/createReply" if parents else f"{self._folder(name)}/messages"
        id = str(graph.read(graph.ask("POST", url, body=b64encode(data), kind="text/plain")).get("id"))
        return self._receipt(id, self._stored(id))

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        id = receipt.partition(" ")[0]
        # The id outlives a move, and a draft that was sent has moved.
        subject = str(message_from_bytes(stored := self._stored(id), policy=policy.default)["Subject"])
        if self._receipt(id, stored) != receipt or id not in self._with(self._folder(name), "subject", subject):
            raise ChangedElsewhere
        self._graph.ask("DELETE", f"{self._graph.me}/messages/{_part(id)}", 404)


def check(account: Account, today: date) -> str:
    with connect(account) as session:
        folders = session.folders()
    if account.shared:
        raise RemoteError("Shared mailboxes are not read through Graph", "Add that mailbox with --imap")
    for wanted, role in account.folders.items():
        if role != "skip" and wanted not in (names := [folder.name for folder in folders]):
            raise RemoteError(f"It has no folder `{wanted}`", f"Its folders are {series(names[:30])}")
    return count(len(folders), "folder")


@contextmanager
def connect(account: Account) -> Iterator[MailSession]:
    with closing(Graph(account)) as graph:
        yield _Session(graph, account)


@contextmanager
def writer(account: Account, kind: WriteKind) -> Iterator[Writer]:
    with closing(Graph(account)) as graph:
        yield _Messages(_Session(graph, account), kind)
