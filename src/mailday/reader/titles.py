"""The frames of titles, in each language. The words that fill them are the mail's own."""

import re
from functools import cache

from mailday.core.phrasing import shorten
from mailday.text.datafiles import read_toml

LONGEST = 80
_LONGEST_NAME = 30
_SHORTEST_TOPIC = 24  # characters, under which a cut subject says nothing


@cache
def _frames(language: str) -> dict[str, str]:
    frames = read_toml("titles.toml")
    return dict(frames.get(language, frames["en"]))


def _filled(frame: str, name: str, matter: str, language: str) -> str:
    frames = _frames(language)
    text = frames[frame] if matter else re.sub(r"\[.*?\]", "", frames[frame])
    name = shorten(name, _LONGEST_NAME) or frames["nobody"]
    return text.replace("[", "").replace("]", "").format(name=name, matter=matter)


def fitted(title: str, topic: str = "") -> str:
    """With a capital, and with the thread's subject behind it if there is room."""
    title, room = shorten(title, LONGEST), LONGEST - len(title) - len(" ()")
    title = title[:1].upper() + title[1:] if title.partition(" ")[0].islower() else title
    if topic and topic.casefold() not in title.casefold() and room >= min(len(topic), _SHORTEST_TOPIC):
        return f"{title} ({shorten(topic, room)})"
    return title


def duty(deed: str, name: str, matter: str, language: str, topic: str = "") -> str:
    """`deed` is a frame of titles.toml."""
    if matter and topic.casefold().startswith(f"{matter.casefold()} "):
        matter, topic = topic, ""
    return fitted(_filled(deed, name, matter, language), topic)


def for_person(deed: str, name: str, language: str) -> str:
    """Says whom a deed is for, unless it does already or has no room."""
    whole = _filled("for", name, deed, language)
    return deed if not name or name in deed or len(whole) > LONGEST else whole


def event(matter: str, language: str, *, is_named: bool) -> str:
    """`is_named` if the matter is the event's name, and not what it is about."""
    return fitted(matter if matter and is_named else _filled("meeting", "", matter, language))


def booking(frame: str, number: str, name: str, language: str) -> str:
    """`frame` is `flight`, `journey`, `stay` or empty. `name` is the route, the house or the show."""
    kind = f"{_frames(language)[frame]} {number}".strip() if frame else ""
    return fitted(": ".join(filter(None, (kind, name))) or _frames(language)["booking"])


def with_person(title: str, name: str, language: str) -> str:
    """Unless the title says already with whom."""
    word = _frames(language)["with"].partition("]")[2].partition("{")[0]
    return title if not name or name in title or f" {word}" in title else _filled("with", name, title, language)
