"""HTTP with verified certificates, a time limit, and errors that name the host but never a path or a secret."""

import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.util.ssl_match_hostname import CertificateError

from mailday.core.accounts import RemoteError
from mailday.core.errors import MaildayError
from mailday.sources.network import tls
from mailday.sources.network.hosts import host_of

TIMEOUT_SECONDS = 30.0


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_secure(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(parts.hostname or "")):
        raise MaildayError(f"The address of {host_of(url)} is not encrypted", "Use its https:// address")


class Session(requests.Session):
    """`guard` sees each request just before it is sent, and may change or refuse it."""

    guard: Callable[[requests.PreparedRequest], None] | None = None

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if self.guard:
            self.guard(request)
        options["timeout"] = options.get("timeout") or TIMEOUT_SECONDS
        if self.verify is not True:
            options["verify"] = self.verify  # the user's own file beats REQUESTS_CA_BUNDLE
        return super().send(request, **options)


class _SystemTrust(HTTPAdapter):
    """In place of the list of authorities that requests brings along."""

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        host, pool = super().build_connection_pool_key_attributes(request, verify, cert)
        return host, {**pool, "ssl_context": self._context} if verify is True else pool

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        if verify is not True:
            super().cert_verify(conn, url, verify, cert)  # type: ignore[no-untyped-call]

    @cached_property
    def _context(self) -> ssl.SSLContext:
        return tls.context()


def session(ca_file: str = "") -> Session:
    tls.context(ca_file)
    made = Session()
    made.mount("https://", _SystemTrust())
    made.verify = ca_file or True
    return made


def _is_of_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError | CertificateError):
        error = error.__cause__ or error.__context__
    return error is not None


@contextmanager
def explained(url: str) -> Iterator[None]:
    host = host_of(url)
    try:
        yield
    except requests.exceptions.SSLError as error:
        if _is_of_certificate(error):
            raise tls.untrusted(host, "it could not be verified") from None
        raise RemoteError(f"The link to {host} dropped during its TLS handshake", "Try again later") from None
    except requests.exceptions.Timeout:
        raise RemoteError(f"{host} did not answer in time", "Try again later") from None
    except requests.exceptions.RequestException as error:
        if "timed out" in str(error):  # in the middle of a body
            raise RemoteError(f"{host} did not answer in time", "Try again later") from None
        raise RemoteError(f"The link to {host} failed", "Check your network and the address, then try again") from None
