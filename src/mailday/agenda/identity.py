"""Which record is which, when a message is read again or a series of events changes.

A record is opened or joined under a `Claim`: its source, and the words there that it rests on. Each claim is kept for
good with the anchor that it was given. A claim that is new inherits the anchor of the old claim that it takes the place
of, and with it the id and the decisions. One anchor goes to one claim.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from mailday.core.codec import digest

Standing = Literal["undecided", "closed", "in hand"]

# Where one span covers two old ones, the one without a decision goes first: the other has its snapshot to stand on.
_PRECEDENCE: tuple[Standing, ...] = ("undecided", "closed", "in hand")
_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 400
_LEAST_SHARED = 2  # words at the edges: one, such as "please", is chance


class Claim(Struct, frozen=True):
    source: int  # a message's key, or a negative digest of a series and a day
    read_as: int  # a digest of these very words: the anchor, unless it inherits one
    quote: str
    label: str = ""  # an invoice's number or a meeting's time, which names it whatever the words
    whole: bool = False  # it stands for its source as a whole, and the quote is only a sample
    group: str = ""  # of a record that shares its ids with another kind: a follow-up is never heir to a promise

    @property
    def scope(self) -> tuple[int, str]:
        """Words are compared within this."""
        return self.source, self.group


class Anchored(Struct, frozen=True):
    """A claim as it is kept. It is stored: add fields with defaults, and never rename or remove one."""

    kind: str
    claim: Claim
    anchor: int
    record: int  # the anchor of the record that it opened or joined
    is_piece: bool = False  # it shares the anchor, as a further part of words that the user has closed
    traits: str = ""  # JSON: what later mail knows that record by, for its stand-in


def overlap(one: str, other: str) -> float:
    """For two quotes from one text: the share of their words that they have in common. 0 if under half of either."""
    short, long = sorted((_WORD.findall(quote.casefold())[:_MOST_WORDS] for quote in (one, other)), key=len)
    for length in range(len(short), (len(short) - 1) // 2, -1):
        is_inside = length == len(short) and f" {' '.join(short)} " in f" {' '.join(long)} "
        meets = length >= _LEAST_SHARED and (short[:length] == long[-length:] or short[-length:] == long[:length])
        if length and (is_inside or meets):
            return length / (len(short) + len(long) - length)
    return 0


class Inheritance:
    """The anchors of one step's claims of one kind, given all that were ever made on their sources."""

    def __init__(self, claims: Iterable[Claim], old: Sequence[Anchored], standing: Callable[[int], Standing]) -> None:
        self._open, self._old, self._standing = dict.fromkeys(claims), old, standing
        self._taken: set[int] = set()
        self.anchors: dict[Claim, int] = {}
        self.pieces: set[Claim] = set()
        self._by_name(lambda claim: (claim.read_as, claim.group, claim.label))
        self._by_name(lambda claim: claim.label and (claim.scope, claim.label))
        self._by_name(lambda claim: (claim.read_as, claim.group))
        if self._open and old:
            self._by_overlap()
            self._by_being_the_only_one()
            self._by_standing_for_the_whole()
        groups = {one.anchor: one.claim.group for one in old}
        for claim in list(self._open):
            is_taken = claim.read_as in self._taken or groups.get(claim.read_as, claim.group) != claim.group
            self._give(claim, digest(claim.read_as, claim.label, claim.quote) if is_taken else claim.read_as)

    def absorbed(self) -> Iterator[tuple[Anchored, Claim]]:
        """Old claims with no heir, each with a claim that now covers its words."""
        return ((old, claim) for _, old, claim in self._overlapping(self.anchors, self._heirless()))

    def _give(self, claim: Claim, anchor: int) -> None:
        self.anchors[claim] = anchor
        self._taken.add(anchor)
        del self._open[claim]

    def _heirless(self) -> list[Anchored]:
        return [old for old in self._old if old.anchor not in self._taken]

    def _by_name(self, name: Callable[[Claim], Hashable]) -> None:
        named = defaultdict(list)
        for claim in self._open:
            named[name(claim)].append(claim)
        for old in self._old:
            heirs = [claim for claim in named.get(name(old.claim) or None, ()) if claim in self._open]
            if heirs and (old.is_piece or old.anchor not in self._taken):
                self._give(heirs[0], old.anchor)
                self.pieces.update(heirs[:1] * old.is_piece)

    def _overlapping(self, claims: Iterable[Claim], olds: Iterable[Anchored]) -> list[tuple[float, Anchored, Claim]]:
        by_scope = _by_scope(olds)
        pairs = ((old, claim) for claim in claims for old in by_scope[claim.scope])
        return [(share, old, claim) for old, claim in pairs if (share := overlap(old.claim.quote, claim.quote))]

    def _by_overlap(self) -> None:
        # Words that are still claimed as they stand have no further pieces: the like of them is another sentence.
        kept = {(claim.quote, anchor) for claim, anchor in self.anchors.items() if not claim.whole}
        pairs = self._overlapping(self._open, (old for old in self._old if (old.claim.quote, old.anchor) not in kept))
        heirless = [pair for pair in pairs if pair[1].anchor not in self._taken]
        heirless.sort(key=lambda pair: (_PRECEDENCE.index(self._standing(pair[1].anchor)), -pair[0]))
        for _, old, claim in heirless:
            if claim in self._open and old.anchor not in self._taken:
                self._give(claim, old.anchor)
        # The user closed the whole sentence, so no part of it comes back.
        for _, old, claim in pairs:
            if claim in self._open and not claim.whole and self._standing(old.anchor) == "closed":
                self._give(claim, old.anchor)
                self.pieces.add(claim)

    def _by_being_the_only_one(self) -> None:
        """A mail's one bill, or its one follow-up, is the same whichever sentence is quoted for it."""
        claims = [claim for claim in self._open if claim.whole]
        olds = {old.anchor: old.claim for old in self._heirless() if old.claim.whole}
        counts = Counter(claim.scope for claim in (*claims, *olds.values()))
        only = {old.scope: (anchor, old) for anchor, old in olds.items() if counts[old.scope] == 2}
        for claim in (claim for claim in claims if claim.scope in only):
            anchor, old = only[claim.scope]
            if not (claim.label and old.label):
                self._give(claim, anchor)

    def _by_standing_for_the_whole(self) -> None:
        """The reply that a mail is owed spans all of it. So it and the mail's one ask take each other's place."""
        counts = Counter(claim.scope for claim in (*self._open, *self.anchors))
        latest = _by_scope({old.anchor: old for old in self._heirless()}.values())
        for claim in [claim for claim in self._open if counts[claim.scope] == 1]:
            if anchors := [old.anchor for old in latest[claim.scope] if old.claim.whole != claim.whole]:
                self._give(claim, min(anchors, key=lambda anchor: _PRECEDENCE.index(self._standing(anchor))))


def _by_scope(olds: Iterable[Anchored]) -> dict[tuple[int, str], list[Anchored]]:
    by_scope = defaultdict(list)
    for old in olds:
        by_scope[old.claim.scope].append(old)
    return by_scope
