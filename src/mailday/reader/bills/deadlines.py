"""Reads when a bill is to be paid: a stated day, or terms."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from mailday.reader.bills.amounts import OWED
from mailday.reader.bills.phrases import fold
from mailday.reader.bills.sheet import Field, Sheet
from mailday.reader.bills.vocabulary import vocabulary
from mailday.text.dates import find_mentions
from mailday.text.facts import Context, Mention

_WORD = re.compile(r"[^\W\d_]+|[0-9]+")
_MOST_WORDS_BETWEEN = 4
_MOST_FIELDS = 20
_LONGEST_TERMS = 365


def labelled_day(sheet: Sheet, context: Context, *groups: str) -> Mention | None:
    """The date under the first of these labels that has one."""
    for field in list(sheet.labelled(*groups))[:_MOST_FIELDS]:
        if day := _beside(sheet, field, context) or _first_day(sheet.masked[field.below], context):
            return replace(day, role="deadline", at=0)
    return None


def day_in(sentences: Iterable[str], context: Context, roles: tuple[str, ...]) -> Mention | None:
    """The first date that plays one of these parts in its sentence."""
    for sentence in sentences:
        for day in find_mentions(sentence, context):
            if day.role in roles and day.has_day and not _is_length_of_time(day):
                return replace(day, role="deadline", at=0)
    return None


def day_ahead(sentences: Iterable[str], context: Context) -> Mention | None:
    """The first single day that is still to come, whatever its part in the sentence."""
    for sentence in sentences:
        for day in find_mentions(sentence, context):
            is_one_day = day.has_day and day.end is None and not _is_length_of_time(day)
            if is_one_day and day.role != "past" and day.start.toordinal() > context.now.toordinal():
                return replace(day, role="deadline", at=0)
    return None


def _beside(sheet: Sheet, field: Field, context: Context) -> Mention | None:
    # The words before the label carry the tense: "was due Monday".
    start = field.label.start - len(sheet.masked[max(0, field.label.start - 12) : field.label.start].split("\n")[-1])
    lead = " ".join(sheet.masked[start : field.label.stop].split())
    # "Amount due by 3 March" names the day to pay; "amount due as of 3 March" does not.
    reach = 1 if field.group in OWED else _MOST_WORDS_BETWEEN
    return _first_day(f"{lead} {' '.join(sheet.masked[field.beside].split())}", context, len(lead), reach)


def _first_day(text: str, context: Context, start: int = 0, reach: int = _MOST_WORDS_BETWEEN) -> Mention | None:
    for day in find_mentions(text, context):
        if day.at + len(day.text) > start and day.has_day:
            near = len(_WORD.findall(text, start, day.at)) <= reach
            return day if near and not _is_length_of_time(day) else None
    return None


def _is_length_of_time(day: Mention) -> bool:
    """Whether it states terms, as "within 30 days" does, and not a day."""
    words = [fold(word) for word in _WORD.findall(day.text)]
    return any(word in vocabulary().periods for word in words) and any(_count(word) for word in words)


def days_in(phrase: str) -> int | None:
    """The days that a phrase of terms allows: "net 30", "within two weeks"."""
    words = [fold(word) for word in _WORD.findall(phrase)]
    counts = [count for word in words if (count := _count(word))]
    days = counts[-1] * vocabulary().periods.get(words[-1], 1) if counts else 0
    return days if 0 < days <= _LONGEST_TERMS else None


def _count(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() and len(word) <= 3 else vocabulary().counts.get(word)
