"""Reading each kind of setting as people write it. A reader raises ValueError with the remedy."""

import os
import re
from collections.abc import Callable, Mapping
from datetime import date, time, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from mailday.core.times import WEEKDAYS, parse_iso


def nearest(word: str, choices: list[str]) -> str | None:
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    return next((by_lower[match] for match in get_close_matches(word.lower(), by_lower, 1)), None)


def _items(value: object) -> list[str]:
    parts = value if isinstance(value, list | tuple) else str(value).replace(";", ",").split(",")
    return [text for part in parts if (text := str(part).strip())]


def zone(value: object) -> tzinfo:
    name = str(value).strip()
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        near = nearest(name, sorted(available_timezones()))
        if near and near.lower() == name.lower():
            return ZoneInfo(near)
        raise ValueError(f"Use an IANA zone such as {near or 'Europe/Berlin'}") from None


def moment(value: object) -> date:
    try:
        found = value if isinstance(value, date) else parse_iso(str(value).strip())
    except ValueError:
        found = None
    if found is None or not 1970 <= found.year <= 9000:
        raise ValueError("Use an ISO instant such as 2026-03-10T08:00:00+01:00")
    return found


def addresses(value: object) -> tuple[str, ...]:
    found = [item.rpartition("<")[2].rstrip(">").lower() for item in _items(value)]
    if not all(address.count("@") == 1 and " " not in address for address in found):
        raise ValueError("Give mail addresses, separated by commas")
    return tuple(dict.fromkeys(found))


def areas(value: object) -> tuple[tuple[str, str], ...]:
    parts = (part.partition(":") for part in str(value).split(";") if part.strip())
    pairs = value.items() if isinstance(value, Mapping) else [(area, members) for area, _, members in parts]
    found: dict[str, str] = {}
    for name, members in pairs:
        if not re.fullmatch(r"\w[\w -]*", area := str(name).strip().lower()) or not _items(members):
            raise ValueError('Write it like "work: office, me@acme.example; home: me@post.example"')
        for member in (item.lower().removeprefix("@") for item in _items(members)):
            if found.setdefault(member, area) != area:
                raise ValueError(f"Give {member} one area, not both {found[member]} and {area}")
    return tuple(found.items())


def path(value: object) -> Path:
    return Path(os.path.expanduser(str(value)))  # Path.expanduser raises for `~name` if there is no such user


def model_source(value: object) -> str | Path:
    word = "off" if value is False else str(value).strip().lower()
    if not word or value is True:
        raise ValueError("Give `hub`, `off` or the base model's folder")
    return word if word in ("hub", "off") else path(value)


def day_count(value: object) -> int:
    text = str(value).strip()
    if not text.isdecimal() or int(text) > 3650:
        raise ValueError("Give a whole number of days from 0 to 3650")
    return int(text)


def positive(value: object) -> int:
    text = str(value).strip()
    if not text.isdecimal() or not 0 < int(text) <= 10**9:
        raise ValueError("Give a whole number from 1 up")
    return int(text)


def web_address(value: object) -> str:
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w./-]*)?", text := str(value).strip()):
        raise ValueError("Give an address such as http://localhost:11434/v1")
    return text


def https_site(value: object) -> str:
    """As a browser writes an origin."""
    if not re.fullmatch(r"https://[a-z0-9.-]+(?::\d{1,5})?", text := str(value).strip().lower().removesuffix("/")):
        raise ValueError("Give an https address with no path, such as https://laptop.example.net")
    return text.removesuffix(":443")


def clock_time(value: object) -> time:
    try:
        hour, minute = [*map(int, str(value).split(":")), 0][:2]
        return time(hour, minute)
    except (ValueError, OverflowError):
        raise ValueError('Give a time on the 24-hour clock, such as "07:30"') from None


def one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := str(value).strip().lower()) not in choices:
            raise ValueError(f"Use one of: {', '.join(choices)}")
        return word

    return read


def weekdays(value: object) -> tuple[int, ...]:
    names = [name[:3].lower() for name in WEEKDAYS]
    days: set[int] = set()
    for item in _items(value) or [""]:
        ends = [end.strip()[:3].lower() for end in item.replace("–", "-").split("-")]
        if not set(ends) <= set(names):
            raise ValueError('Name days or ranges of days, such as "mon-fri" or "sun, tue-thu"')
        first, last = names.index(ends[0]), names.index(ends[-1])
        days.update((first + step) % 7 for step in range((last - first) % 7 + 1))
    return tuple(sorted(days))


def hour_range(value: object) -> tuple[time, time]:
    try:
        start, end = map(clock_time, str(value).replace("–", "-").split("-"))
    except ValueError:
        start = end = time()
    if start >= end:
        raise ValueError('Give a range on the 24-hour clock, such as "09:00-17:00"')
    return start, end
