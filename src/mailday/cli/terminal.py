"""Text for a terminal. Whatever comes from mail passes through `printable`."""

import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from mailday.core.phrasing import printable

_WIDEST = 100
_NARROWEST = 60
_ID_WIDTH = 8

STYLES: dict[str, dict[str, Any]] = {
    "": {},
    "strong": {"bold": True},
    "quiet": {"dim": True},
    "alarm": {"fg": "red", "bold": True},
    "event": {"fg": "cyan"},
    "bill": {"fg": "yellow"},
    "task": {"fg": "green"},
    "followup": {"fg": "magenta"},
}

Cell = tuple[str, int, str]  # text, width, style


class Screen:
    def __init__(self) -> None:
        self.width = max(_NARROWEST, min(shutil.get_terminal_size((80, 24)).columns, _WIDEST))
        self._colour = False if os.environ.get("NO_COLOR") else True if os.environ.get("FORCE_COLOR") else None

    def _write(self, *parts: tuple[str, str]) -> None:
        styled = (click.style(text, **STYLES[style]) if style else text for text, style in parts)
        click.echo("".join(styled), color=self._colour)

    def blank(self) -> None:
        click.echo()

    def filled(self, text: str, indent: int = 0) -> str:
        margin = " " * indent
        return textwrap.fill(
            printable(text), self.width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
        )

    def paragraph(self, text: str, style: str = "", indent: int = 0) -> None:
        self._write((self.filled(text, indent), style))

    def heading(self, text: str) -> None:
        self.blank()
        self.paragraph(text, "strong")

    def verbatim(self, text: str, indent: int = 0) -> None:
        for line in printable(text, lines=True).splitlines():
            self.paragraph(line, indent=indent)

    def row(self, cells: Sequence[Cell], title: str, detail: str = "", id: str = "") -> None:
        """Short cells, then a title that wraps, its id at the right, and the detail below."""
        indent = sum(width for _, width, _ in cells)
        first, *rest = textwrap.wrap(printable(title), self.width - indent - _ID_WIDTH * bool(id)) or [""]
        lead = [(printable(text)[: width - 1].ljust(width), style) for text, width, style in cells]
        tail = [(id.rjust(self.width - indent - len(first)), "quiet")] if id else []
        self._write(*lead, (first, ""), *tail)
        for line in rest:
            self._write((" " * indent + line, ""))
        if detail:
            self.paragraph(detail, "quiet", indent)


@contextmanager
def progress(label: str, total: Callable[[], int], *, wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda _done: None
        return
    length = max(total(), 1)
    bar: Any
    with click.progressbar(length=length, label=label, file=sys.stderr, update_min_steps=length // 200 + 1) as bar:
        yield bar.update
        bar.update(length)
