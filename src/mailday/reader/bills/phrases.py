"""Finds phrases, written in the data files' small notation, in a run of words.

    a|b    either word        a?     a word that may be missing     @name  any word of that class
    #      a number           $      a sum of money                 ...    up to seven other words

Case, accents and all punctuation but commas are ignored. A phrase has a bounded length, so matching is linear.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

SUM = "¤"  # stands in for each character of a sum of money
_TOKEN = re.compile(rf"[^\W\d_]+|\d(?:[\w/.,-]{{0,40}}\w)?|{SUM}+|['’](?:t|ve|ll|s|re|d|m)\b|[,;]")
_LONGEST_GAP = 7
_LONGEST_WORD = 40


class PhraseHit(Struct, frozen=True):
    group: str
    places: tuple[int, ...]  # of the words that matched: those that a gap skipped are not among them
    at: int  # offsets in the text
    end: int


class _Slot(Struct, frozen=True):
    words: frozenset[str]
    optional: bool
    after_gap: bool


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
        self._by_first: dict[str, list[tuple[str, tuple[_Slot, ...], frozenset[str]]]] = defaultdict(list)
        self._word = lru_cache(maxsize=20_000)(self._respell)

    def add(self, group: str, phrase: str, classes: Mapping[str, str]) -> None:
        slots: list[_Slot] = []
        after_gap = False
        for part in fold(phrase).split():
            if part != "...":
                choices = part.removesuffix("?").split("|")
                words = [word for one in choices for word in (fold(classes[one[1:]]) if one[0] == "@" else one).split()]
                slots.append(_Slot(frozenset(words), part.endswith("?"), after_gap))
                self._known.update(words)
            after_gap = part == "..."
        # Most phrases are ruled out at a glance, by the want of their last word.
        last = next((slot for slot in reversed(slots) if not slot.optional), slots[0])
        for word in slots[0].words:
            self._by_first[word].append((group, tuple(slots[1:]), last.words))

    def find(self, text: str) -> list[PhraseHit]:
        """Every match, overlapping ones too, in order of their starts."""
        tokens = list(_TOKEN.finditer(text))
        words = [self._word(token[0][:_LONGEST_WORD]) for token in tokens]
        present = set(words)
        return [
            PhraseHit(group, places, tokens[start].start(), tokens[places[-1]].end())
            for start, word in enumerate(words)
            for group, slots, last_words in self._by_first.get(word, ())
            if not last_words.isdisjoint(present) and (places := _match(slots, words, (start,)))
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


def _match(slots: tuple[_Slot, ...], words: list[str], places: tuple[int, ...]) -> tuple[int, ...]:
    if not slots:
        return places
    slot, start = slots[0], places[-1] + 1
    for place, word in enumerate(words[start : start + 1 + _LONGEST_GAP * slot.after_gap], start):
        if word in slot.words and (whole := _match(slots[1:], words, (*places, place))):
            return whole
    return _match(slots[1:], words, places) if slot.optional else ()


def longest(hits: list[PhraseHit]) -> Iterator[PhraseHit]:
    """Of hits that overlap, the one that starts first and runs furthest: "previous balance" hides "balance"."""
    end = 0
    for hit in sorted(hits, key=lambda hit: (hit.at, -hit.end)):
        if hit.at >= end:
            end = hit.end
            yield hit
