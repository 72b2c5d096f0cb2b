"""Whose an address is."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from mailday.mail.wordlists import words

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_PROVIDERS = frozenset(words("domains", "providers"))
_PROVIDER_BRANDS = frozenset(words("domains", "provider brands"))
_GENERIC_ENDINGS = frozenset(words("domains", "generic endings"))
_SHARED_HOSTS = frozenset(words("domains", "shared hosts"))


def domain(email: str) -> str:
    """What follows the `@`, in lower case; empty if there is no `@`."""
    return email.rpartition("@")[2].lower().strip(". ") if "@" in email else ""


@lru_cache(maxsize=1024)
def organisation(email: str) -> str:
    """The registrable domain (`acme.co.uk` for `kim@mail.acme.co.uk`); empty for a public mail provider."""
    host = domain(email)
    name = _public_suffixes(punycode="xn--" in host).privatesuffix(host) or host
    if name in _SHARED_HOSTS:
        name = ".".join(host.split(".")[-name.count(".") - 2 :])
    labels = name.split(".")
    is_brand = labels[0] in _PROVIDER_BRANDS and (len(labels[-1]) == 2 or labels[-1] in _GENERIC_ENDINGS)
    return "" if is_brand or name in _PROVIDERS else name


@cache
def _public_suffixes(*, punycode: bool) -> "PublicSuffixList":
    """The list takes three times as long to load with its punycode spellings, which few addresses need."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_encoded_idn=punycode)


def firm_or_address(address: str) -> str:
    """What two addresses share if they are one firm's, or one private person's."""
    return organisation(address) or address
