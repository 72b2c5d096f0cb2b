"""Phrases that tell what a sentence does: chases, cancels, delivers, sells. The phrases are in data/cues.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from msgspec import Struct

from mailday.language.facts import Mention
from mailday.language.phrase_automaton import Label, State, compile_phrases

_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?|%")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?|%")  # the same for ASCII text, and quicker
_PAUSE = re.compile(r"[,;:.!?](?!\w)|[–—]| -+ ")
_LONGEST_SENTENCE = 600
_NEGATION_REACH = 3
REMEMBERED_SENTENCES = 256  # a message's sentences are looked at several times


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
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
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


@lru_cache(maxsize=REMEMBERED_SENTENCES)
def _tokens(sentence: str) -> tuple[list[str], set[int]]:
    """Its words, and the positions at which a clause starts or ends."""
    tokens: list[str] = []
    pauses = {0}
    for clause in _PAUSE.split(sentence):
        tokens += words(clause)
        pauses.add(len(tokens))
    return tokens, pauses


def phrases_in(sentence: str, root: State[Label]) -> Iterator[tuple[set[Label], list[str]]]:
    """For each place where phrases start: their labels, and the words just before them in their clause."""
    tokens, pauses = _tokens(sentence[:_LONGEST_SENTENCE])
    for start, labels in sorted(root.find(tokens, pauses).items()):
        opening = start
        while opening not in pauses and start - opening < _NEGATION_REACH:
            opening -= 1
        yield labels, tokens[opening:start]


@cache
def _negations() -> frozenset[str]:
    return frozenset(_data()["negations"])


@lru_cache(maxsize=REMEMBERED_SENTENCES)
def _groups_in(sentence: str) -> tuple[_Group, ...]:
    given: list[_Group] = []
    cancelled = set()
    for labels, before in phrases_in(sentence, _book()):
        for group, gives in sorted(labels):
            if not gives:
                cancelled.add(group)
            elif not group.negatable or _negations().isdisjoint(before):
                given.append(group)
    return tuple([group for group in given if group not in cancelled])


def cue_names(sentence: str) -> list[str]:
    """The cues in one sentence, once for each place where one starts."""
    asks = sentence.rstrip().endswith("?")
    return [group.name for group in _groups_in(sentence[:_LONGEST_SENTENCE]) if not (asks and group.statement)]


def find_cues(sentences: Iterable[str]) -> list[Cue]:
    return [Cue(name, sentence[:_LONGEST_SENTENCE]) for sentence in sentences for name in cue_names(sentence)]


@cache
def _plain_words() -> frozenset[str]:
    return frozenset(files("mailday.language").joinpath("data/plain-words.txt").read_text(encoding="utf-8").split())


@lru_cache(maxsize=2048)
def key_words(text: str) -> frozenset[str]:
    """The words that say what a text is about, without plural or possessive endings."""
    return frozenset(word.removesuffix("'s").removesuffix("s") for word in words(text) if word not in _plain_words())
