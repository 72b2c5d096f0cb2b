"""Texts as sets of stems, and how much two of them share. A common word counts for little."""

import math
from functools import lru_cache

from mailday.agenda.kinds.tasks.bearing.learned import learned
from mailday.text.cues import key_words
from mailday.text.stems import stem

Stems = frozenset[str]

_REACH = 1000  # characters
_STEM = 6


@lru_cache(maxsize=1024)
def stems_of(text: str) -> Stems:
    """Of its opening."""
    return frozenset(stem(word)[:_STEM] for word in key_words(text[:_REACH]) if len(word) > 2 or not word.isalpha())


def weight(stems: Stems) -> float:
    weights = learned().word_weights
    return math.fsum([weights.get(one, 1) for one in stems])  # a plain sum would depend on the set's order


def share(part: Stems, whole: Stems) -> float:
    """How much of `part` is in `whole`."""
    return shared / weight(part) if (shared := weight(part & whole)) else 0


def cosine(one: Stems, other: Stems) -> float:
    return shared / math.sqrt(weight(one) * weight(other)) if (shared := weight(one & other)) else 0
