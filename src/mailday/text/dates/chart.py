"""A small chart parser: productions over tags, each with a function that builds its value.

A pattern lists tags. `a|b` is either, `a?` is optional, and the value of a Capitalised tag is passed to the function
(None if it is absent). A function refuses a match by returning None. Of two readings of the same tokens under the
same tag, the first found stands.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeVar

Item = tuple[str, int, Any]  # tag, number of tokens, value
Build = TypeVar("Build", bound=Callable[..., object])

LONGEST = 32  # tokens in one phrase; the bound keeps parsing linear


class WordMeaning(NamedTuple):
    """What a word or phrase can mean."""

    items: tuple[Item, ...] = ()
    tags: frozenset[str] = frozenset()


class Production(NamedTuple):
    head: str
    pattern: str
    build: Callable[..., object]


class Productions(list[Production]):
    """The productions of one module. An instance is the decorator that adds to it."""

    def __call__(self, head: str, *patterns: str) -> Callable[[Build], Build]:
        def register(build: Build) -> Build:
            self.extend(Production(head, pattern, build) for pattern in patterns)
            return build

        return register

    def same(self, head: str, *patterns: str) -> None:
        """Productions that pass on their one captured value."""
        self(head, *patterns)(lambda value: value)


class _Node:
    """A prefix shared by patterns: how it can go on, and which productions end here."""

    __slots__ = ("ends", "steps")

    def __init__(self) -> None:
        self.steps: dict[str, _Node] = {}
        self.ends: list[tuple[str, Callable[..., object], list[int]]] = []


class Grammar:
    def __init__(self, productions: Iterable[Production]) -> None:
        self.tags: set[str] = set()  # all that the patterns name
        self._root = _Node()
        for production in productions:
            self._add(production)

    def parse(self, words: Sequence[Sequence[Item]]) -> list[Sequence[Item]]:
        """For each token, all that starts there: its own meanings, and each phrase that a production builds."""
        chart = [*words, ()]
        first = self._root.steps

        def advance(node: _Node, end: int, values: tuple[object, ...]) -> None:
            for head, build, places in node.ends:
                if (head, end) not in built and (made := build(*[values[place] for place in places])) is not None:
                    built.add((head, end))
                    cell.append((head, end - start, made))
            if steps := node.steps:
                for tag, size, value in chart[end]:
                    if tag in steps and end + size - start <= LONGEST:
                        advance(steps[tag], end + size, (*values, value))

        # From right to left, so that whatever can follow an item is known before the item is.
        for start in range(len(words) - 1, -1, -1):
            if words[start]:
                cell = chart[start] = list(words[start])
                built: set[tuple[str, int]] = set()
                for tag, size, value in cell:  # grows as phrases are built
                    if tag in first:
                        advance(first[tag], start + size, (None, value))
        return chart

    def _add(self, production: Production) -> None:
        elements = production.pattern.split()
        choices = [element.lower().replace("?", "|").split("|") for element in elements]
        captured = [element[0].isupper() for element in elements]
        self.tags.update(*choices)
        for tags in product(*choices):
            node, depth, places = self._root, 0, []
            for tag, capture in zip(tags, captured, strict=True):
                if tag:
                    node = node.steps.get(tag) or node.steps.setdefault(tag, _Node())
                    depth += 1
                if capture:
                    places.append(depth if tag else 0)
            node.ends.append((production.head, production.build, places))
