"""Asks a domain for its own mail and calendar servers: Mozilla's autoconfig file and RFC 6764. No secret is sent."""

import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit
from xml.etree.ElementTree import Element, ParseError

from msgspec import Struct

from mailday.core.errors import MaildayError
from mailday.sources.network import tls

_LARGEST_FILE = 200_000
_REDIRECTS = 4
_LABEL = re.compile(r"[a-z0-9][a-z0-9-]{0,62}")
_SCHEMES = {"SSL": "imaps", "STARTTLS": "imap"}  # "plain" would show the password to the network
_BY_PASSWORD = frozenset({"password-cleartext", "password-encrypted", "plain", "secure"})


class Places(Struct, frozen=True):
    """Where to ask, with `{domain}` for the address's own. Of the `configs` that answer, the first wins."""

    configs: tuple[str, ...]
    caldav: str
    seconds: float = 6.0  # for all of them together


PLACES = Places(
    configs=(
        "https://autoconfig.{domain}/mail/config-v1.1.xml",
        "https://{domain}/.well-known/autoconfig/mail/config-v1.1.xml",
    ),
    caldav="https://{domain}/.well-known/caldav",
)


class Servers(NamedTuple):
    imap: str
    user: str
    caldav: str = ""


class _Reply(NamedTuple):
    url: str
    status: int
    body: bytes


def domain_of(address: str) -> str:
    """In lower-case ASCII, and safe to put in a URL."""
    name, _, domain = address.strip().rpartition("@")
    host = _host(domain)
    if not name or len(address.split()) > 1 or "." not in host or not host.rpartition(".")[2][0].isalpha():
        raise MaildayError("That is not a mail address", "Give one like ann@example.com")
    return host


def _host(text: str) -> str:
    """Empty if it is no host name."""
    try:
        host = text.lower().removesuffix(".").encode("idna").decode()
    except UnicodeError:
        return ""
    return host if all(_LABEL.fullmatch(label) for label in host.split(".")) else ""


def discover(address: str, places: Places, ca_file: str = "") -> Servers | None:
    domain = domain_of(address)
    tls.context(ca_file)  # an unreadable file is the user's to mend, not a domain with nothing to say
    ask = partial(_ask, ca_file=ca_file, seconds=places.seconds)
    configs = [_start(partial(ask, "GET", place.format(domain=domain))) for place in places.configs]
    calendar = _start(partial(ask, "PROPFIND", places.caldav.format(domain=domain)))
    deadline = time.monotonic() + places.seconds
    for config in configs:
        reply = _await(config, deadline)
        if reply and reply.status == 200 and (servers := read_config(reply.body, address)):
            # A web site answers an unknown path with 404 or with a page; a calendar server asks who is calling.
            reply = _await(calendar, deadline)
            return servers._replace(caldav=reply.url if reply and reply.status in (207, 401) else "")
    return None


def _start(request: Callable[[], _Reply | None]) -> Future[_Reply | None]:
    """On a daemon thread, not in a pool: a name lookup that hangs must not keep the program from ending."""
    future: Future[_Reply | None] = Future()
    threading.Thread(target=lambda: future.set_result(request()), daemon=True).start()
    return future


def _await(future: Future[_Reply | None], deadline: float) -> _Reply | None:
    try:
        return future.result(max(deadline - time.monotonic(), 0))
    except TimeoutError:
        return None


def _ask(method: str, url: str, *, ca_file: str, seconds: float) -> _Reply | None:
    """Every step is over verified TLS, because the answer decides where the password goes."""
    from mailday.sources.network import http

    with suppress(MaildayError, ValueError), http.explained(url), http.session(ca_file) as session:
        for _ in range(_REDIRECTS + 1):
            if urlsplit(url).scheme != "https" or "@" in urlsplit(url).netloc:
                return None
            with session.request(
                method,
                url,
                headers={"Depth": "0"},
                timeout=seconds,
                allow_redirects=False,
                stream=True,
                auth=lambda request: request,  # keeps .netrc's password at home
            ) as response:
                if response.is_redirect:
                    url = urljoin(url, str(response.headers["Location"]))
                    continue
                body = b""
                for chunk in response.iter_content(16_384):
                    body += chunk
                    if len(body) > _LARGEST_FILE:
                        return None
                return _Reply(url, response.status_code or 0, body)
    return None


def read_config(document: bytes, address: str) -> Servers | None:
    """The best IMAP server that it names: one that takes a password first, then TLS from the start."""
    from defusedxml.ElementTree import fromstring

    try:
        root = fromstring(document.lstrip(), forbid_dtd=True)
    except (ParseError, ValueError, LookupError):
        return None
    listed = root.findall("{*}emailProvider/{*}incomingServer[@type='imap']")
    listed.sort(key=lambda server: (not _takes_password(server), _text(server, "socketType").upper() != "SSL"))
    return next(filter(None, (_servers(server, address.strip()) for server in listed)), None)


def _text(server: Element, tag: str) -> str:
    return server.findtext(f"{{*}}{tag}", "").strip()


def _takes_password(server: Element) -> bool:
    ways = {(way.text or "").strip() for way in server.findall("{*}authentication")}
    return not ways or bool(ways & _BY_PASSWORD)


def _servers(server: Element, address: str) -> Servers | None:
    def filled(tag: str) -> str:
        text = _text(server, tag).replace("%EMAILDOMAIN%", domain_of(address))
        return text.replace("%EMAILADDRESS%", address).replace("%EMAILLOCALPART%", address.rpartition("@")[0])

    scheme = _SCHEMES.get(_text(server, "socketType").upper())
    host, user = _host(filled("hostname")), filled("username") or address
    port = _text(server, "port") or ("993" if scheme == "imaps" else "143")
    if not (scheme and host and user.isprintable() and port.isdecimal() and len(port) < 6 and 0 < int(port) < 65536):
        return None
    return Servers(f"{scheme}://{host}:{int(port)}", user)
