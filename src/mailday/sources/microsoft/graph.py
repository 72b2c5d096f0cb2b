"""Microsoft Graph's calendarView, read page by page. Each occurrence is an item of its own."""

import time
from collections.abc import Iterator
from datetime import date, timedelta
from hashlib import sha256
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import msgspec
import requests
from msgspec import Struct, field

from mailday.core.accounts import Account, RemoteError, SignInError
from mailday.core.records import Skipped
from mailday.sources import progress
from mailday.sources.calendar_source import Changes
from mailday.sources.microsoft import graph_events
from mailday.sources.network import http, transfer
from mailday.sources.network.hosts import host_of
from mailday.sources.network.transfer import bearer, open_session, resolve, send
from mailday.sources.signin import oauth

_BACK, _AHEAD = timedelta(days=14), timedelta(days=366)
_MAX_PAGES = 500
_TRIES = 4
_MAX_WAIT_SECONDS = 30
_PREFER = 'outlook.timezone="UTC", outlook.body-content-type="text", IdType="ImmutableId"'


class _Page(Struct):
    value: list[dict[str, Any]]
    next_link: str | None = field(default=None, name="@odata.nextLink")


def check(account: Account, today: date) -> str:
    read(account, "", today)
    return "the calendar can be read"


def read(account: Account, state: str, today: date) -> Changes:
    loaded = progress.load(state, dict[str, str])
    before = loaded or {}
    http.require_secure(account.url)
    query = {
        "startDateTime": f"{today - _BACK}T00:00:00Z",
        "endDateTime": f"{today + _AHEAD}T00:00:00Z",
        "$select": ",".join(graph_events.FIELDS),
        "$top": 250,
    }
    after, updated = {}, {}
    with open_session(account.url, account.ca_file, bearer(oauth.access_token(account))) as session:
        calendars, skipped = _calendars(session, account, bool(before))
        for calendar in calendars:
            for raw in _values(session, f"{calendar}/calendarView?{urlencode(query, safe='$,:')}"):
                name = str(raw.get("id"))
                try:
                    text = graph_events.as_ical(raw, account.address or account.user)
                except (ValueError, OverflowError):
                    title = " ".join(str(raw.get("subject") or "")[:80].split())
                    skipped.append(Skipped(f'the event "{title}"', "its times or details cannot be read"))
                    if name in before:
                        after[name] = before[name]
                    continue
                after[name] = sha256(text).hexdigest()[:16]
                if after[name] != before.get(name):
                    updated[name] = text
    removed = tuple(sorted(before.keys() - after.keys()))
    return Changes(progress.dump(after), updated, removed, whole=loaded is None, skipped=tuple(skipped))


def _calendars(session: requests.Session, account: Account, has_items: bool) -> tuple[list[str], list[Skipped]]:
    """Unless others are named, only the main one: the list also holds holidays and colleagues' calendars."""
    me = account.url.rstrip("/") + "/me"
    if not account.calendars:
        return [me], []
    names = {
        f"{me}/calendars/{quote(str(one.get('id')), safe='')}": (str(one.get("name")),)
        for one in _values(session, f"{me}/calendars?$select=id,name")
    }
    return progress.choose(account, names, has_items)


def _values(session: requests.Session, first: str) -> Iterator[dict[str, Any]]:
    url, host, seen = first, host_of(first), set[str]()
    while url not in seen and len(seen) < _MAX_PAGES:
        seen.add(url)
        try:
            page = msgspec.json.decode(_get(session, url), type=_Page)
        except (ValueError, RecursionError):
            raise RemoteError(f"{host} did not answer as Microsoft Graph does", "Check the address") from None
        yield from page.value
        if not page.next_link:
            return
        url = resolve(url, page.next_link)
        if host_of(url) != host or urlsplit(url).scheme != urlsplit(first).scheme:
            raise RemoteError(f"{host} puts its next page on another server", "Check the address")
    raise RemoteError(f"{host} gives pages without end", "Try again later")


def _get(session: requests.Session, url: str) -> bytes:
    for attempt in range(1, _TRIES + 1):
        response = send(session, "GET", url, {"Accept": "application/json", "Prefer": _PREFER})
        asked = str(response.headers.get("Retry-After", ""))
        wait = float(asked) if asked.isdecimal() else 2.0**attempt
        if response.status_code not in (429, 503, 504) or wait > _MAX_WAIT_SECONDS or attempt == _TRIES:
            break
        time.sleep(wait)
    if response.status_code == 403:
        raise SignInError(
            f"{host_of(url)} does not let Mailday read the calendar",
            "Sign in again and allow Calendars.Read; at work, your administrator may have to consent to it",
        )
    transfer.check(response)
    return response.content or b""
