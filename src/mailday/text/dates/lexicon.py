"""A language's date words, read from its data file."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

from mailday.text.byte_tables import LOWER_LETTERS_AND_ZEROS
from mailday.text.date_words import listed, read_data
from mailday.text.dates.chart import Item, WordMeaning
from mailday.text.dates.grammar import grammar

# A text with no digit holds a date only if it has a word of one of these kinds.
_ANCHORS = frozenset(
    {"month", "weekday", "weekdays", "named_day", "holiday", "decade", "unit", "short_unit", "ends"}
    | {"part", "day_part", "named_time", "spelled", "ordinal"}
)


UNKNOWN = WordMeaning()


class Lexicon:
    """Words and phrases by their tokens, in lower case."""

    def __init__(self, language: str) -> None:
        self.words: dict[str, WordMeaning] = {}
        self.suffixes: dict[str, WordMeaning] = {}
        self.phrases: dict[tuple[str, str], list[tuple[list[str], Item]]] = {}
        self.move_words: set[str] = set()
        self._anchors: set[bytes] = set()
        own = read_data(language)
        for data in (read_data("shared"), own):
            for phrase, tag, value in _meanings(data):
                self._add(phrase, tag, value)
        for phrase, tag, value in (*_abbreviations(own), *_compounds(own), *_careless_holidays(own)):
            self._add(phrase, tag, value)
        for suffix, tag, value in _meanings(own["suffixes"]):
            self.suffixes[suffix] = _plus(self.suffixes.get(suffix, UNKNOWN), (tag, 1, value))

    def may_hold_date(self, text: str) -> bool:
        folded = _fold(text)
        return b"0" in folded or not self._anchors.isdisjoint(folded.split())

    def _add(self, phrase: str, tag: str, value: object) -> None:
        for spelling in (phrase,) if phrase.isascii() else dict.fromkeys((phrase, _without_accents(phrase))):
            words = _split(spelling)
            if len(words) == 1:
                self.words[spelling] = _plus(self.words.get(spelling, UNKNOWN), (tag, 1, value))
            else:
                self.phrases.setdefault((words[0], words[1]), []).append((words, (tag, len(words), value)))
            if tag in ("move", "change"):
                self.move_words.add(words[0])
            if tag in _ANCHORS:
                self._anchors.add(max(_fold(spelling).split(), key=len))


@cache
def lexicon_for(language: str) -> Lexicon:
    return Lexicon(language)


def _plus(known: WordMeaning, item: Item) -> WordMeaning:
    """A tag that only tells of the words around a date is kept from the parser, which it would slow."""
    parsed = item[0] in grammar().tags or item[0] == "idiom"
    return WordMeaning((*known.items, item) if parsed else known.items, known.tags | {item[0]})


def _meanings(data: dict[str, Any]) -> Iterator[tuple[str, str, object]]:
    for tag, phrases in data["words"].items():
        for phrase in listed(phrases):
            yield phrase, tag, True
    for tag, marks in data.get("marks", {}).items():
        for mark in marks:
            yield mark, tag, True
    for tag in data.get("values", ()):
        for phrase, value in _values(data, tag):
            yield phrase, tag, value


def _values(data: dict[str, Any], tag: str) -> Iterator[tuple[str, int | str]]:
    """A table gives each value's phrases. In an array, a value is its position, from 1."""
    table = data["values"][tag]
    for key, phrases in table.items() if isinstance(table, dict) else enumerate(table, 1):
        value = int(key) if str(key).removeprefix("-").isdigit() else key
        for phrase in listed(phrases):
            yield phrase, value


def _abbreviations(data: dict[str, Any]) -> Iterator[tuple[str, str, object]]:
    """Every name of a month or weekday that is shorter than the first may take a full stop."""
    for tag in ("month", "weekday"):
        for number, names in enumerate(data["values"][tag], 1):
            full, *others = listed(names)
            yield from ((f"{name}.", tag, number) for name in others if len(name) < len(full))


def _careless_holidays(data: dict[str, Any]) -> Iterator[tuple[str, str, object]]:
    """The apostrophe of "St Patrick's Day" is often left out, with or without its letter."""
    for name, rule in _values(data, "holiday"):
        if "'s " in name:
            yield from ((name.replace("'s ", ending), "holiday", rule) for ending in ("s ", " "))


def _compounds(data: dict[str, Any]) -> Iterator[tuple[str, str, object]]:
    """A day and its part as one word, such as "dinsdagmiddag"."""
    if "joined_part" not in data["values"]:
        return
    for ending, part in _values(data, "joined_part"):
        for tag in ("weekday", "named_day"):
            for name, value in _values(data, tag):
                if len(name) > 4:
                    yield name + ending, "day_part", f"{tag} {value} {part}"


def _split(phrase: str) -> list[str]:
    if not phrase.replace(" ", "").isalpha() and not phrase[0].isdigit():
        for mark in ".'-/&":
            phrase = phrase.replace(mark, f" {mark} ")
    return phrase.split()


def _fold(text: str) -> bytes:
    """Letters in lower case, digits as zeros and all else as spaces, in one quick pass."""
    return text.encode("latin-1", "replace").translate(LOWER_LETTERS_AND_ZEROS)


def _without_accents(phrase: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFD", phrase) if not unicodedata.combining(char))
