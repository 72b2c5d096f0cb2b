"""The router's word lists, from vocabulary.toml and intents.toml."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from mailday.text.phrase_automaton import Automaton
from mailday.text.stems import stem

_PLAIN_WORD = re.compile(r"(?<![{<\w])[a-z]+")


class RoutingCue(NamedTuple):
    name: str  # of an intent or a facet
    points: int = 0


class Match(NamedTuple):
    cue: RoutingCue
    start: int
    end: int


def _stemmed(phrase: str) -> str:
    return _PLAIN_WORD.sub(lambda word: stem(word[0]), phrase)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("mailday.assistant.agents").joinpath(name).read_text(encoding="utf-8"))


class RoutingVocabulary:
    def __init__(self) -> None:
        data = _read("vocabulary.toml")
        lists = {name: _stemmed(choices) for name, choices in data["lists"].items()}
        cues = [
            (_stemmed(phrase), RoutingCue(intent, int(points)))
            for intent, levels in _read("intents.toml").items()
            for points, phrases in levels.items()
            for phrase in phrases
        ]
        facets = [
            (_stemmed(phrase), RoutingCue(name)) for name, phrases in data["facets"].items() for phrase in phrases
        ]
        self.intents, self.facets = Automaton(cues, lists), Automaton(facets, lists)
        self.spellings: dict[str, str] = data["spellings"]
        self.commands: dict[str, list[str]] = {name: verbs.split() for name, verbs in data["commands"].items()}
        sets = {name: frozenset(map(stem, words.split())) for name, words in data["words"].items()}
        self.fillers, self.joiners, self.openers = sets["fillers"], sets["joiners"], sets["openers"]
        self.courtesies, self.personal, self.subjects = sets["courtesies"], sets["personal"], sets["subjects"]
        self.topics, self.objects = sets["topics"], sets["objects"]
        self.searches, self.letters = sets["searches"], sets["letters"]
        self.also_names = frozenset(data["words"]["also_names"].split())
        written: Iterable[str] = (*lists.values(), *(phrase for phrase, _ in cues + facets))
        verbs = (stem(verb) for verbs in self.commands.values() for verb in verbs)
        self.words = frozenset(_PLAIN_WORD.findall(" ".join(written))).union(verbs, *sets.values())


@cache
def vocabulary() -> RoutingVocabulary:
    return RoutingVocabulary()


def matches(phrases: Automaton[RoutingCue], keys: Sequence[str]) -> list[Match]:
    return [Match(cue, start, end) for start, end, cues in phrases.find(keys, set()) for cue in sorted(cues)]
