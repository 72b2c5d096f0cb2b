"""Phrases that tell what a sentence does: chases, cancels, delivers, sells. The phrases are in data/cues.toml."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from msgspec import Struct

from mailday.text.byte_tables import LOWER_WORDS
from mailday.text.datafiles import read_text, read_toml
from mailday.text.facts import Mention
from mailday.text.phrase_automaton import Automaton

_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?|%")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?|%")  # the same for ASCII text, and quicker
# A stop that no word follows, or a dash. It opens with one class of characters, for which a search is quickest.
_PAUSE = re.compile(r"[-,;:.!?–—](?:(?<=[,;:.!?])(?!\w)|(?<=[–—])|(?<= -)-* )")
_LONGEST_SENTENCE = 600
_NEGATION_REACH = 3
REMEMBERED_SENTENCES = 2048  # a batch's sentences are looked at several times


class Cue(Struct, frozen=True, omit_defaults=True):
    name: str
    sentence: str
    dates: tuple[Mention, ...] = ()


class _Group(Struct, frozen=True, order=True, cache_hash=True):
    """Phrases that give one cue under the same conditions."""

    name: str
    number: int
    statement: bool
    negatable: bool
    has_exceptions: bool


# A phrase's group, and whether the phrase gives the cue or cancels it.
_Label = tuple[_Group, bool]


def words(text: str) -> list[str]:
    if not text.isascii():
        return _WORD.findall(text.lower().replace("’", "'"))
    if "'" in text or "%" in text:
        return _ASCII_WORD.findall(text.lower())
    return text.encode().translate(LOWER_WORDS).decode().split()


def phrase_lists() -> dict[str, str]:
    return dict(read_toml("cues.toml")["lists"])


@cache
def _book() -> Automaton[_Label]:
    phrases = []
    for name, groups in read_toml("cues.toml")["cue"].items():
        for number, given in enumerate(groups):
            group = _Group(
                name, number, given.get("statement", False), given.get("negatable", False), "unless" in given
            )
            phrases += [(phrase, (group, True)) for phrase in given["phrases"]]
            phrases += [(phrase, (group, False)) for phrase in given.get("unless", ())]
    return Automaton(phrases, phrase_lists())


@lru_cache(maxsize=REMEMBERED_SENTENCES)
def words_and_pauses(sentence: str) -> tuple[list[str], set[int]]:
    """Its words, and the positions at which a clause starts or ends."""
    tokens: list[str] = []
    pauses = {0}
    for clause in _PAUSE.split(sentence[:_LONGEST_SENTENCE]):
        if clause:
            tokens += words(clause)
            pauses.add(len(tokens))
    return tokens, pauses


def _is_negated(start: int, tokens: list[str], pauses: set[int]) -> bool:
    opening = start
    while opening not in pauses and start - opening < _NEGATION_REACH:
        opening -= 1
    return any(word in read_toml("cues.toml")["negations"] for word in tokens[opening:start])


@lru_cache(maxsize=REMEMBERED_SENTENCES)
def cue_names(sentence: str) -> tuple[str, ...]:
    """The cues in one sentence, once for each place where one starts."""
    tokens, pauses = words_and_pauses(sentence)
    if not (matches := _book().find(tokens, pauses)):
        return ()
    found = sorted({(start, label) for start, _, labels in matches for label in labels})
    asks = sentence.rstrip().endswith("?")
    return tuple(
        [
            group.name
            for start, (group, gives) in found
            if gives
            and not (asks and group.statement)
            and not (group.negatable and _is_negated(start, tokens, pauses))
            and not (group.has_exceptions and any(label == (group, False) for _, label in found))
        ]
    )


def find_cues(sentences: Iterable[str]) -> list[Cue]:
    return [Cue(name, sentence[:_LONGEST_SENTENCE]) for sentence in sentences for name in cue_names(sentence)]


@cache
def _plain_words() -> frozenset[str]:
    return frozenset(read_text("plain-words.txt").split())


@lru_cache(maxsize=2048)
def key_words(text: str) -> frozenset[str]:
    """The words that say what a text is about, without plural or possessive endings."""
    return frozenset(word.removesuffix("'s").removesuffix("s") for word in words(text) if word not in _plain_words())
