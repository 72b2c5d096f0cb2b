"""Which language a text is in, and how its writer orders day and month."""

import re
from datetime import timedelta, tzinfo
from functools import cache

from mailday.text.byte_tables import ONLY_LETTERS
from mailday.text.date_words import languages, listed, read_data

_SAMPLE = 1_000  # characters that tell the language
_EVIDENCE = 20_000  # characters searched for dates and currencies
_WORD = re.compile(r"[^\W\d_]+")
_FULL_DATE = re.compile(r"([0-9](?<![0-9/.-].)[0-9]?)([/-])([0-9][0-9]?)\2(?:19|20)[0-9][0-9](?![0-9/-])")


def guess_language(text: str) -> str:
    """The language with the most of its common words in the text's opening; "en" if none stands out."""
    sample = text[:_SAMPLE].lower()
    words = set(sample.encode().translate(ONLY_LETTERS).decode().split() if sample.isascii() else _WORD.findall(sample))
    english = len(words & _common_words("en"))
    if english >= 3 and english * 6 >= len(words):  # plainly English: the other languages need not be loaded
        return "en"
    found = {language: words & _common_words(language) for language in languages()}
    language = max(found, key=lambda language: len(found[language]))
    # One short word proves nothing: "LA", "die".
    telling = sum(map(len, found[language])) >= 5
    return language if len(found[language]) > english and telling else "en"


def day_first(language: str, domain: str, text: str, offset: timedelta | None, default: bool) -> bool:
    """Whether the writer means 3 April by 03/04. `offset` is the writer's from UTC, `default` the user's habit."""
    text = text[:_EVIDENCE]
    for tell, evidence in ((_by_own_dates, text), (_by_language, language), (_by_domain, domain), (_by_currency, text)):
        if (sign := tell(evidence)) is not None:
            return sign
    return default if (sign := _by_offset(offset)) is None else sign


def users_day_first(setting: str, zone: tzinfo) -> bool:
    """By the `date_order` setting, which may leave it to the user's zone."""
    return zone_is_day_first(str(zone)) if setting == "auto" else setting == "day-first"


def zone_is_day_first(zone_name: str) -> bool:
    """The habit of the people in an IANA zone. A zone that names no place is month first."""
    return "/" in zone_name and not zone_name.startswith(_order("month_first_zones"))


def _by_own_dates(text: str) -> bool | None:
    """A date that can be read only one way. Its year must be written in full, or it could be a reference."""
    for left, _, right in _FULL_DATE.findall(text):
        if 1 <= min(int(left), int(right)) <= 12 < max(int(left), int(right)) <= 31:
            return int(left) > 12
    return None


def _by_language(language: str) -> bool | None:
    verdict: bool | None = read_data(language).get("day_first") if language in languages() else None
    return verdict


def _by_domain(domain: str) -> bool | None:
    ending = domain.rpartition(".")[2].lower()
    if ending in _order("month_first_domains"):
        return False
    return True if len(ending) == 2 and ending not in _order("placeless_domains") else None


def _by_currency(text: str) -> bool | None:
    if any(map(text.__contains__, _order("day_first_currencies"))):
        return True
    return False if any(map(text.__contains__, _order("month_first_currencies"))) else None


def _by_offset(offset: timedelta | None) -> bool | None:
    """UTC tells nothing, as servers everywhere write it. Nor do +08:00 and +09:00, where both orders are in use."""
    hours = offset / timedelta(hours=1) if offset else 0
    if hours == 0 or hours in (8, 9):
        return None
    return not -10 <= hours <= -4


@cache
def _common_words(language: str) -> frozenset[str]:
    """With the full names of months, weekdays and units, which may be all that a short text has."""
    data = read_data(language)
    names = [listed(names)[0] for tag in ("month", "weekday") for names in data["values"][tag]]
    units = _WORD.findall(" ".join([*data["values"]["unit"].values(), *data["values"]["named_day"].values()]))
    return frozenset(listed(data["common"]) + names + units)


@cache
def _order(key: str) -> tuple[str, ...]:
    return tuple(listed(read_data("shared")["order"][key]))
