"""Requests to Microsoft Graph: patient under throttling, and page by page."""

import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import msgspec
import requests
from msgspec import Struct, field

from mailday.core.accounts import Account, RemoteError, SignInError
from mailday.sources.network import http, transfer
from mailday.sources.network.hosts import host_of
from mailday.sources.signin import oauth

_MAX_PAGES = 5000
_TRIES = 4
_MAX_WAIT_SECONDS = 30  # a longer wait is left to a later sync
_PREFER = 'outlook.timezone="UTC", outlook.body-content-type="text", IdType="ImmutableId", odata.maxpagesize=500'


class Page(Struct):
    value: list[dict[str, Any]]
    next_link: str | None = field(default=None, name="@odata.nextLink")
    delta_link: str | None = field(default=None, name="@odata.deltaLink")


class Graph:
    def __init__(self, account: Account) -> None:
        http.require_secure(account.url)
        self._account, self.me = account, account.url.rstrip("/") + "/me"
        self._session = self._signed(fresh=False)

    def _signed(self, *, fresh: bool) -> requests.Session:
        token = oauth.access_token(self._account, fresh=fresh)
        return transfer.open_session(self._account.url, self._account.ca_file, transfer.bearer(token))

    def close(self) -> None:
        self._session.close()

    def is_own(self, url: str) -> bool:
        return urlsplit(url)[:2] == urlsplit(self.me)[:2]

    def ask(self, method: str, url: str, *accepted: int, body: bytes = b"", kind: str = "") -> requests.Response:
        headers = {"Accept": "application/json", "Prefer": _PREFER} | ({"Content-Type": kind} if kind else {})
        # After any other status a POST may have been carried out.
        passing = (429,) if method == "POST" else (429, 503, 504)
        for attempt in range(1, _TRIES + 1):
            response = transfer.send(self._session, method, url, headers, body)
            wait = transfer.retry_after(response) or 2.0**attempt
            if response.status_code == 401 and attempt == 1:  # a long sync outlives its token
                self.close()
                self._session = self._signed(fresh=True)
            elif response.status_code not in passing or wait > _MAX_WAIT_SECONDS or attempt == _TRIES:
                break
            else:
                time.sleep(wait)
        if response.status_code in accepted:
            return response
        if response.status_code == 403:
            scope = self._account.source_kind.scopes["microsoft"][0].rpartition("/")[2]
            raise SignInError(
                f"{host_of(url)} does not let Mailday read the {self._account.source_kind.holds}",
                f"Sign in again and allow {scope}; at work, your administrator must usually consent to it",
            )
        transfer.check(response)
        return response

    def read(self, response: requests.Response, shape: Any = dict[str, Any]) -> Any:
        try:
            return msgspec.json.decode(response.content or b"", type=shape)
        except (ValueError, RecursionError):
            cause = f"{host_of(self.me)} did not answer as Microsoft Graph does"
            raise RemoteError(cause, "Check the address") from None

    def pages(self, url: str, first: requests.Response | None = None) -> Iterator[Page]:
        """`first` is the answer to `url`, if that is at hand."""
        seen = set[str]()
        while url not in seen and len(seen) < _MAX_PAGES:
            page = self.read(self.ask("GET", url) if seen or first is None else first, Page)
            seen.add(url)
            yield page
            if not page.next_link:
                return
            if not self.is_own(url := transfer.resolve(url, page.next_link)):
                raise RemoteError(f"{host_of(self.me)} puts its next page on another server", "Check the address")
        raise RemoteError(f"{host_of(self.me)} gives pages without end", "Try again later")

    def values(self, url: str) -> Iterator[dict[str, Any]]:
        return (value for page in self.pages(url) for value in page.value)
