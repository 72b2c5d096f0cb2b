"""Matches many phrases at once, one step for each word. Choices are never multiplied out, so loading is quick."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from sys import intern
from typing import Generic, TypeVar

Label = TypeVar("Label")
Target = TypeVar("Target")

_SLOT = re.compile(r"\(([^()]*)\)|(\S+)")
_GAP, _ANY_WORD = "*", "?"
_START, _END = "^", "$"  # of a clause
_GAP_CHOICES = "|?|? ?|? ? ?"


class _Place(Generic[Label]):
    """A point inside one phrase."""

    __slots__ = ("label", "skips", "steps")

    def __init__(self, label: Label | None = None) -> None:
        self.label = label
        self.steps: dict[str, _Places[Label]] = {}
        self.skips: list[_Place[Label]] = []  # reached without a word


_Places = tuple[_Place[Label], ...]


class _State(Generic[Label]):
    """All the points that the words so far can have reached."""

    __slots__ = ("after_any_word", "labels", "labels_at_end", "moves", "steps")

    def __init__(self, places: _Places[Label]) -> None:
        self.steps: dict[str, _Places[Label]] = {}
        reached = list(places)
        for place in reached:  # the loop reaches what it appends
            reached += place.skips
            add_steps(self.steps, place.steps)
        self.labels = frozenset([place.label for place in reached if place.label is not None])
        self.labels_at_end: frozenset[Label] = frozenset()  # if a clause ends here
        self.after_any_word: _State[Label] | None = None
        self.moves: dict[str, _State[Label]] = {}  # the steps that a text has taken


class Automaton(Generic[Label]):
    """In a phrase, `(a|b c)` is a choice, `{name}` the choices of a list, and `*` up to three words.

    States are made when a text first needs them.
    """

    def __init__(self, phrases: Iterable[tuple[str, Label]], lists: Mapping[str, str]) -> None:
        self._states: dict[_Places[Label], _State[Label]] = {}
        self._root = root = self._state(tuple(_first_place(phrase, label, lists) for phrase, label in phrases))
        if root.after_any_word:
            raise ValueError("A phrase must not start with a gap")
        self._clause_start = self._state(root.steps.get(_START, ()))

    def find(self, words: Sequence[str], pauses: Collection[int]) -> list[tuple[int, int, frozenset[Label]]]:
        """Where each phrase in the words starts and ends, and its labels. Clauses start and end at `pauses`.

        Reading spends more time here than anywhere else, so a step that is known, or leads nowhere, makes no call.
        """
        found = []
        root, count = self._root, len(words)
        first_words, first_moves = root.steps, root.moves
        starts: list[tuple[_State[Label] | None, int, int]] = [
            (first_moves.get(word) or self._move(root, word), at - 1, at)
            for at, word in enumerate(words, 1)
            if word in first_words
        ]
        starts += [(self._clause_start, start, start) for start in pauses if start < count]
        for state, start, at in starts:
            while state is not None:
                if state.labels:
                    found.append((start, at, state.labels))
                if state.labels_at_end and at in pauses:
                    found.append((start, at, state.labels_at_end))
                if at == count:
                    break
                if (word := words[at]) in state.steps:
                    state = state.moves.get(word) or self._move(state, word)
                else:
                    state = state.after_any_word
                at += 1
        return found

    def _move(self, state: _State[Label], word: str) -> _State[Label]:
        following = state.moves[word] = self._state(state.steps[word] + state.steps.get(_ANY_WORD, ()))
        return following

    def _state(self, places: _Places[Label]) -> _State[Label]:
        if (state := self._states.get(places)) is None:
            state = self._states[places] = _State(places)
            if _ANY_WORD in state.steps:
                state.after_any_word = self._state(state.steps[_ANY_WORD])
            if _END in state.steps:
                state.labels_at_end = _State(state.steps[_END]).labels
        return state


def add_steps(steps: dict[str, tuple[Target, ...]], more: dict[str, tuple[Target, ...]]) -> None:
    """A word that is in both leads to the targets of both."""
    shared = steps.keys() & more.keys()
    if shared:
        more = more | {word: steps[word] + more[word] for word in shared}
    steps.update(more)


def _first_place(phrase: str, label: Label, lists: Mapping[str, str]) -> _Place[Label]:
    place = _Place(label)
    for choice, word in reversed(_SLOT.findall(phrase)):
        rest, place = place, _Place()
        _link_any(place, choice or word, rest, lists)
    return place


@cache
def _spellings(choices: str) -> tuple[list[str], list[list[str]]]:
    """The choices that are one plain word, and the rest. Sharing one copy of a word keeps the tables small."""
    single, others = [], []
    for choice in choices.split("|"):
        words = list(map(intern, choice.split()))
        if len(words) == 1 and words[0][0] not in "*{":
            single.append(words[0])
        else:
            others.append(words)
    return single, others


def _link_any(first: _Place[Label], choices: str, last: _Place[Label], lists: Mapping[str, str]) -> None:
    single, others = _spellings(choices)
    add_steps(first.steps, dict.fromkeys(single, (last,)))
    for words in others:
        place = first
        if not words:
            first.skips.append(last)
        for position, word in enumerate(words, 1):
            target = last if position == len(words) else _Place()
            if word == _GAP:
                _link_any(place, _GAP_CHOICES, target, lists)
            elif word[0] == "{":
                _link_any(place, lists[word.strip("{}")], target, lists)
            else:
                place.steps[word] = (*place.steps.get(word, ()), target)
            place = target
