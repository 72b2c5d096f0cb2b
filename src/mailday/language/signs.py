"""Weak signs that only tell together. The scales, their signs and the weights are in data/signs.toml."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

from mailday.language.cues import REMEMBERED_SENTENCES, phrase_lists, phrases_in
from mailday.language.phrase_automaton import State, compile_phrases

_Sign = tuple[str, str, int]  # its scale, name and weight


@cache
def _book() -> State[_Sign]:
    scales = tomllib.loads(files("mailday.language").joinpath("data/signs.toml").read_text(encoding="utf-8"))
    phrases = [
        (phrase, (scale, name, sign["weight"]))
        for scale, signs in scales.items()
        for name, sign in signs.items()
        for phrase in sign["phrases"]
    ]
    return compile_phrases(phrases, phrase_lists())


@lru_cache(maxsize=REMEMBERED_SENTENCES)
def _signs_in(sentence: str) -> frozenset[_Sign]:
    return frozenset([sign for signs, _ in phrases_in(sentence, _book()) for sign in signs])


def weigh(sentences: Iterable[str]) -> Counter[str]:
    """The weight on each scale. A sign counts once, however often it shows."""
    weights: Counter[str] = Counter()
    for scale, _, weight in {sign for sentence in sentences for sign in _signs_in(sentence)}:
        weights[scale] += weight
    return weights
