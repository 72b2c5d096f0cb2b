"""Records to JSON and back, and the digests that name things."""

from functools import cache
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec

from mailday.core.times import parse_iso

T = TypeVar("T")

encode = msgspec.json.Encoder().encode


def _when(_kind: type, value: object) -> object:
    if not isinstance(value, str):
        raise TypeError("Expected an ISO 8601 date")
    return parse_iso(value)


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_when)


def decode(data: bytes | str, kind: type[T]) -> T:
    value: T = _decoder(kind).decode(data)  # type: ignore[arg-type]
    return value


def convert(value: object, kind: type[T]) -> T:
    """Plain JSON values as a typed record."""
    return msgspec.convert(value, kind, dec_hook=_when)


def digest(*parts: object) -> int:
    """A 63-bit name for these values. Stored decisions rest on it, so it must never change."""
    text = "\x1f".join(map(str, parts))
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "big") >> 1


# No vowels, so that an id spells no word, and no `l`, `0` or `1`, which look alike.
ID_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
ID_LENGTH = 6
ID_COUNT: int = len(ID_ALPHABET) ** ID_LENGTH


def short_id(letter: str, number: int) -> str:
    """A letter for the kind of thing, then six characters."""
    base = len(ID_ALPHABET)
    return letter + "".join(ID_ALPHABET[number // base**place % base] for place in range(ID_LENGTH))


def number_in(start: str) -> int | None:
    """What `short_id` made these characters of, as far as they tell. None if they are not the start of an id."""
    digits, base = start[1:], len(ID_ALPHABET)
    if not 0 < len(digits) <= ID_LENGTH or not set(digits) <= set(ID_ALPHABET):
        return None
    return int(sum(ID_ALPHABET.index(digit) * base**place for place, digit in enumerate(digits)))
