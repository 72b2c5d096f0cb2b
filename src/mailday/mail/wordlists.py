"""The word lists in `words/`: `[sections]` of entries, parted by line breaks or `|`."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path


def fold(text: str) -> str:
    """The form in which entries are kept and looked up: lower case, with the Turkish dotted capital as a plain i."""
    return text.replace("İ", "i").lower()


@cache
def _sections(file: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    entries: list[str] = []
    for line in (Path(__file__).parent / "words" / f"{file}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            entries = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            entries += [fold(entry.strip()) for entry in line.split("|")]
    return sections


def words(file: str, section: str) -> tuple[str, ...]:
    return tuple(_sections(file)[section])


def any_of(entries: Iterable[str]) -> str:
    """A pattern for the longest of the entries. Common beginnings are shared, which makes a search much faster."""
    distinct = sorted(set(entries))
    if len(distinct) == 1:
        return re.escape(distinct[0])
    endings: dict[str, list[str]] = {}
    for entry in distinct:
        endings.setdefault(entry[:1], []).append(entry[1:])
    optional = endings.pop("", None) is not None
    branches = "|".join(re.escape(first) + any_of(rest) for first, rest in endings.items())
    if optional and endings:
        return f"(?:{branches})?"
    return f"(?:{branches})" if len(endings) > 1 else branches


class Phrases:
    """Finds any entry of the sections in folded text. Most lists are seldom needed, so each is compiled on use."""

    def __init__(self, file: str, *sections: str) -> None:
        self._entries = [entry for section in sections for entry in words(file, section)]

    @cached_property
    def search(self) -> Callable[..., re.Match[str] | None]:
        return re.compile(any_of(self._entries)).search
