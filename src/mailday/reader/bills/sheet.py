"""A text as a sheet of labels and values: a value is beside its label, or below it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from mailday.reader.bills.phrases import SUM, longest
from mailday.reader.bills.vocabulary import vocabulary
from mailday.text.money import Money, find_figures

_CELL = re.compile(r"[^\t ]+(?: [^\t ]+)*")
_SOFT_BREAK = re.compile(r"\n(?=[a-zà-ÿ])(?![^\n:]{1,30}:)(?<=[^\n\t]{40}\n)")
_SENTENCE_END = re.compile(r"(?:[^\W\d_]{5}|[\d¤)])([.!?]) +[A-ZÀ-Þ]")
_WORD = re.compile(r"\w+")
_REACH = 70  # how far behind its label a value can end
_WIDEST_TABLE = 30  # cells
_ASIDE = 12  # how many columns a value can stand to one side of its heading


class Field(Struct, frozen=True):
    """A label, and the spans of the text where its value may be."""

    group: str
    label: slice
    beside: slice
    below: slice  # empty unless the label stands alone in its cell


class _Cell(Struct, frozen=True):
    at: int
    end: int
    column: int
    tabs: int  # before it on its line


class Sheet:
    def __init__(self, text: str, domain: str = "") -> None:
        self.text = _SOFT_BREAK.sub(" ", text.replace("\r", "").replace("\u00a0", " ").replace(SUM, " "))
        self.figures = find_figures(self.text, domain)
        self._starts = [figure.at for figure in self.figures]
        self.masked = mask_sums(self.text, self.figures)
        self._rows = list(_rows(self.masked))
        self.fields = [field for number in range(len(self._rows)) for field in self._fields(number)]

    def labelled(self, *groups: str) -> Iterator[Field]:
        """The fields of each group in turn."""
        return (field for group in groups for field in self.fields if field.group == group)

    def figures_in(self, span: slice) -> list[Money]:
        return self.figures[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.stop)]

    def _fields(self, number: int) -> Iterator[Field]:
        row, labels = self._rows[number], vocabulary().labels
        found = [
            (hit.group, slice(cell.at + hit.at, cell.at + hit.end), cell)
            for cell in row
            for hit in longest(labels.find(self.masked[cell.at : cell.end]))
        ]
        # Labels within brackets only remark on the one before: "Total (incl. VAT): 12.00".
        found = [one for one in found if not self._is_bracketed(one[1], one[2])]
        stops = [label.start for _, label, _ in found[1:]] + [row[-1].end]
        for (group, label, cell), stop in zip(found, stops, strict=False):
            stop = min(stop, label.stop + _REACH + self.masked.count(" ", label.stop, min(stop, label.stop + 300)))
            if sentence_end := _SENTENCE_END.search(self.masked, max(label.start, label.stop - 5), stop + 1):
                stop = max(label.stop, sentence_end.start(1))
            below = self._below(number, cell) if self._is_heading(cell, label) else slice(0, 0)
            yield Field(group, label, slice(label.stop, stop), below)

    def _is_bracketed(self, label: slice, cell: _Cell) -> bool:
        before = self.masked[max(cell.at, label.start - 20) : label.start]
        opened = before.rfind("(")
        return opened > before.rfind(")") and self.masked[label.stop : label.stop + 1] == ")"

    def _is_heading(self, cell: _Cell, label: slice) -> bool:
        if cell.end - label.stop > _REACH or (label.start - cell.at > _REACH and self.masked[cell.end - 1] != ":"):
            return False
        rest = self.masked[label.stop : cell.end]
        return len(_WORD.findall(rest)) <= 2 and not any(char.isdigit() or char in (SUM, ",") for char in rest)

    def _below(self, number: int, heading: _Cell) -> slice:
        if number + 1 == len(self._rows):
            return slice(0, 0)
        row, under = self._rows[number], self._rows[number + 1]
        if len(under) > _WIDEST_TABLE:
            return slice(0, 0)
        if row[-1].tabs and under[-1].tabs:
            cells = [cell for cell in under if cell.tabs == heading.tabs]
        elif len(row) == len(under) == 1:
            cells = under
        else:
            cells = [cell for cell in under if _distance(heading, cell) <= _ASIDE]
        cell = min(cells, key=lambda cell: _distance(heading, cell), default=None)
        return slice(cell.at, min(cell.end, cell.at + _REACH)) if cell else slice(0, 0)


def mask_sums(text: str, sums: list[Money]) -> str:
    """The text, at the same length, with each sum blotted out so that it reads as neither a date nor a number."""
    edges = [0, *(edge for money in sums for edge in (money.at, money.end)), len(text)]
    return "".join(SUM * (end - at) if n % 2 else text[at:end] for n, (at, end) in enumerate(pairwise(edges)))


def _rows(text: str) -> Iterator[list[_Cell]]:
    """The cells of each line that has any. Tabs part them, or two spaces."""
    start = 0
    for line in text.split("\n"):
        cells: list[_Cell] = []
        tabs = end = 0
        for cell in _CELL.finditer(line):
            tabs += line.count("\t", end, cell.start())
            end = cell.end()
            cells.append(_Cell(start + cell.start(), start + end, cell.start(), tabs))
        if any(map(str.isalnum, line)) or SUM in line:
            yield cells
        start += len(line) + 1


def _distance(one: _Cell, other: _Cell) -> int:
    """The columns between two cells; negative by as much as they overlap."""
    return max(one.column, other.column) - min(one.column + one.end - one.at, other.column + other.end - other.at)
