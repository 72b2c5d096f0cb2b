"""A rule as somebody typed it, taken apart. It is stored: add fields with defaults, and never rename or remove one."""

from typing import Literal

from msgspec import Struct

Mark = Literal["who", "role", "what", "subject", "to", "not-who", "not-what", "level"]


class Part(Struct, frozen=True, omit_defaults=True):
    mark: Mark
    start: int
    end: int
    spelled: str = ""  # its words with their slips mended, if it has any


class Wish(Struct, frozen=True, omit_defaults=True):
    """With no effects, it is no rule, or the reader is not sure enough of it."""

    effects: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
