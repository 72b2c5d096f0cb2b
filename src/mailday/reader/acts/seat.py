"""The reader's place in one message: the only thing about the user that a reading depends on."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from mailday.core.records import Contact
from mailday.mail.addresses import organisation
from mailday.mail.message import Message

if TYPE_CHECKING:
    from nicknames import NickNamer

Place = Literal["first", "to", "cc", "neither"]

_NAME = re.compile(r"[^\W\d_]{2,}")
_NO_NAMES = frozenset({"me", "mail", "email", "info", "hello", "hi", "contact", "the", "all", "team", "and", "de"})
MOST_RECIPIENTS = 30
_TO_STEPS, _CC_STEPS = (0, 1, 2, 5, 15), (0, 1, 4)
_FEW = 8  # recipients: among more, a nickname would fit somebody by chance
SHORTEST_NICKNAME = 3


class Seat(Struct, frozen=True, cache_hash=True):
    place: Place
    to: int  # how many are in To, in steps
    cc: int
    among_colleagues: bool
    mine: frozenset[str]  # the words of the reader's name, in lower case, and its nicknames with a capital
    theirs: frozenset[str]  # of the other recipients'
    writers: frozenset[str]


def names_in(contacts: Iterable[Contact]) -> frozenset[str]:
    written = " ".join(f"{contact.name} {contact.email.partition('@')[0]}" for contact in contacts)
    return frozenset(_NAME.findall(written.lower())) - _NO_NAMES


@cache
def _nicknames() -> "NickNamer":
    from nicknames import NickNamer

    return NickNamer()


def is_first_name(word: str) -> bool:
    """A usual English one."""
    return bool(_nicknames().nicknames_of(word) or _nicknames().canonicals_of(word))


@lru_cache(maxsize=1024)
def with_nicknames(names: frozenset[str]) -> frozenset[str]:
    return names.union(short.title() for name in names for short in _nicknames().nicknames_of(name))


def is_called(word: str, names: Collection[str]) -> bool:
    """A name in any case, or with a capital its start or a nickname: `Phil` calls Phillip, and `Jim` James."""
    lower = word.lower()
    is_nickname = word[0].isupper() and len(word) >= SHORTEST_NICKNAME
    return lower in names or word in names or (is_nickname and any(name.startswith(lower) for name in names))


def seat_of(message: Message, addresses: Collection[str]) -> Seat:
    """The user's own mail is read from its first recipient's seat, and so is all mail if `addresses` is empty."""
    everyone = message.to + message.cc
    if not addresses or message.author.email in addresses:
        addresses = [contact.email for contact in everyone[:1]]
    mine = [contact for contact in everyone if _untagged(contact.email) in addresses or contact.email in addresses]
    index = everyone.index(mine[0]) if mine else None
    place: Place = "neither" if index is None else "cc" if index >= len(message.to) else "to" if index else "first"
    firm = organisation(message.author.email)
    own = names_in([*mine, *(Contact(email=address) for address in addresses)])
    theirs = names_in(contact for contact in everyone[:MOST_RECIPIENTS] if contact not in mine)
    writers = names_in([message.author])
    taken = {name.title() for name in theirs | writers}
    return Seat(
        place,
        bisect_left(_TO_STEPS, len(message.to)),
        bisect_left(_CC_STEPS, len(message.cc)),
        bool(firm) and firm in map(organisation, addresses),
        with_nicknames(own) - taken,
        with_nicknames(theirs) if len(everyone) <= _FEW else theirs,
        writers,
    )


def _untagged(address: str) -> str:
    return re.sub(r"\+[^@]*", "", address)
