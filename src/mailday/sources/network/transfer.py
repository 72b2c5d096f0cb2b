"""Requests to calendar servers: bounded in size and time, and redirected only where it is safe."""

import time
from base64 import b64encode
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests

from mailday.core.accounts import RemoteError, SignInError, ThrottledError
from mailday.sources.network import http
from mailday.sources.network.hosts import host_of, is_related

MAX_BYTES = 64 * 2**20
MAX_SECONDS = 300.0
_MAX_REDIRECTS = 8


class TooLargeError(RemoteError):
    pass


def basic(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode(errors="surrogateescape")).decode()


def bearer(token: str) -> str:
    token = token.strip()
    if not (token.isascii() and token.isprintable()):
        raise SignInError("The access token has characters that no token has", "Check what --token-command prints")
    return f"Bearer {token}"


def open_session(origin: str, ca_file: str, authorization: str, *, roaming: bool = False) -> requests.Session:
    """It refuses hosts unrelated to `origin`; if `roaming`, it visits them without the credentials."""

    def guard(request: Any) -> None:
        _require_encrypted(origin, request.url)
        request.headers.pop("Authorization", None)
        if is_related(origin, request.url):
            if authorization:
                request.headers["Authorization"] = authorization
        elif not roaming:
            raise RemoteError(
                f"{host_of(origin)} points to {host_of(request.url)}, which gets none of your credentials",
                "If you trust that server, add the account with its address",
            )

    session = http.session(ca_file)
    session.stream = True  # leaves the body to `_download`
    session.guard = guard
    session.hooks["response"].append(_download)
    return session


def _require_encrypted(origin: str, url: str) -> None:
    scheme = urlsplit(url).scheme
    if scheme != "https" and not (scheme == "http" and all(http.is_loopback(host_of(one)) for one in (origin, url))):
        raise RemoteError(
            f"{host_of(origin)} points to an address that is not encrypted",
            "Give the calendar's own https:// address, or tell the server's administrator",
        )


def _download(response: Any, **_: Any) -> None:
    host, body, deadline = host_of(response.url), bytearray(), time.monotonic() + MAX_SECONDS
    with response:
        for chunk in response.iter_content(2**16):
            body += chunk
            if len(body) > MAX_BYTES:
                raise TooLargeError(f"The answer of {host} is over {MAX_BYTES >> 20} MB", "Use a smaller calendar")
            if time.monotonic() > deadline:
                raise RemoteError(f"{host} answers too slowly", "Try again later")
    response._content = bytes(body)  # requests has no public way to limit a body


def send(
    session: requests.Session, method: str, url: str, headers: Mapping[str, str] | None = None, body: bytes = b""
) -> requests.Response:
    """Redirects keep the method and the body, where requests would make a GET of them."""
    for _ in range(_MAX_REDIRECTS):
        try:
            with http.explained(url):
                response = session.request(
                    method,
                    url,
                    data=body or None,
                    headers=dict(headers or {}),
                    allow_redirects=False,
                    proxies={"no_proxy": host_of(url)} if http.is_loopback(host_of(url)) else None,
                )
        except ValueError:  # its text may hold a secret link
            raise _bad_address() from None
        if not response.is_redirect:
            return response
        url = resolve(url, str(response.headers["Location"]))
    raise RemoteError(f"{host_of(url)} redirects without end", "Check the address")


def resolve(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference.strip())
    except ValueError:
        raise _bad_address() from None


def _bad_address() -> RemoteError:
    return RemoteError("The server gave an address that is not valid", "Tell the server's administrator")


def retry_after(response: requests.Response) -> float:
    """In seconds, at most a day; 0 if it does not say. Microsoft also sends fractions."""
    asked = str(response.headers.get("Retry-After", "")).strip()
    try:
        seconds = float(asked) if asked[:1].isdecimal() else parsedate_to_datetime(asked).timestamp() - time.time()
    except ValueError:
        return 0
    return min(max(seconds, 0), 86400)


def check(response: requests.Response) -> None:
    """Raise unless the request succeeded."""
    status, host = response.status_code or 0, host_of(response.url)
    if 200 <= status < 300:
        return
    if status == 401:
        sent = response.request.headers if response.request else None
        if sent and str(sent.get("Authorization")).startswith("Bearer "):
            raise SignInError(f"{host} refused the access token", "Sign in again with `mailday accounts login`")
        raise SignInError(
            f"{host} refused the user name or password", "Check both; many providers need an app password"
        )
    if status == 403:
        raise RemoteError(f"{host} does not allow this", "Check the address, and the account's rights to the calendar")
    if status in (404, 410):
        raise RemoteError(f"{host} has no calendar at that address", "Check the address; the calendar may be deleted")
    if status == 429 or (status == 503 and retry_after(response)):
        raise ThrottledError(f"{host} is limiting requests", retry_after(response))
    if status == 507:
        raise RemoteError(f"{host} is out of space", "Free some space in the account")
    if status >= 500:
        raise RemoteError(f"{host} has a fault of its own (HTTP {status})", "Try again later")
    raise RemoteError(f"{host} refused the request (HTTP {status})", "Check that the address is a calendar's")
