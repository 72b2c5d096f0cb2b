"""From a server's root, a principal, a home or one calendar to the calendars (RFC 6764 and 4791)."""

import re
from contextlib import suppress

import requests
from msgspec import Struct

from mailday.core.accounts import Account, RemoteError
from mailday.sources.caldav.dav_xml import CALDAV, DAV, Resource, name_of, parse, propfind, whole_listing
from mailday.sources.network.hosts import host_of
from mailday.sources.network.transfer import check, resolve

_CALENDAR = f"{CALDAV}calendar"
_PRINCIPAL = f"{DAV}current-user-principal"
_HOMES = f"{CALDAV}calendar-home-set"
_NAME = f"{DAV}displayname"
_COMPONENTS = f"{CALDAV}supported-calendar-component-set"
_PRIVILEGES = f"{DAV}current-user-privilege-set"
_DESCRIPTION = (f"{DAV}resourcetype", _NAME, _COMPONENTS, _PRIVILEGES)
_IN_BIN = "{http://nextcloud.com/ns}deleted-calendar"
_READ = {"VEVENT", "VTODO"}
OWN_LIST = re.compile(r"/mailday-todos(-\d+)?/?$")
_MAY_ADD = {f"{DAV}all", f"{DAV}write", f"{DAV}write-content", f"{DAV}bind"}


class Collection(Struct, frozen=True):
    url: str  # ends with a slash
    name: str
    writable: bool
    holds_events: bool = True  # or else to-dos alone
    is_deleted: bool = False  # it lies in a bin, and its address cannot be used


def discover(account: Account, session: requests.Session) -> tuple[str, list[Collection]]:
    """The calendar home, and its calendars and to-do lists. If the account's address is one's, that is first."""
    start = _start(session, account.url)
    if not start.is_a(_CALENDAR):
        return _from(session, start)
    own = _collection(start)
    with suppress(RemoteError):  # a calendar can be shared without its home
        if homes := _homes(session, start):
            others = [one for one in _within(session, homes) if name_of(one.url) != name_of(own.url)]
            return homes[0], [own, *others]
    return resolve(own.url, ".."), [own]


def offered(account: Account, session: requests.Session) -> list[Collection]:
    """What may be read at the account's address. Mailday's own to-do list has a sync of its own."""
    start = _start(session, account.url)
    if start.is_a(_CALENDAR):
        return [_collection(start)]
    lists_too = account.todo_lists or account.calendars
    live = (one for one in _from(session, start)[1] if not one.is_deleted and not OWN_LIST.search(one.url))
    return [one for one in live if one.holds_events or lists_too]


def _start(session: requests.Session, url: str) -> Resource:
    """The address itself if it leads anywhere, or else the server's well-known one."""
    properties = (_PRINCIPAL, _HOMES, *_DESCRIPTION)
    first = propfind(session, url, 0, *properties)
    found = _only(first)
    if found and (name_of(url) or _leads_on(found)):
        return found
    # A root may be any web site. A refused path is not passed over: it may have named one calendar of many.
    if name_of(url) and first.status_code != 405:
        check(first)
    second = propfind(session, resolve(url, "/.well-known/caldav"), 0, *properties)
    if found := _only(second) or found:
        return found
    for response in (second, first):
        if response.status_code in (401, 429, 500, 502, 503, 504):
            check(response)
    raise _no_caldav(url)


def _only(response: requests.Response) -> Resource | None:
    found = parse(response)
    return found.resources[0] if found and found.resources and found.resources[0].properties else None


def _leads_on(resource: Resource) -> bool:
    return bool(resource.is_a(_CALENDAR) or resource.links(_HOMES) or resource.links(_PRINCIPAL))


def _from(session: requests.Session, start: Resource) -> tuple[str, list[Collection]]:
    homes = _homes(session, start)
    here = _folder(start.url)
    if name_of(here) not in map(name_of, homes) and (not homes or name_of(here)) and not start.links(_HOMES):
        # It may be a home that is not the user's own, or one that no principal names.
        response = propfind(session, here, 1, *_DESCRIPTION)
        if response.status_code not in (400, 403, 404, 405) and (found := _event_calendars(response)):
            return here, found
    if not homes:
        raise _no_caldav(start.url)
    return homes[0], _within(session, homes)


def _homes(session: requests.Session, start: Resource) -> list[str]:
    homes = start.links(_HOMES)
    if not homes and (principals := start.links(_PRINCIPAL)):
        homes = whole_listing(propfind(session, principals[0], 0, _HOMES))[0].links(_HOMES)
    return [_folder(home) for home in homes]


def _within(session: requests.Session, homes: list[str]) -> list[Collection]:
    return [one for home in homes for one in _event_calendars(propfind(session, home, 1, *_DESCRIPTION))]


def _event_calendars(response: requests.Response) -> list[Collection]:
    resources = whole_listing(response)
    if any(resource.status >= 500 for resource in resources):
        raise RemoteError(f"{host_of(response.url)} could not list every calendar", "Try again later")
    found = [
        _collection(one) for one in resources if one.is_a(_IN_BIN) or (one.is_a(_CALENDAR) and _kinds(one) & _READ)
    ]
    return sorted(found, key=lambda one: (one.name.casefold(), one.url))


def _kinds(calendar: Resource) -> set[str]:
    return {one.get("name", "").upper() for one in calendar.inside(_COMPONENTS)} or _READ


def _collection(calendar: Resource) -> Collection:
    name = " ".join(calendar.text(_NAME).split()) or name_of(calendar.url).rpartition("/")[2]
    privileges = {one.tag for one in calendar.inside(_PRIVILEGES)}
    writable = not privileges or bool(privileges & _MAY_ADD)
    return Collection(_folder(calendar.url), name, writable, "VEVENT" in _kinds(calendar), calendar.is_a(_IN_BIN))


def _folder(url: str) -> str:
    return url.rstrip("/") + "/"


def _no_caldav(url: str) -> RemoteError:
    remedy = "Give the CalDAV address from your provider's settings; for a link to an .ics file, use --ics"
    return RemoteError(f"No CalDAV service was found at {host_of(url)}", remedy)
