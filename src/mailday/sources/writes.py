"""What a source does that can change its server. Each kind of write has a name and data:

draft     The name is Mailday's own; the data is a whole message with its Message-ID.
label     The name is `VALIDITY UID FOLDER` of one copy; the data is a category.
event     The name is the address of an item in one of the user's calendars; the data is its iCalendar text.
calendar  The name is the address of Mailday's own calendar; there is no data.
mirror    As an event, in that calendar.
brief     The name is `DAY FOLDER`; the data is a whole message with its Message-ID.
list      As a calendar, for to-dos alone.
todo      As an event, in that list.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Protocol, cast

from msgspec import Struct

from mailday.core.accounts import Account, RemoteError, WriteKind
from mailday.sources.source import source_of


class ChangedElsewhere(Exception):
    """Someone has changed or removed it. It is theirs now."""


class Writer(Protocol):
    """It sends no mail and makes no server send any, marks nothing as read, and removes only what Mailday put there
    and nobody has changed since. Each step may be repeated after a lost answer.

    A receipt says how a thing stood when it was written.
    """

    def find(self, name: str, data: bytes) -> str | None:
        """The receipt, if exactly this is on the server. Where a second `put` does no harm, None will always do."""

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        """Makes it or, given a receipt, replaces it. Returns the new receipt."""

    def remove(self, name: str, data: bytes, receipt: str) -> None: ...


class WritableCalendars(Struct, frozen=True):
    users: dict[str, str]  # address: name
    own: str  # the address of Mailday's own, which may not be there yet
    own_list: str  # likewise, for its to-dos


class ListedTodo(Struct, frozen=True):
    name: str
    receipt: str
    data: bytes | None  # None if it is as it was


class TodoList(Writer, Protocol):
    def listed(self, address: str, receipts: Mapping[str, str]) -> list[ListedTodo] | None:
        """All that the list holds, or None if it is gone. `receipts` are those of the last look, by name."""


class WritingSource(Protocol):
    """For a kind that lists `writes`."""

    def writer(self, account: Account, kind: WriteKind) -> AbstractContextManager[Writer]: ...


class CalendarWritingSource(WritingSource, Protocol):
    """For a kind that writes events or mirrors."""

    def writable_calendars(self, account: Account) -> WritableCalendars: ...

    def todo_list(self, account: Account) -> AbstractContextManager[TodoList]: ...


def writer(account: Account, kind: WriteKind) -> AbstractContextManager[Writer]:
    if kind not in account.source_kind.writes:
        raise RemoteError(f"{account.name} cannot hold a {kind}", "`mailday undo` takes the approval back")
    return cast(WritingSource, source_of(account)).writer(account, kind)


def todo_list(account: Account) -> AbstractContextManager[TodoList]:
    return cast(CalendarWritingSource, source_of(account)).todo_list(account)


def writable_calendars(account: Account) -> WritableCalendars:
    return cast(CalendarWritingSource, source_of(account)).writable_calendars(account)
