"""The bullets of a Markdown file, each with what its headings say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mailday.triage.rules.tokens import mentions, tokenize
from mailday.triage.rules.vocabulary import tables

_BULLET = re.compile(r"( *+)(?:[-*+•◦▪‣–]|\(?\d{1,4}[.)])\s++(?:\[[ xX]\]\s++)?(.+)")
_HEADING = re.compile(r" {0,3}(#{1,6})\s*+(.*)")
_BOLD_HEADING = re.compile(r"(?:\*\*|__)([^*_]++)(?:\*\*|__):?$|(\w[\w ]{0,40}):$")
_RULER = re.compile(r" *+([-*_=])(?: *+\1){2,}+$")
_FENCE = re.compile(r"\s*+(`{3,}+(?![^`]*+`)|~{3,})")
_FRONT_MATTER = re.compile(r"\A\s*+---[ \t]*+\n(?=[\w-]++:).*?\n(?:---|\.\.\.)[ \t]*+$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_LOWEST_LEVEL = 7


@dataclass
class Item:
    line: int
    text: str
    field: str | None  # the field that its heading names
    edge_case: bool
    children: list["Item"]
    undashed: tuple[tuple[int, str], ...] = ()  # its further lines that are not indented


def read_items(text: str) -> list[Item]:
    """The top-level bullets, with wrapped lines joined and deeper bullets as their children."""
    items: list[Item] = []
    headings: dict[int, tuple[str | None, bool]] = {}
    current: Item | None = None
    indent, previous = 0, ""
    for number, line in _prose_lines(text):
        heading = _heading(line, previous, in_list=current is not None)
        if heading:
            level, title = heading
            headings = {above: said for above, said in headings.items() if above < level} | {level: _meaning(title)}
        if heading or _RULER.match(line):
            current = None
        elif bullet := _BULLET.match(line):
            named = next((name for name, _ in reversed(headings.values()) if name), None)
            item = Item(number, bullet[2], named, any(edge for _, edge in headings.values()), [])
            if current and len(bullet[1]) >= indent + 2:
                items[-1].children.append(item)
            else:
                items.append(item)
                indent = len(bullet[1])
            current = item
        elif current and line and (previous or line.startswith(" " * (indent + 2))):
            current.text += " " + line.strip()
            current.undashed += ((number, line),) * (not line.startswith(" "))
        elif line:
            current = None
        previous = line
    return items


def undashed_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines at the margin that are no bullet and no heading, without any dash that lacks its space."""
    for number, line in _prose_lines(text):
        if line and not (line[0] == " " or _BULLET.match(line) or _RULER.match(line) or _heading(line, "", False)):
            yield number, line.lstrip("-*•")


def _prose_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, with front matter, comments and fenced code left blank."""
    for hidden in (_FRONT_MATTER, _COMMENT):
        text = hidden.sub(lambda match: "\n" * match[0].count("\n"), text)
    fence = ""
    for number, line in enumerate(text.replace("\xa0", " ").split("\n"), 1):
        mark = _FENCE.match(line)
        if mark and mark[1].startswith(fence):
            fence = "" if fence else mark[1]
        yield number, "" if fence or mark else line.expandtabs(4).rstrip()


def _heading(line: str, previous: str, in_list: bool) -> tuple[int, str] | None:
    if match := _HEADING.match(line):
        return len(match[1]), match[2]
    if previous and not in_list and (match := _RULER.match(line)):
        return 1 if match[1] == "=" else 2, previous
    if not (in_list and previous) and (match := _BOLD_HEADING.match(line)):
        return _LOWEST_LEVEL, match[1] or match[2]
    return None


def _meaning(title: str) -> tuple[str | None, bool]:
    tokens = tokenize(title[:200])
    named = [name for name in tables()["heading"] if mentions(tokens, "heading", name)]
    return named[0] if len(named) == 1 else None, mentions(tokens, "words", "edge_case")
