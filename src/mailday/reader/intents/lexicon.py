"""The word classes and phrases of data/intents, and a one-pass matcher for the phrases."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mailday.text import datafiles
from mailday.text.phrase_automaton import add_steps

DATA = datafiles.DATA / "intents"
END = "$"


def read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]


def read_sections(path: Path) -> Iterator[tuple[str, str]]:
    """Each line of a file, with the [heading] that it stands under."""
    heading = ""
    for line in read_lines(path):
        if line[0] == "[" and line[-1] == "]":
            heading = line[1:-1]
        else:
            yield heading, line


def _expand(words: Iterable[str], classes: dict[str, frozenset[str]]) -> frozenset[str]:
    return frozenset().union(*(classes[word[1:]] if word[0] == "@" else (word,) for word in words))


def _read_classes() -> dict[str, frozenset[str]]:
    classes: dict[str, frozenset[str]] = {}
    for name, line in read_sections(DATA / "words.txt"):
        classes[name] = _expand(line.split(), classes).union(classes.get(name, ()))
    return classes


WORDS = _read_classes()
SPELLINGS = dict(line.split() for line in read_lines(DATA / "spellings.txt"))
FUNCTION_WORDS = frozenset().union(
    *(WORDS[name] for name in ("determiners", "pronouns", "prepositions", "particles", "auxiliaries", "adverbs")),
    *(WORDS[name] for name in ("question_words", "conjunctions", "subordinators", "fillers")),
)


class Hit(NamedTuple):
    """A phrase found at words[start:end]."""

    label: str
    start: int
    end: int


@cache
def _choices(slot: str) -> frozenset[str]:
    return _expand(slot.strip("()").split("/"), WORDS)


_Rest = tuple[str, ...]  # a phrase's label, then the slots that are left to match


class _State:
    """What is left of each phrase that matches so far. Its moves are worked out on first use, so loading is quick."""

    __slots__ = ("labels", "moves", "rests")

    def __init__(self, rests: Iterable[_Rest]) -> None:
        self.rests = list(rests)
        for rest in self.rests:  # the loop reaches what it appends, so a run of optional words is skipped too
            if len(rest) > 1 and rest[1][0] == "(":
                self.rests.append((rest[0], *rest[2:]))
        self.labels = tuple({rest[0]: None for rest in self.rests if len(rest) == 1})
        self.moves: dict[str, _State] | None = None

    def expand(self) -> "dict[str, _State]":
        following: dict[str, tuple[_Rest, ...]] = {}
        for label, *slots in self.rests:
            if slots:
                add_steps(following, dict.fromkeys(_choices(slots[0]), ((label, *slots[1:]),)))
        self.moves = dict(zip(following, map(_shared_state, following.values()), strict=True))
        return self.moves


_shared_state = cache(_State)  # the words of one class lead to the same state
_FIRST_WORDS = _State(
    (label, *phrase.split())
    for path in sorted((DATA / "phrases").glob("*.txt"))
    for label, line in read_sections(path)
    for phrase in line.split("|")
).expand()


def find_phrases(words: list[str]) -> list[Hit]:
    """Every phrase in the words, by start and then by length."""
    hits = []
    count = len(words)
    for start, state in enumerate(map(_FIRST_WORDS.get, words)):
        end = start + 1
        while state is not None:
            for label in state.labels:
                hits.append(Hit(label, start, end))
            if end == count:
                break
            state = (state.expand() if state.moves is None else state.moves).get(words[end])
            end += 1
    return hits
