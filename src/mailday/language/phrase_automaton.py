"""Matches many phrases at once, one step for each word. Choices are never multiplied out, so loading is quick."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from sys import intern
from typing import Generic, TypeVar

Label = TypeVar("Label")

_SLOT = re.compile(r"\(([^()]*)\)|(\S+)")
_GAP, _ANY_WORD = "*", "?"
_START, _END = "^", "$"  # of a clause
_GAP_CHOICES = "|?|? ?|? ? ?"


class _Place(Generic[Label]):
    """A point inside one phrase."""

    __slots__ = ("label", "skips", "steps")

    def __init__(self, label: Label | None = None) -> None:
        self.label = label
        self.steps: dict[str, list[_Place[Label]]] = {}
        self.skips: list[_Place[Label]] = []  # reached without a word


class State(Generic[Label]):
    """All the points that the words so far can have reached. States are made when a text first needs them."""

    __slots__ = ("_following", "_known", "_steps", "labels")

    def __init__(self, places: Iterable[_Place[Label]], known: dict[frozenset[_Place[Label]], "State[Label]"]) -> None:
        self._known = known
        self._steps: dict[str, list[_Place[Label]]] = {}
        self._following: dict[str, State[Label]] = {}
        labels, waiting = set(), list(places)
        while waiting:
            place = waiting.pop()
            waiting += place.skips
            labels.add(place.label)
            for word, targets in place.steps.items():
                self._steps.setdefault(word, []).extend(targets)
        self.labels = frozenset(label for label in labels if label is not None)

    def after(self, word: str, *, is_mark: bool = False) -> "State[Label] | None":
        """A mark, such as the end of a clause, does not fill a gap."""
        if word not in self._steps:
            if is_mark or _ANY_WORD not in self._steps:
                return None
            word = _ANY_WORD
        if (state := self._following.get(word)) is None:
            places = frozenset([*self._steps[word], *(() if is_mark else self._steps.get(_ANY_WORD, ()))])
            state = self._known.get(places) or self._known.setdefault(places, State(places, self._known))
            self._following[word] = state
        return state

    def find(self, words: Sequence[str], pauses: Set[int]) -> dict[int, set[Label]]:
        """The labels of the phrases in the words, by where they start. Clauses start and end at `pauses`.

        Reading spends more time here than anywhere else, so a step that is known, or leads nowhere, makes no call.
        """
        found: dict[int, set[Label]] = {}
        count, steps, following = len(words), self._steps, self._following
        starts = [
            (following.get(word) or self.after(word), start, start + 1)
            for start, word in enumerate(words)
            if word in steps or _ANY_WORD in steps
        ]
        if opening := self.after(_START, is_mark=True):
            starts += [(opening, start, start) for start in pauses if start < count]
        for state, start, at in starts:
            while state:
                if state.labels:
                    found.setdefault(start, set()).update(state.labels)
                if at in pauses and _END in state._steps and (ended := state.after(_END, is_mark=True)):
                    found.setdefault(start, set()).update(ended.labels)
                if at == count:
                    break
                word = words[at]
                if word not in state._steps and (word := _ANY_WORD) not in state._steps:
                    break
                state = state._following.get(word) or state.after(word)
                at += 1
        return found


def compile_phrases(phrases: Iterable[tuple[str, Label]], lists: Mapping[str, str]) -> State[Label]:
    """In a phrase, `(a|b c)` is a choice, `{name}` the choices of a list, and `*` up to three words."""
    return State([_first_place(phrase, label, lists) for phrase, label in phrases], {})


def _first_place(phrase: str, label: Label, lists: Mapping[str, str]) -> _Place[Label]:
    place = _Place(label)
    for choice, word in reversed(_SLOT.findall(phrase)):
        rest, place = place, _Place()
        _link_any(place, choice or word, rest, lists)
    return place


@cache
def _spellings(choices: str) -> list[list[str]]:
    """All phrases share one copy of a word, which keeps the tables small."""
    return [list(map(intern, choice.split())) for choice in choices.split("|")]


def _link_any(first: _Place[Label], choices: str, last: _Place[Label], lists: Mapping[str, str]) -> None:
    for words in _spellings(choices):
        place = first
        if not words:
            first.skips.append(last)
        for position, word in enumerate(words, 1):
            target = last if position == len(words) else _Place()
            if word == _GAP:
                _link_any(place, _GAP_CHOICES, target, lists)
            elif word.startswith("{"):
                _link_any(place, lists[word.strip("{}")], target, lists)
            else:
                place.steps.setdefault(word, []).append(target)
            place = target
