"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from mailday.web.visit import Visit

SIZE = 20


class Page(Struct, frozen=True):
    rows: Sequence[Any]
    number: int
    has_more: bool
    total: int | None = None


def number_of(visit: Visit) -> int:
    return max(visit.number("page", 10**6), 1) if visit.text("page") else 1


def paged(rows: Sequence[Any], visit: Visit, size: int = SIZE) -> Page:
    """A page that has emptied gives way to the last."""
    number = max(min(number_of(visit), -(-len(rows) // size)), 1)
    return Page(rows[(number - 1) * size : number * size], number, number * size < len(rows), len(rows))
