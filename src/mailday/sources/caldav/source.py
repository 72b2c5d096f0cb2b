"""CalDAV as a source of calendars."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from mailday.core.accounts import Account, WriteKind
from mailday.core.phrasing import count, series
from mailday.sources.caldav.dav import connect, discover, read
from mailday.sources.caldav.dav_xml import name_of
from mailday.sources.caldav.writers import Events, OwnCalendar, OwnList
from mailday.sources.network.transfer import send
from mailday.sources.writes import TodoList, WritableCalendars, Writer

__all__ = ["abilities", "check", "read", "todo_list", "writable_calendars", "writer"]

_OWN = re.compile(r"/mailday(-\d+)?/?$")


def check(account: Account, today: date) -> str:
    with connect(account) as session:
        names = [one.name for one in discover(account, session)[1] if one.holds_events and not one.is_deleted]
    return f"{count(len(names), 'calendar')}{': ' * bool(names)}{series(names)}"


def abilities(account: Account) -> list[str]:
    with connect(account) as session:
        return str(send(session, "OPTIONS", account.url).headers.get("DAV", "")).replace(",", " ").split()


def writable_calendars(account: Account) -> WritableCalendars:
    with connect(account) as session:
        home, collections = discover(account, session)
    in_bin = {name_of(one.url) for one in collections if one.is_deleted}

    def own(name: str) -> str:
        urls = (f"{home.rstrip('/')}/{name}{f'-{number}' * (number > 1)}/" for number in range(1, len(in_bin) + 2))
        return next(url for url in urls if name_of(url) not in in_bin)

    usable = (one for one in collections if one.writable and one.holds_events and not one.is_deleted)
    users = {one.url: one.name for one in usable if not _OWN.search(one.url)}
    return WritableCalendars(users, own("mailday"), own("mailday-todos"))


@contextmanager
def writer(account: Account, kind: WriteKind) -> Iterator[Writer]:
    with connect(account) as session:
        yield OwnCalendar(session, todos=kind == "list") if kind in ("calendar", "list") else Events(session)


@contextmanager
def todo_list(account: Account) -> Iterator[TodoList]:
    with connect(account) as session:
        yield OwnList(session)
