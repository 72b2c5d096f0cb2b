"""Phrases that tell what a sentence does: chases, cancels, delivers, sells. The phrases are in data/cues.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec import Struct

from mailday.language.facts import Mention
from mailday.language.phrase_automaton import Label, State, compile_phrases

_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?|%")
_PAUSE = re.compile(r"[,;:.!?](?!\w)|[–—]| -+ ")
_START, _END = "^", "$"
_LONGEST_SENTENCE = 600
_NEGATION_REACH = 3


class Cue(Struct, frozen=True, omit_defaults=True):
    name: str
    sentence: str
    dates: tuple[Mention, ...] = ()


class _Group(Struct, frozen=True, order=True):
    """Phrases that give one cue under the same conditions."""

    name: str
    number: int
    statement: bool
    negatable: bool


# A phrase's group, and whether the phrase gives the cue or cancels it.
_Label = tuple[_Group, bool]


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files("mailday.language").joinpath("data/cues.toml").read_text(encoding="utf-8"))


def phrase_lists() -> dict[str, str]:
    return dict(_data()["lists"])


@cache
def _book() -> State[_Label]:
    phrases = []
    for name, groups in _data()["cue"].items():
        for number, given in enumerate(groups):
            group = _Group(name, number, given.get("statement", False), given.get("negatable", False))
            phrases += [(phrase, (group, True)) for phrase in given["phrases"]]
            phrases += [(phrase, (group, False)) for phrase in given.get("unless", ())]
    return compile_phrases(phrases, phrase_lists())


def _labels(state: State[Label] | None, tokens: list[str], position: int, pauses: set[int]) -> set[Label]:
    """Of the phrases that go on from `state` at this position."""
    found: set[Label] = set()
    while state:
        found |= state.labels
        if position in pauses and (ended := state.after(_END, is_mark=True)):
            found |= ended.labels
        state = state.after(tokens[position]) if position < len(tokens) else None
        position += 1
    return found


def phrases_in(sentence: str, root: State[Label]) -> Iterator[tuple[set[Label], list[str]]]:
    """For each place where phrases start: their labels, and the words just before them in their clause."""
    tokens: list[str] = []
    pauses = {0}
    for clause in _PAUSE.split(sentence[:_LONGEST_SENTENCE]):
        tokens += words(clause)
        pauses.add(len(tokens))
    opening = 0
    for position, token in enumerate(tokens):
        labels = _labels(state, tokens, position + 1, pauses) if (state := root.after(token)) else set()
        if position in pauses:
            opening = position
            labels |= _labels(root.after(_START, is_mark=True), tokens, position, pauses)
        if labels:
            yield labels, tokens[max(opening, position - _NEGATION_REACH) : position]


def cue_names(sentence: str) -> list[str]:
    """The cues in one sentence, once for each place where one starts."""
    hits: list[_Label] = []
    for labels, before in phrases_in(sentence, _book()):
        negated = any(word in _data()["negations"] for word in before)
        hits += sorted((group, gives) for group, gives in labels if not (gives and negated and group.negatable))
    asks = sentence.rstrip().endswith("?")
    return [
        group.name for group, gives in hits if gives and (group, False) not in hits and not (asks and group.statement)
    ]


def find_cues(sentences: Iterable[str]) -> list[Cue]:
    return [Cue(name, sentence[:_LONGEST_SENTENCE]) for sentence in sentences for name in cue_names(sentence)]


@cache
def _plain_words() -> frozenset[str]:
    return frozenset(files("mailday.language").joinpath("data/plain-words.txt").read_text(encoding="utf-8").split())


def key_words(text: str) -> frozenset[str]:
    """The words that say what a text is about, without plural or possessive endings."""
    return frozenset(word.removesuffix("'s").removesuffix("s") for word in words(text) if word not in _plain_words())
