"""Working out the user's addresses from their mail. A wrong one turns asks into sent mail, so doubt means none."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from msgspec import Struct

from mailday.mail.wordlists import words

SAMPLE = 5000
_LEAST_SHARE = 0.02
_NAME = re.compile(r"[^\W\d_]{2,}")
_SHORTEST_NAME = 3
_MOST_INITIALS = 2
_NO_NAMES = frozenset(
    word
    for section in ("robot", "service", "mass sender", "campaign address", "shared address")
    for word in words("origin", section)
)


class Envelope(Struct, frozen=True):
    author: str
    recipients: tuple[str, ...]  # none for mail that came through a discussion list
    delivered_to: str
    in_sent_folder: bool


def guess_addresses(envelopes: Sequence[Envelope]) -> tuple[str, ...]:
    """Who writes the sent mail, else who plainly gets most of the mail, with their aliases. Empty if in doubt."""
    mine = _senders(envelopes) or _usual_reader([one for one in envelopes if not one.in_sent_folder])
    return (*mine, *_aliases(mine, envelopes)) if mine else ()


def _senders(envelopes: Sequence[Envelope]) -> list[str]:
    """A Sent folder also holds what an assistant sent, and what was filed there by mistake."""
    senders = Counter(envelope.author for envelope in envelopes if envelope.in_sent_folder)
    ranked = _ranked(senders)
    if not ranked or 3 * ranked[0][1] <= senders.total():
        return []
    usual = ranked[0][0]
    met = {address for envelope in envelopes if usual in _people(envelope) for address in _people(envelope)}
    readers = {address for envelope in envelopes if not envelope.in_sent_folder for address in _readers(envelope)}
    found = [
        address
        for address, seen in ranked
        if seen >= _LEAST_SHARE * senders.total()
        and (address == usual or _same_name(usual, address) or (address in readers and address not in met))
    ]
    full_names = [set(names) for names in map(_names, found) if len(names) > 1]
    are_two_people = any(one.isdisjoint(other) for one, other in combinations(full_names, 2))
    return [] if are_two_people else found


def _usual_reader(envelopes: Sequence[Envelope]) -> list[str]:
    """The address that is in most of the mail, with no other person near it."""
    present: Counter[str] = Counter()
    for envelope in envelopes:
        present.update([*_people(envelope), envelope.delivered_to])
    ranked = _ranked(present)
    if not ranked:
        return []
    usual, seen = ranked[0]
    alike = {usual, *(address for address, _ in ranked if _same_name(usual, address))}
    rival = next((times for address, times in ranked if address not in alike), 0)
    addressed = [envelope for envelope in envelopes if _readers(envelope)]
    theirs = sum(not alike.isdisjoint({envelope.author, *_readers(envelope)}) for envelope in addressed)
    # Between two people alone, only a server can tell whose mailbox it is.
    writers = {envelope.author for envelope in envelopes if usual in envelope.recipients} - alike
    is_reader = len(writers) > 1 or any(envelope.delivered_to == usual for envelope in envelopes)
    return [usual] if is_reader and 2 * theirs > len(addressed) and 3 * rival <= 2 * seen else []


def _aliases(mine: Sequence[str], envelopes: Sequence[Envelope]) -> list[str]:
    """Addresses that get mail of their own here: by the server's word, or under the user's name from several people."""
    writers: dict[str, set[str]] = defaultdict(set)
    delivered: Counter[str] = Counter()
    for envelope in envelopes:
        if len(envelope.recipients) == 1 and _people(envelope).isdisjoint(mine):
            [address] = envelope.recipients
            writers[address] |= {envelope.author} - {address}
            delivered[address] += envelope.delivered_to == address
    return [
        address
        for address, seen in _ranked(Counter({address: len(authors) for address, authors in writers.items()}))
        if delivered[address] >= max(2, _LEAST_SHARE * len(envelopes))
        or (seen > 1 and any(_same_name(own, address) for own in mine))
    ]


def _same_name(one: str, other: str) -> bool:
    """`mia.keller` is `keller`, `mkeller` and `miakeller`, but neither `tom.keller` nor `kellerman`."""
    fewer, more = sorted((_names(one), _names(other)), key=len)
    if len(fewer) != 1:
        return bool(fewer) and set(fewer) <= set(more)
    [word] = fewer
    if word in more or word == "".join(more):
        return len(word) >= _SHORTEST_NAME
    if len(more) == 1:
        word, surname = sorted([word, *more], key=len, reverse=True)
        # `k.allen` shows that `allen` is a surname, which other initials may precede.
        is_surname = any(re.match(rf"\w[._-]+{surname}@", address) for address in (one, other))
        return is_surname and word[1:] == surname
    initials = word.removesuffix(more[-1])
    return 0 < len(initials) <= _MOST_INITIALS and initials != word and more[0].startswith(initials)


def _names(address: str) -> list[str]:
    """None for a role such as `sales-team`, which every firm has."""
    found = _NAME.findall(address.partition("@")[0].partition("+")[0])
    return found if _NO_NAMES.isdisjoint(found) else []


def _people(envelope: Envelope) -> set[str]:
    return {envelope.author, *envelope.recipients}


def _readers(envelope: Envelope) -> set[str]:
    return {*envelope.recipients, envelope.delivered_to} - {""}


def _ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(((address, seen) for address, seen in counts.items() if "@" in address), key=lambda p: (-p[1], p[0]))
