"""What a TZID means in one calendar."""

import re
from datetime import datetime, tzinfo
from functools import cache, lru_cache
from io import StringIO
from zoneinfo import ZoneInfo, available_timezones

from dateutil.tz import tzical
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from mailday.calendars.components import Component
from mailday.calendars.repeats import read_repeat


class Zones:
    """Tries the IANA name, the calendar's own VTIMEZONE, a Windows name, then a place that the name mentions."""

    def __init__(self, calendar: Component) -> None:
        self._definitions = {zone.text("TZID").strip('"'): zone for zone in calendar.named("VTIMEZONE")}
        self._found: dict[str, tzinfo | None] = {}
        self.default_name = calendar.text("X-WR-TIMEZONE")
        self.default = self.find(self.default_name)

    def find(self, name: str) -> tzinfo | None:
        if not name:
            return None
        if name not in self._found:
            definition = self.definition(name)
            self._found[name] = _iana(name) or (_defined(definition) if definition else None) or _guessed(name)
        return self._found[name]

    def definition(self, name: str) -> Component | None:
        """The VTIMEZONE that is needed to understand a name."""
        return None if not name or _iana(name) else self._definitions.get(name)


@cache
def _iana_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


@cache
def _windows_names() -> dict[str, str]:
    return {name.lower(): key for name, key in WINDOWS_TO_OLSON.items()}


@cache
def _cities() -> dict[str, str]:
    return {name.rpartition("/")[2].replace("_", " "): key for name, key in sorted(_iana_names().items()) if "/" in key}


def _iana(name: str) -> tzinfo | None:
    key = _iana_names().get(name.strip("/ ").lower())
    return ZoneInfo(key) if key else None


def _guessed(name: str) -> tzinfo | None:
    """For `W. Europe Standard Time`, `/mozilla.org/20050126_1/Europe/Berlin` and `(UTC+01:00) Amsterdam, Berlin`."""
    name = name.lower()
    places = (_cities().get(part.strip().replace("_", " ")) for part in re.split(r"[/,;)]", name))
    return _iana(_windows_names().get(name) or next(filter(None, places), ""))


def _defined(definition: Component) -> tzinfo | None:
    try:
        observances = [line for child in definition.children for line in _observance(child)]
        return _build("\n".join(["BEGIN:VTIMEZONE", "TZID:own", *observances, "END:VTIMEZONE"]))
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=64)
def _build(text: str) -> tzinfo | None:
    return tzical(StringIO(text)).get()


def _observance(part: Component) -> list[str]:
    """The lines that dateutil needs; it refuses any that it does not know."""
    start = datetime.fromisoformat(part.text("DTSTART")).replace(tzinfo=None)
    lines = [f"DTSTART:{start.isoformat()}"]
    lines += [f"{name}:{part.text(name).replace(':', '')}" for name in ("TZOFFSETFROM", "TZOFFSETTO")]
    lines += [f"RDATE:{found.value}" for found in part.all("RDATE")]
    for found in part.all("RRULE"):
        pattern, until = read_repeat(found.value, start)
        if "FREQ=YEARLY" not in pattern:
            raise ValueError("clocks change by the year")
        # UNTIL is in UTC but is compared with the wall clock, so the whole of its day must count.
        lines.append(f"RRULE:{pattern};UNTIL={until:%Y%m%d}T235959" if until else f"RRULE:{pattern}")
    return [f"BEGIN:{part.name}", *lines, f"END:{part.name}"]
