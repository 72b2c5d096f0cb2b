"""Chooses among the grammar's overlapping readings: from the left, the longest that is plausible."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from mailday.text.dates.chart import Item
from mailday.text.dates.plausible import is_plausible
from mailday.text.dates.times import Moment
from mailday.text.dates.tokens import DateTokens

# Among readings of equal length, the first wins. An idiom hides the date words in it.
_PREFERENCE = {"idiom": 0, "moment": 1, "period": 2, "hours": 3}


class Phrase(Struct):
    """Tokens `start` up to `end`, and what they say."""

    start: int
    end: int
    moment: Moment
    role: str = ""


def choose(tokens: DateTokens, chart: Sequence[Sequence[Item]], today: date) -> list[Phrase]:
    phrases = []
    free_from = 0
    for start, cell in enumerate(chart):
        if not cell or start < free_from:
            continue
        readings = [item for item in cell if item[0] in _PREFERENCE]
        if len(readings) > 1:
            readings.sort(key=_rank)
        for tag, size, value in readings:
            if tag != "idiom":
                moment = value if tag == "moment" else Moment(**{tag: value})
                if not is_plausible(tokens, start, start + size, moment) or not _exists(moment, today):
                    continue
                phrases.append(Phrase(start, start + size, moment))
            free_from = start + size
            break
    return phrases


def _rank(reading: Item) -> tuple[int, int]:
    return -reading[1], _PREFERENCE[reading[0]]


def _exists(moment: Moment, today: date) -> bool:
    try:
        if moment.period:
            moment.period.settle(today)
    except (ValueError, OverflowError):
        return False
    return True
