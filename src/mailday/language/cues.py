"""Phrases that tell what a sentence does: chases, cancels, delivers, sells. The phrases are in data/cues.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

from msgspec import Struct

from mailday.language.facts import Mention

_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?|%")
_CHOICE = re.compile(r"\(([^()]*)\)")
_GAP, _START, _END = "*", "^", "$"
_LONGEST_GAP = 3
_LONGEST_SENTENCE = 600
_NEGATION_REACH = 3

# Words lead to further nodes; the key "" holds the labels of the phrases that end here.
Trie = dict[str, Any]


class Cue(Struct, frozen=True, omit_defaults=True):
    name: str
    sentence: str
    dates: tuple[Mention, ...] = ()


class _Book(Struct):
    trie: Trie
    negations: frozenset[str]
    statements: frozenset[str]
    negatable: frozenset[str]


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def _spellings(phrase: str, lists: dict[str, str]) -> Iterator[list[str]]:
    pieces = _CHOICE.split(phrase.format_map(lists))
    choices = [piece.split("|") if index % 2 else [piece] for index, piece in enumerate(pieces)]
    for chosen in product(*choices):
        yield "".join(chosen).split()


@cache
def _book() -> _Book:
    data = tomllib.loads(files("mailday.language").joinpath("data/cues.toml").read_text(encoding="utf-8"))
    trie: Trie = {}
    for name, cue in data["cue"].items():
        for label, phrases in ((name, cue["phrases"]), (f"not {name}", cue.get("unless", []))):
            for phrase in phrases:
                for spelling in _spellings(phrase, data["lists"]):
                    node = trie
                    for word in spelling:
                        node = node.setdefault(word, {})
                    node.setdefault("", set()).add(label)
    statements, negatable = (
        frozenset(name for name, cue in data["cue"].items() if cue.get(key)) for key in ("statement", "negatable")
    )
    return _Book(trie, frozenset(data["negations"]), statements, negatable)


def _labels(node: Trie, tokens: list[str], position: int) -> set[str]:
    found = set(node.get("", ()))
    if position < len(tokens) and (following := node.get(tokens[position])):
        found |= _labels(following, tokens, position + 1)
    if gap := node.get(_GAP):
        for skipped in range(position, min(position + _LONGEST_GAP + 1, len(tokens))):
            if following := gap.get(tokens[skipped]):
                found |= _labels(following, tokens, skipped + 1)
    return found


def cue_names(sentence: str) -> list[str]:
    """The cues in one sentence, once for each place where one starts."""
    book = _book()
    tokens = [_START, *words(sentence[:_LONGEST_SENTENCE]), _END]
    hits: list[str] = []
    for position, token in enumerate(tokens):
        if (node := book.trie.get(token)) and (labels := _labels(node, tokens, position + 1)):
            if not book.negations.isdisjoint(tokens[max(0, position - _NEGATION_REACH) : position]):
                labels -= book.negatable
            hits += sorted(labels)
    asks = sentence.rstrip().endswith("?")
    return [
        name
        for name in hits
        if not name.startswith("not ") and f"not {name}" not in hits and not (asks and name in book.statements)
    ]


def find_cues(sentences: Iterable[str]) -> list[Cue]:
    return [Cue(name, sentence[:_LONGEST_SENTENCE]) for sentence in sentences for name in cue_names(sentence)]


@cache
def _plain_words() -> frozenset[str]:
    return frozenset(files("mailday.language").joinpath("data/plain-words.txt").read_text(encoding="utf-8").split())


def key_words(text: str) -> frozenset[str]:
    """The words that say what a text is about, without plural or possessive endings."""
    return frozenset(word.removesuffix("'s").removesuffix("s") for word in words(text) if word not in _plain_words())
