"""iCalendar text as components and properties, with no value read yet.

`icalendar.Calendar.from_ical` gives up a whole file for one bad line, and keeps the first definition of a
zone for the life of the process. Splitting here lets each event fail alone and each file keep its own zones.
"""

import re
from binascii import a2b_qp
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from icalendar.parser import Contentline, unescape_backslash

from mailday.core import charsets
from mailday.core.textfiles import decode

_FOLD = re.compile(r"(?<!\n)\n++[ \t]")
_BYTE_FOLD = re.compile(rb"\r?\n[ \t]")
_SOFT_BREAK = re.compile(r"^(?=[^:\n]*?QUOTED-PRINTABLE)(?:.*+(?<==)\n)++", re.IGNORECASE | re.MULTILINE)
_LINE = re.compile(r'([\w-]++)[ \t]*+(;(?:[^:"]++|"[^"]*+")*+)?:(.*)')
_MAX_PARAMETERS = 4096
_OUTER = ("VEVENT", "VTIMEZONE", "VTODO", "VJOURNAL", "VFREEBUSY", "VAVAILABILITY")


class Property(NamedTuple):
    name: str
    raw_parameters: str
    value: str

    def __str__(self) -> str:
        return f"{self.name}{self.raw_parameters}:{self.value}"

    @property
    def text(self) -> str:
        value = self.value
        if "QUOTED-PRINTABLE" in self.raw_parameters.upper():  # as vCalendar 1.0 wrote text
            value = charsets.decode(a2b_qp(value.encode()), self.parameters().get("CHARSET", ""))
        return str(unescape_backslash(value)).strip()

    def parameters(self) -> Mapping[str, str]:
        if not 0 < len(self.raw_parameters) <= _MAX_PARAMETERS:
            return {}
        try:
            found = Contentline(f"{self.name}{self.raw_parameters}:").parts()[1]  # type: ignore[no-untyped-call]
        except ValueError:
            return {}
        # An unquoted comma, as in `CN=Doe, Jane`, makes a list.
        return {key: ", ".join(value) if isinstance(value, list) else str(value) for key, value in found.items()}


@dataclass
class Component:
    name: str
    properties: dict[str, list[Property]] = field(default_factory=dict)
    children: list["Component"] = field(default_factory=list)
    cut_off: bool = False

    def add(self, found: Property) -> None:
        self.properties.setdefault(found.name, []).append(found)

    def all(self, name: str) -> list[Property]:
        return self.properties.get(name, [])

    def first(self, name: str) -> Property | None:
        return next(iter(self.all(name)), None)

    def text(self, name: str) -> str:
        found = self.first(name)
        return found.text if found else ""

    def named(self, name: str) -> list["Component"]:
        return [child for child in self.children if child.name == name]

    def lines(self) -> Iterator[str]:
        yield f"BEGIN:{self.name}"
        for group in self.properties.values():
            yield from map(str, group)
        for child in self.children:
            yield from child.lines()
        yield f"END:{self.name}"


def split_calendars(data: bytes) -> list[Component]:
    """Each VCALENDAR of a file. Empty properties and lines that are no property are left out."""
    calendars: list[Component] = []
    stack: list[Component] = []
    for found in _properties(data):
        if found.name == "BEGIN":
            _begin(Component(found.value.upper()), stack, calendars)
        elif found.name == "END":
            names = [component.name for component in stack]
            if found.value.upper() in names:
                del stack[names.index(found.value.upper()) :]
        elif stack:
            stack[-1].add(found)
    for component in stack:
        component.cut_off = True
    return calendars


def _begin(component: Component, stack: list[Component], calendars: list[Component]) -> None:
    """Open a component at its proper depth, so that a missing END swallows nothing."""
    if component.name == "VCALENDAR":
        stack.clear()
        calendars.append(component)
    elif stack or component.name in _OUTER:
        if not stack:
            _begin(Component("VCALENDAR"), stack, calendars)
        del stack[1 if component.name in _OUTER else 2 :]
        stack[-1].children.append(component)
    else:
        return
    stack.append(component)


def _unbroken(lines: re.Match[str]) -> str:
    return lines[0].replace("=\n", "")


def _properties(data: bytes) -> Iterator[Property]:
    if b"\0" not in data[:4]:
        data = _BYTE_FOLD.sub(b"", data)  # a fold may fall inside a UTF-8 character
    for line in _SOFT_BREAK.sub(_unbroken, _FOLD.sub("", decode(data))).split("\n"):
        match = _LINE.match(line.lstrip("\ufeff \t"))
        if match and (value := match[3].strip()):
            yield Property(match[1].upper(), match[2] or "", value)
