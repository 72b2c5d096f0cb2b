"""Chooses among the grammar's overlapping readings: the longest that is plausible and names a real day."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from mailday.language.dates.chart import Item
from mailday.language.dates.plausible import is_plausible
from mailday.language.dates.times import Moment
from mailday.language.dates.tokens import Tokens

# Among readings of equal length, the first wins. An idiom hides the date words in it.
_PREFERENCE = {"idiom": 0, "period": 1, "moment": 2, "hours": 3}


@dataclass(slots=True)
class Phrase:
    """Tokens `start` up to `end`, and what they say."""

    start: int
    end: int
    moment: Moment
    role: str = ""


def choose(tokens: Tokens, chart: Sequence[Sequence[Item]], today: date) -> list[Phrase]:
    taken = bytearray(len(tokens))
    phrases = []
    for _, _, start, end, tag, value in sorted(_readings(chart), key=lambda reading: reading[:3]):
        if any(taken[start:end]):
            continue
        if tag != "idiom":
            moment = value if tag == "moment" else Moment(period=value) if tag == "period" else Moment(hours=value)
            if not is_plausible(tokens, start, end, moment) or not _exists(moment, today):
                continue
            phrases.append(Phrase(start, end, moment))
        taken[start:end] = b"\1" * (end - start)
    return sorted(phrases, key=lambda phrase: phrase.start)


def _readings(chart: Sequence[Sequence[Item]]) -> Iterator[tuple[int, int, int, int, str, Any]]:
    for start, cell in enumerate(chart):
        for tag, size, value in cell:
            if tag in _PREFERENCE:
                yield -size, _PREFERENCE[tag], start, start + size, tag, value


def _exists(moment: Moment, today: date) -> bool:
    try:
        if moment.period:
            moment.period.settle(today)
    except (ValueError, OverflowError):
        return False
    return True
