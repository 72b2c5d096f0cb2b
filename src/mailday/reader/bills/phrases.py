"""Billing words as the phrase matcher sees them, and the notation of the files in data/billing.

    a|b    either word        a?     a word that may be missing     @name  any word of that class
    #      a number           $      a sum of money                 ...    up to seven other words

Case, accents and all punctuation but commas are ignored. A phrase has a bounded length, so matching is linear.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from mailday.text.phrase_automaton import Automaton

SUM = "¤"  # stands in for each character of a sum of money
_TOKEN = re.compile(rf"[^\W\d_]+|\d(?:[\w/.,-]{{0,40}}\w)?|{SUM}+|['’](?:t|ve|ll|s|re|d|m)\b|[,;]")
_GAP = "* * (?|)"  # up to seven words
_LONGEST_WORD = 40


class PhraseHit(Struct, frozen=True):
    group: str
    places: tuple[int, ...]  # of the words that matched: those that a gap skipped are not among them
    at: int  # offsets in the text
    end: int


class _Phrase(Struct, frozen=True, order=True, cache_hash=True):
    number: int
    group: str
    words: frozenset[str]


def fold(word: str) -> str:
    """In lower case and without accents."""
    word = word.casefold().replace("’", "'")
    if word.isascii():
        return word
    return "".join(char for char in unicodedata.normalize("NFKD", word) if not unicodedata.combining(char))


class Phrasebook:
    """Named groups of phrases. `same` respells words; a compound that ends in one of `heads` counts as that word."""

    def __init__(self, same: Mapping[str, str], heads: Sequence[str]) -> None:
        self._same = same
        self._heads = tuple(heads)
        self._known: set[str] = set()
        self._phrases: list[tuple[str, _Phrase]] = []
        self._word = lru_cache(maxsize=20_000)(self._respell)

    def add(self, group: str, phrase: str, classes: Mapping[str, str]) -> None:
        slots, known = [], set[str]()
        for part in fold(phrase).split():
            choices = part.removesuffix("?").split("|")
            words = [word for one in choices for word in (fold(classes[one[1:]]) if one[0] == "@" else one).split()]
            known.update(words)
            slots.append(_GAP if part == "..." else f"({'|'.join(words)}{'|' * part.endswith('?')})".replace("$", SUM))
        self._known |= known
        self._phrases.append((" ".join(slots), _Phrase(len(self._phrases), group, frozenset(known))))

    @cached_property
    def _automaton(self) -> Automaton[_Phrase]:
        return Automaton(self._phrases, {})

    def find(self, text: str) -> list[PhraseHit]:
        """Every match, overlapping ones too, in order of their starts. A gap is as short as it can be."""
        tokens = list(_TOKEN.finditer(text))
        words = [self._word(token[0][:_LONGEST_WORD]) for token in tokens]
        ends: dict[tuple[int, _Phrase], int] = {}
        for start, end, phrases in self._automaton.find([SUM if word == "$" else word for word in words], ()):
            ends |= {(start, phrase): end for phrase in phrases if ends.get((start, phrase), end - 1) == end - 1}
        return [
            PhraseHit(
                phrase.group,
                tuple(at for at in range(start, end) if words[at] in phrase.words),
                tokens[start].start(),
                tokens[end - 1].end(),
            )
            for (start, phrase), end in sorted(ends.items())
        ]

    def words(self, text: str) -> list[str]:
        """The text as phrases see it: folded and respelled, with `#` for a number and `$` for a sum."""
        return [self._word(token[:_LONGEST_WORD]) for token in _TOKEN.findall(text)]

    def _respell(self, token: str) -> str:
        if token[0].isdigit():
            return "#"
        word = "$" if token[0] == SUM else fold(token)
        word = self._same.get(word, word)
        if word not in self._known and word.endswith(self._heads):
            return next(head for head in self._heads if word.endswith(head))
        return word


def longest(hits: list[PhraseHit]) -> Iterator[PhraseHit]:
    """Of hits that overlap, the one that starts first and runs furthest: "previous balance" hides "balance"."""
    end = 0
    for hit in sorted(hits, key=lambda hit: (hit.at, -hit.end)):
        if hit.at >= end:
            end = hit.end
            yield hit
