"""Whose an address is."""

from functools import lru_cache

from mailday.mail.wordlists import words

_PROVIDERS = frozenset(words("domains", "providers"))
_PROVIDER_BRANDS = frozenset(words("domains", "provider brands"))
_GENERIC_ENDINGS = frozenset(words("domains", "generic endings"))
_SECOND_LEVELS = frozenset(words("domains", "second levels"))
_SHARED_HOSTS = frozenset(words("domains", "shared hosts"))


def domain(email: str) -> str:
    """What follows the `@`, in lower case; empty if there is no `@`."""
    return email.rpartition("@")[2].lower().strip(". ") if "@" in email else ""


@lru_cache(maxsize=1024)
def organisation(email: str) -> str:
    """The registrable domain (`acme.co.uk` for `kim@mail.acme.co.uk`); empty for a public mail provider."""
    labels = domain(email).split(".")
    in_country = len(labels[-1]) == 2
    suffix = 2 if in_country and len(labels) > 2 and labels[-2] in _SECOND_LEVELS else 1
    if ".".join(labels[-suffix - 1 :]) in _SHARED_HOSTS:
        suffix += 1
    owned = labels[-suffix - 1 :]
    name = ".".join(owned)
    is_brand = owned[0] in _PROVIDER_BRANDS and (in_country or labels[-1] in _GENERIC_ENDINGS)
    return "" if is_brand or name in _PROVIDERS else name
