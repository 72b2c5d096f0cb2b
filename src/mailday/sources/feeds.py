"""A published calendar link. The link itself is a secret, so errors name only its host."""

from datetime import date
from hashlib import sha256
from urllib.parse import SplitResult, unquote, urlsplit

import requests
from msgspec import Struct

from mailday.calendars.components import split_calendars
from mailday.core.accounts import Account, RemoteError, SignInError
from mailday.sources import progress
from mailday.sources.calendar_source import Changes
from mailday.sources.network import http, transfer
from mailday.sources.network.hosts import host_of
from mailday.sources.network.transfer import basic, open_session, send
from mailday.sources.signin import secrets

_ITEM = "calendar.ics"
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_NEW_LINK = "Copy the calendar's current iCalendar (.ics) link, and add the account again"


class _Known(Struct, frozen=True):
    link_digest: str
    validators: dict[str, str]


def check(account: Account, today: date) -> str:
    read(account, "", today)
    return "the calendar can be read"


def read(account: Account, state: str, today: date) -> Changes:
    link = _link(account)
    url = link._replace(netloc=link.netloc.rpartition("@")[2]).geturl()
    http.require_secure(url)
    digest = sha256(url.encode(errors="replace")).hexdigest()[:16]
    known = progress.load(state, _Known)
    validators = known.validators if known and known.link_digest == digest else {}
    conditions = {asked: validators[given] for given, asked in _CONDITIONS.items() if _usable(validators.get(given))}
    with open_session(url, account.ca_file, _authorization(account, link), roaming=True) as session:
        response = send(session, "GET", url, {"Accept": "text/calendar, */*;q=0.5", **conditions})
    if response.status_code == 304 and conditions:
        return Changes(state, {})
    content = _calendar(response, host_of(url))
    validators = {given: str(response.headers[given]) for given in _CONDITIONS if given in response.headers}
    return Changes(progress.dump(_Known(digest, validators)), {_ITEM: content}, whole=True)


def _link(account: Account) -> SplitResult:
    written = secrets.recall(account, "link") if account.link_in_keyring else account.url
    if not written:
        raise SignInError("The keyring has no link for this calendar", _NEW_LINK)
    try:
        link = urlsplit(written.strip())
    except ValueError:
        raise SignInError("The calendar's link is not a web address", _NEW_LINK) from None
    return link._replace(scheme="https") if link.scheme in ("webcal", "webcals") else link


def _usable(validator: str | None) -> bool:
    return bool(validator and validator.isascii() and validator.isprintable())


def _authorization(account: Account, link: SplitResult) -> str:
    if link.username:
        return basic(unquote(link.username), unquote(link.password or ""))
    if account.user and (account.password_env or account.password_command):
        return basic(account.user, secrets.password(account))
    return ""


def _calendar(response: requests.Response, host: str) -> bytes:
    if response.status_code == 401:
        raise SignInError(f"{host} wants a sign-in for the calendar link", _NEW_LINK)
    if response.status_code in (403, 404, 410):
        raise RemoteError(f"{host} does not serve the calendar link (HTTP {response.status_code})", _NEW_LINK)
    transfer.check(response)
    content = response.content or b""
    calendars = split_calendars(content)
    if not calendars:
        what = "a web page" if content.lstrip().startswith(b"<") else "something else" if content else "nothing"
        raise RemoteError(f"{host} gave {what} in place of the calendar", _NEW_LINK)
    if calendars[-1].cut_off:
        raise RemoteError(f"The calendar from {host} is cut off", "Try again later")
    return content
