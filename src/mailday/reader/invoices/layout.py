"""Turns placed characters into lines of fixed-width text. A PDF may draw a label long before its value."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

# Narrower than print, so that a cell never pushes the next one out of its column.
_POINTS_PER_COLUMN = 3.5
_WIDEST_LINE = 400
# Gaps, as shares of the height of the type.
_CELL_GAP = 0.9
_LINE_SLACK = 0.4


class Glyph(NamedTuple):
    char: str  # a space ends a word, and has no place
    left: float
    right: float
    bottom: float
    top: float


@dataclass
class _Word:
    text: str
    left: float
    right: float
    middle: float
    height: float


def lay_out(glyphs: Iterable[Glyph]) -> str:
    """Words are parted by one space and cells by two or more, so that columns stay under one another."""
    lines: list[list[_Word]] = []
    for word in sorted(_words(glyphs), key=lambda word: -word.middle):
        if lines and _level(lines[-1][0], word.middle, word.height):
            lines[-1].append(word)
        else:
            lines.append([word])
    return "\n".join(_write(sorted(line, key=lambda word: word.left)) for line in lines)


def _words(glyphs: Iterable[Glyph]) -> Iterator[_Word]:
    word: _Word | None = None
    for glyph in glyphs:
        middle, height = (glyph.top + glyph.bottom) / 2, glyph.top - glyph.bottom
        if word and glyph.char != " " and _level(word, middle, height) and _touches(word, glyph):
            word.text += glyph.char
            word.right = glyph.right
            continue
        if word:
            yield word
        word = None if glyph.char == " " else _Word(glyph.char, glyph.left, glyph.right, middle, height)
    if word:
        yield word


def _level(word: _Word, middle: float, height: float) -> bool:
    return abs(word.middle - middle) <= _LINE_SLACK * max(min(word.height, height), max(word.height, height) / 2)


def _touches(word: _Word, glyph: Glyph) -> bool:
    return word.left <= glyph.left <= word.right + _CELL_GAP * word.height


def _write(words: list[_Word]) -> str:
    parts: list[str] = []
    length = 0
    for before, word in zip([None, *words], words, strict=False):
        gap = (word.left - before.right) / max(word.height, 1) if before else _CELL_GAP
        if before and word.text == before.text and word.left - before.left < 1:
            continue  # drawn twice, to look bold
        spaces = 1
        if gap >= _CELL_GAP:
            column = int(max(0, min(_WIDEST_LINE, word.left / _POINTS_PER_COLUMN)))
            spaces = max(2, column - length)
        parts.append(" " * spaces + word.text)
        length += len(parts[-1])
    return "".join(parts)
