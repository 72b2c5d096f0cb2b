"""When two notices speak of one payee, or of one invoice."""

import re
from collections.abc import Hashable
from decimal import Decimal
from functools import lru_cache

from mailday.text.invoice_numbers import bare_number

_LEGAL_FORMS = frozenset({"the", "inc", "llc", "ltd", "limited", "gmbh", "co", "corp", "ag", "bv", "sa", "sarl", "plc"})


@lru_cache(maxsize=1024)
def _name_words(payee: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"[^\W_]+", payee.casefold()) if word not in _LEGAL_FORMS)


def same_payee(one: str, other: str) -> bool:
    """`Harbor Print` is `Harbor Print & Copy Ltd`, and `Harborprint`."""
    short, long = sorted((_name_words(one), _name_words(other)), key=len)
    return bool(short) and (long[: len(short)] == short or "".join(short) == "".join(long))


def payee_keys(payee: str) -> list[str]:
    """Names of the same payee have one of these in common."""
    words = _name_words(payee)
    return [f"payee {words[0]}", f"payee {''.join(words)}"] if words else []


def same_number(one: str | None, other: str | None) -> bool:
    """`INV-0042` and `#42` are one invoice."""
    return bool(bare_number(one)) and bare_number(one) == bare_number(other)


def invoice_keys(number: str | None, amount: Decimal | None) -> list[Hashable]:
    """Notices of the same invoice have one of these in common."""
    keys: list[Hashable] = [f"number {bare_number(number)}"] if bare_number(number) else []
    return keys if amount is None else [*keys, f"sum {amount.normalize():f}"]
