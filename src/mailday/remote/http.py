"""HTTP with verified certificates, a time limit, and errors that name the host but never a path or a secret."""

from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import niquests

from mailday.accounts import RemoteError
from mailday.errors import MaildayError
from mailday.remote import tls

TIMEOUT_SECONDS = 30.0


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_secure(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(parts.hostname or "")):
        raise MaildayError(
            f"The address of {parts.hostname or 'the server'} is not encrypted", "Use its https:// address"
        )


class _Session(niquests.Session):
    def merge_environment_settings(self, *args: Any, **options: Any) -> dict[str, Any]:
        """The user's own CA file beats REQUESTS_CA_BUNDLE."""
        merged = super().merge_environment_settings(*args, **options)
        return merged if self.verify is True else merged | {"verify": self.verify}


def session(ca_file: str = "") -> niquests.Session:
    """It talks to the named server alone: no revocation lookups."""
    tls.context(ca_file)
    made = _Session(timeout=TIMEOUT_SECONDS, disable_http3=True, revocation_configuration=None)
    made.verify = ca_file or True
    return made


@contextmanager
def explained(url: str) -> Iterator[None]:
    host = urlsplit(url).hostname or "the server"
    try:
        yield
    except niquests.exceptions.SSLError:
        raise tls.untrusted(host, "it could not be verified") from None
    except niquests.exceptions.Timeout:
        raise RemoteError(f"{host} did not answer in time", "Try again later") from None
    except niquests.exceptions.RequestException:
        raise RemoteError(f"The link to {host} failed", "Check your network and the address, then try again") from None
