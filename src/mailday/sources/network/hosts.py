"""The host in an address. Errors name it alone, as the rest can be a secret."""

from urllib.parse import urlsplit

# Providers that spread one account over sibling hosts. Elsewhere a sibling may be a stranger's.
_SPREAD_DOMAINS = ("icloud.com", "icloud.com.cn", "fastmail.com", "yahoo.com")


def host_of(url: str | None) -> str:
    return urlsplit(url or "").hostname or "the server"


def is_related(origin: str, url: str) -> bool:
    """Whether `url` may be given the credentials that were meant for `origin`."""
    own, other = f".{host_of(origin)}", f".{host_of(url)}"
    return other.endswith(next((f".{domain}" for domain in _SPREAD_DOMAINS if own.endswith(f".{domain}")), own))
