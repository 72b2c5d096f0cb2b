"""What a source of calendars does, in these terms:

item    One iCalendar text: an event, a series or a whole feed. Its name is stable within the account.
state   How far the account has been read. Only its source can read it, and it holds no secret.
"""

from datetime import date
from typing import Protocol, cast

from msgspec import Struct

from mailday.core.accounts import Account
from mailday.core.records import Skipped
from mailday.sources.source import Source, source_of


class Changes(Struct, frozen=True):
    state: str  # handed back at the next read
    updated: dict[str, bytes]  # items by name
    removed: tuple[str, ...] = ()
    whole: bool = False  # `updated` is all that there is
    skipped: tuple[Skipped, ...] = ()


class CalendarSource(Source, Protocol):
    def read(self, account: Account, state: str, today: date) -> Changes:
        """What has changed since `state`, or everything if that is empty or damaged.

        It changes nothing at the source, so a state may be used again. It raises rather than report a calendar that it
        could not reach as empty.
        """


def calendar_source(account: Account) -> CalendarSource:
    return cast(CalendarSource, source_of(account))
