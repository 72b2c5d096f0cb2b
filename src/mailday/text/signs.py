"""Weak signs that only tell together. The scales, their signs and the weights are in data/signs.toml."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from mailday.text.cues import REMEMBERED_SENTENCES, phrase_lists, words_and_pauses
from mailday.text.datafiles import read_toml
from mailday.text.phrase_automaton import Automaton

_Sign = tuple[str, str, int]  # its scale, name and weight


@cache
def _book() -> Automaton[_Sign]:
    phrases = [
        (phrase, (scale, name, sign["weight"]))
        for scale, signs in read_toml("signs.toml").items()
        for name, sign in signs.items()
        for phrase in sign["phrases"]
    ]
    return Automaton(phrases, phrase_lists())


@lru_cache(maxsize=REMEMBERED_SENTENCES)
def _signs_in(sentence: str) -> frozenset[_Sign]:
    return frozenset([sign for _, _, signs in _book().find(*words_and_pauses(sentence)) for sign in signs])


def weigh(sentences: Iterable[str]) -> dict[str, int]:
    """The weight on each scale. A sign counts once, however often it shows."""
    weights: dict[str, int] = defaultdict(int)
    for scale, _, weight in frozenset().union(*map(_signs_in, sentences)):
        weights[scale] += weight
    return weights
