"""What a source of mail does, in these terms:

copy      One message in one folder. A move takes one copy away and makes another.
uid       The source's name for a copy within its folder: any text without white space. Where uids are numbers, the
          highest are fetched first.
validity  A number for each folder. While it stays the same, a uid names the same message. If uids are never used
          again, it need never change.
cursor    How far a folder has been listed, such as a delta token. Only its source can read it.

A sync asks for each folder's changes, stores them with the new cursor, and only then fetches. It may be killed at any
point, so a cursor may be used again, and a uid be fetched long after it was listed.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager
from datetime import date, datetime
from threading import Event
from typing import Protocol, cast

from msgspec import Struct

from mailday.core.accounts import Account
from mailday.mail.message import Flag
from mailday.sources.source import Source, source_of

ROLES = {"sent": Flag.SENT, "drafts": Flag.DRAFT, "trash": Flag.DELETED, "junk": Flag.JUNK}  # as users name them


class Folder(Struct, frozen=True):
    name: str  # unique within the account
    role: Flag = Flag.NONE  # the flags that it gives to all that it holds


class Listed(Struct, frozen=True):
    """A folder as it was last listed."""

    validity: int
    cursor: str
    count: int  # of its copies
    uids: Callable[[], set[str]]  # slow in a large folder: for when the cursor cannot tell what changed


class FolderChanges(Struct, frozen=True):
    """With no earlier listing, or under another validity, `new` is the whole folder."""

    validity: int
    cursor: str
    new: Set[str] = frozenset()  # it may repeat uids that were listed before
    recent: Set[str] = frozenset()  # those of `new` that arrived on or after the day asked for
    gone: Set[str] = frozenset()
    flags: Mapping[str, Flag] = {}  # all the flags of each copy that may have changed; at least of the recent ones


class Fetched(Struct, frozen=True):
    uid: str
    data: bytes = b""  # the whole message, in MIME
    flags: Flag = Flag.NONE
    arrived: datetime | None = None
    fault: str = ""  # why there is no data
    for_good: bool = False  # asking again will not help. With no fault, it is not wanted


class FolderRefused(Exception):
    """One folder cannot be read just now, and the others may be. Its text says why."""


class MailSession(Protocol):
    """One signed-in visit. It changes nothing on the server, and marks nothing as read."""

    def daily_bytes(self) -> int | None:
        """How much older mail may be fetched in a day, if the provider punishes more."""

    def folders(self) -> list[Folder]:
        """Those that the account asks for, the inbox first. One that is left out is taken to have been deleted."""

    def changes(self, folder: Folder, before: Listed | None, recent_from: date) -> FolderChanges:
        """What has changed since `before`. It fetches no message, and recovers by itself from a dead cursor."""

    def fetch(self, folder: Folder, validity: int, uids: Sequence[str], most_bytes: int) -> Iterator[Fetched]:
        """One result for each uid, as they come; none if the validity has changed.

        A copy that cannot be had, or is far larger than `most_bytes`, has a fault and does not cost the others.
        """

    def message_ids(self, folder: Folder, validity: int, uids: Sequence[str]) -> Iterator[Mapping[str, str]]:
        """In batches, each uid's Message-ID without its brackets, or "". No body is fetched."""


class MailSource(Source, Protocol):
    def connect(self, account: Account) -> AbstractContextManager[MailSession]: ...


class ListeningSource(MailSource, Protocol):
    """For a kind that `listens`."""

    def listen(self, account: Account, news: Event, stop: Event) -> None:
        """Sets `news` whenever a sync may find something, until `stop` is set. It may give up, but never raises."""


def mail_source(account: Account) -> MailSource:
    return cast(MailSource, source_of(account))


def listening_source(account: Account) -> ListeningSource | None:
    return cast(ListeningSource, source_of(account)) if account.source_kind.listens else None
