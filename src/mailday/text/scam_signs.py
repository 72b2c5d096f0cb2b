"""Weak signs of a scam, which only tell together. They and their weights are in data/scam_signs.toml."""

from collections.abc import Iterable
from functools import cache

from mailday.text.cues import phrase_lists, words_and_pauses
from mailday.text.datafiles import read_toml
from mailday.text.phrase_automaton import Automaton


@cache
def _book() -> Automaton[tuple[str, int]]:
    signs = read_toml("scam_signs.toml").items()
    return Automaton(
        [(phrase, (name, sign["weight"])) for name, sign in signs for phrase in sign["phrases"]], phrase_lists()
    )


def weigh(sentences: Iterable[str]) -> int:
    """A sign counts once, however often it shows."""
    found = {
        sign for sentence in sentences for _, _, signs in _book().find(*words_and_pauses(sentence)) for sign in signs
    }
    return sum(weight for _, weight in found)
