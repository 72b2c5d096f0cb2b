"""CalDAV as a source of calendars."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from mailday.core.accounts import Account, WriteKind
from mailday.core.phrasing import count, series
from mailday.sources.caldav.dav import connect, discover, read
from mailday.sources.caldav.writers import Events, OwnCalendar
from mailday.sources.writes import WritableCalendars, Writer

__all__ = ["check", "read", "writable_calendars", "writer"]

_OWN = "/mailday"


def check(account: Account, today: date) -> str:
    with connect(account) as session:
        names = [collection.name for collection in discover(account, session)[1]]
    return f"{count(len(names), 'calendar')}{': ' * bool(names)}{series(names)}"


def writable_calendars(account: Account) -> WritableCalendars:
    with connect(account) as session:
        home, collections = discover(account, session)
    users = {one.url: one.name for one in collections if one.writable and not one.url.rstrip("/").endswith(_OWN)}
    return WritableCalendars(users, own=f"{home.rstrip('/')}{_OWN}/")


@contextmanager
def writer(account: Account, kind: WriteKind) -> Iterator[Writer]:
    with connect(account) as session:
        yield (OwnCalendar if kind == "calendar" else Events)(session)
