"""CalDAV, read by sync token or else by ETag. Series come whole and are expanded locally."""

from dataclasses import dataclass, field
from datetime import date
from urllib.parse import urlsplit

import requests
from msgspec import Struct

from mailday.core.accounts import Account, RemoteError, SignInError
from mailday.core.records import Skipped
from mailday.sources import progress
from mailday.sources.caldav import dav_xml
from mailday.sources.caldav.dav_discovery import Collection, discover, offered
from mailday.sources.caldav.dav_xml import DATA, ETAG, Resource, name_of
from mailday.sources.calendar_source import Changes
from mailday.sources.network import http
from mailday.sources.network.transfer import TooLargeError, basic, bearer, check, open_session, resolve, send
from mailday.sources.signin import oauth, secrets

__all__ = ["Collection", "connect", "discover", "read"]

_BATCH = 100
_MAX_PAGES = 1000
_STOP = (401, 429, 502, 503, 504)  # asking in another way would not help


class _Known(Struct, frozen=True, forbid_unknown_fields=True):
    """One calendar, as it was last read."""

    token: str
    etags: dict[str, str]  # by item name
    owed: dict[str, str]  # name: path, of items that could not be fetched


_NOTHING = _Known("", {}, {})


@dataclass
class _Listing:
    whole: bool
    token: str = ""
    present: dict[str, Resource] = field(default_factory=dict)
    gone: set[str] = field(default_factory=set)

    def add(self, calendar: str, resources: list[Resource]) -> None:
        for resource in resources:
            name = name_of(resource.url)
            if name == name_of(calendar) or resource.url.endswith("/"):
                continue
            if resource.status in (404, 410):
                self.present.pop(name, None)
                self.gone.add(name)
            else:
                self.present[name] = resource
                self.gone.discard(name)


def connect(account: Account) -> requests.Session:
    """It signs every request, and refuses addresses that are not encrypted or not the provider's."""
    http.require_secure(account.url)
    if oauth.uses_tokens(account):
        authorization = bearer(oauth.access_token(account))
    else:
        authorization = basic(account.user, secrets.password(account))
    return open_session(account.url, account.ca_file, authorization)


def read(account: Account, state: str, today: date) -> Changes:
    loaded = progress.load(state, dict[str, _Known])
    before = loaded or {}
    after: dict[str, _Known] = {}
    updated: dict[str, bytes] = {}
    with connect(account) as session:
        names = {one: (one.name, name_of(one.url).rpartition("/")[2]) for one in offered(account, session)}
        calendars, skipped = progress.choose(account, names, bool(before))
        faults = []
        for calendar in calendars:
            key = name_of(calendar.url)
            known = before.get(key, _NOTHING)
            try:
                after[key], items, failed = _read_calendar(session, calendar, known)
            except SignInError:
                raise
            except RemoteError as error:
                faults.append(error)
                after[key], items, failed = known, {}, [Skipped(f"the calendar {calendar.name}", error.cause)]
            updated |= items
            skipped += failed
    if faults and len(faults) == len(calendars):
        raise faults[0]
    removed = tuple(sorted(_item_names(before) - _item_names(after)))
    return Changes(progress.dump(after), updated, removed, whole=loaded is None, skipped=tuple(skipped))


def _item_names(calendars: dict[str, _Known]) -> set[str]:
    return {name for known in calendars.values() for name in known.etags}


def _read_calendar(
    session: requests.Session, calendar: Collection, known: _Known
) -> tuple[_Known, dict[str, bytes], list[Skipped]]:
    listing = _list(session, calendar.url, known.token)

    def remains(name: str) -> bool:
        return name in listing.present if listing.whole else name not in listing.gone

    etags = {name: etag for name, etag in known.etags.items() if remains(name)}
    wanted = {name: path for name, path in known.owed.items() if remains(name)}
    for name, resource in listing.present.items():
        if not resource.text(ETAG) or resource.text(ETAG) != etags.get(name):
            wanted[name] = urlsplit(resource.url).path
    items, owed, skipped = {}, {}, []
    names = list(wanted)
    for batch in (names[at : at + _BATCH] for at in range(0, len(names), _BATCH)):
        fetched = _fetch_many(session, calendar.url, [wanted[name] for name in batch])
        for name in batch:
            found = fetched.get(name) or _fetch_one(session, resolve(calendar.url, wanted[name]))
            if isinstance(found, str):
                owed[name] = wanted[name]
                skipped.append(Skipped(f"{name.rpartition('/')[2]} in the calendar {calendar.name}", found))
            else:
                items[name], etag = found
                # If the item changed after it was listed, the older ETag only makes it be fetched again.
                etags[name] = listing.present[name].text(ETAG) if name in listing.present else etag
    return _Known(listing.token, etags, owed), items, skipped


def _list(session: requests.Session, url: str, token: str) -> _Listing:
    # Servers refuse a stale token, or the whole report, with almost any status.
    listing = (_list_since(session, url, token) if token else None) or _list_since(session, url, "")
    if listing is None:
        listing = _Listing(whole=True)
        listing.add(url, dav_xml.whole_listing(dav_xml.propfind(session, url, 1, ETAG)))
    return listing


def _list_since(session: requests.Session, url: str, token: str) -> _Listing | None:
    listing = _Listing(whole=not token, token=token)
    for _ in range(_MAX_PAGES):
        page = dav_xml.parse(_unless_stopped(dav_xml.sync_collection(session, url, listing.token)))
        if not page or not page.token or (page.cut_short and page.token == listing.token):
            return None
        listing.add(url, page.resources)
        listing.token = page.token
        if not page.cut_short:
            return listing
    return None


def _fetch_many(session: requests.Session, url: str, paths: list[str]) -> dict[str, tuple[bytes, str]]:
    """One bad item can spoil a whole answer, so what is missing here is then fetched singly."""
    try:
        answer = dav_xml.parse(_unless_stopped(dav_xml.multiget(session, url, paths)))
    except TooLargeError:
        return {}
    resources = answer.resources if answer else []
    return {name_of(one.url): (one.text(DATA).encode(), one.text(ETAG)) for one in resources if one.text(DATA)}


def _fetch_one(session: requests.Session, url: str) -> tuple[bytes, str] | str:
    """The item and its ETag, or why there is none."""
    try:
        response = _unless_stopped(send(session, "GET", url))
    except TooLargeError:
        return "it is too large"
    if response.status_code != 200:
        return f"the server did not give it (HTTP {response.status_code})"
    content = response.content or b""
    if b"END:VCALENDAR" not in content.upper():
        return "the server gave something other than a calendar item"
    return content, str(response.headers.get("ETag", ""))


def _unless_stopped(response: requests.Response) -> requests.Response:
    if response.status_code in _STOP:
        check(response)
    return response
