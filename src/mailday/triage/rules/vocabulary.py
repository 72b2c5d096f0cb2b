"""The phrases of `vocabulary.toml`, and how they match a run of words."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

# Each place in a phrase has its choice of words, and says whether it may be left out.
_Phrase = tuple[tuple[list[str], bool], ...]


@cache
def tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))


@cache
def base_forms() -> dict[str, str]:
    return {form: base for base, forms in tables()["forms"].items() for form in forms.split()}


def longest(table: str, only: str | None, words: Sequence[str], at: int) -> tuple[str | None, int]:
    """The key of the table's longest phrase at that position, and where it ends. `only` tries a single key."""
    best, best_end = None, at
    for key, phrase in _index(table, only).get(words[at], ()) if at < len(words) else ():
        end = _end(phrase, words, at)
        if end > best_end:
            best, best_end = key, end
    return best, best_end


@cache
def _index(table: str, only: str | None) -> dict[str, list[tuple[str, _Phrase]]]:
    by_first_word: dict[str, list[tuple[str, _Phrase]]] = {}
    for key in [only] if only else tables()[table]:
        for text in tables()[table][key].split(","):
            phrase = tuple((place.strip("[]").split("/"), place[0] == "[") for place in text.split())
            for word in _first_words(phrase):
                by_first_word.setdefault(word, []).append((key, phrase))
    return by_first_word


def _first_words(phrase: _Phrase) -> Iterator[str]:
    for choices, optional in phrase:
        yield from choices
        if not optional:
            return


def _end(phrase: _Phrase, words: Sequence[str], at: int) -> int:
    for choices, optional in phrase:
        if at < len(words) and words[at] in choices:
            at += 1
        elif not optional:
            return 0
    return at
