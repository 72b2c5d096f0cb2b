"""Finding the few records that a message may concern, so that the fold's cost grows linearly."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import date, datetime, tzinfo
from decimal import Decimal
from itertools import islice
from typing import Any, Generic, TypeVar

from mailday.agenda.payees import payee_keys
from mailday.agenda.tracked import Tracked
from mailday.core.records import Bill, Event, Task, When
from mailday.core.times import DAY, day_of
from mailday.mail.addresses import organisation
from mailday.text.invoice_numbers import bare_number

T = TypeVar("T")

NEWEST = 200
_LONGEST_SPAN = 62  # days
LONG_EVENTS = "long"


class Index(Generic[T]):
    """An item stays under every key that it ever had, so whoever looks one up must check that it still fits."""

    def __init__(self) -> None:
        self._items: dict[int, tuple[int, T]] = {}  # by identity, each with its rank
        self._filed: dict[Hashable, dict[int, T]] = defaultdict(dict)

    def __contains__(self, item: T) -> bool:
        return id(item) in self._items

    def file(self, item: T, keys: Iterable[Hashable]) -> None:
        rank, _ = self._items.setdefault(id(item), (len(self._items), item))
        for key in keys:
            self._filed[key][rank] = item

    def under(self, key: Hashable) -> list[T]:
        """The last `NEWEST` to be filed there, in that order."""
        return list(islice(reversed(self._filed[key].values()), NEWEST))[::-1]

    def under_any(self, keys: Iterable[Hashable]) -> list[T]:
        """The newest under each key, once each and oldest first."""
        found: dict[int, T] = {}
        for key in keys:
            found.update(islice(reversed(self._filed[key].items()), NEWEST))
        return [found[rank] for rank in sorted(found)]


def days_of(start: When, end: When | None, zone: tzinfo) -> list[date]:
    first = day_of(start, zone)
    return [first + n * DAY for n in range(min(max((day_of(end or start, zone) - first).days, 0), _LONGEST_SPAN) + 1)]


def invoice_keys(address: str, number: str | None, amount: Decimal | None) -> list[Hashable]:
    house = organisation(address) or address
    keys: list[Hashable] = [("number", bare_number(number))] if bare_number(number) else []
    return keys if amount is None else [*keys, ("sum", house, amount)]


def keys_of(tracked: Tracked[Any], zone: tzinfo) -> Iterator[Hashable]:
    """What a record is looked up by, as it stands now."""
    record, invoice = tracked.record, tracked.invoice
    if tracked.thread:
        yield tracked.thread
    if isinstance(record, Task):
        yield from (("person", address) for address in (tracked.who.email, *tracked.people) if address)
        if isinstance(record.due, datetime):
            yield day_of(record.due, zone)
        if invoice:
            yield from ("invoice", *invoice_keys(tracked.who.email, invoice.number, invoice.amount))
    elif isinstance(record, Bill):
        yield from payee_keys(invoice.payee if invoice else record.payee)
        yield from invoice_keys(tracked.who.email, record.number, record.amount)
    elif isinstance(record, Event):
        days = days_of(record.start, record.end, zone)
        yield from days if len(days) <= _LONGEST_SPAN else [*days, LONG_EVENTS]
