"""Working out the user's addresses from their mail."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

SAMPLE = 5000
_LEAST_SHARE = 0.02


class Envelope(Struct, frozen=True):
    author: str
    recipients: tuple[str, ...]
    delivered_to: str
    in_sent_folder: bool


def guess_addresses(envelopes: Sequence[Envelope]) -> tuple[str, ...]:
    """Who writes the sent mail; else who takes part in most of the mail; and their aliases."""
    senders = Counter(envelope.author for envelope in envelopes if envelope.in_sent_folder and envelope.author)
    mine = [address for address, seen in _ranked(senders) if seen >= _LEAST_SHARE * senders.total()]
    if not mine:
        present: Counter[str] = Counter()
        for envelope in envelopes:
            # Receiving counts for more, so that in one message the user is the reader.
            present.update({envelope.author: 2} | dict.fromkeys(envelope.recipients, 3))
            present[envelope.delivered_to] += 3
        mine = [address for address, _ in _ranked(present)[:1]]
    rest = [envelope for envelope in envelopes if {envelope.author, *envelope.recipients}.isdisjoint(mine)]
    alone = Counter(envelope.recipients[0] for envelope in rest if len(envelope.recipients) == 1)
    delivered = {envelope.delivered_to for envelope in rest if envelope.recipients == (envelope.delivered_to,)}
    names = {name for address in mine for name in re.findall(r"[^\W\d_]{4,}", address.partition("@")[0])}
    for address, seen in _ranked(alone):
        alike = any(name in address.partition("@")[0] for name in names)
        if (alike and seen >= 2) or (address in delivered and seen >= max(2, _LEAST_SHARE * len(envelopes))):
            mine.append(address)
    return tuple(mine)


def _ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(((address, seen) for address, seen in counts.items() if "@" in address), key=lambda p: (-p[1], p[0]))
