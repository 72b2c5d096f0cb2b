"""Whether a model's answer holds only ids, sums, times and dates that its tools returned."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from mailday.assistant.agents.curator import line_words
from mailday.assistant.agents.findings import AgentFinding
from mailday.assistant.agents.periods import mentions_in, names_weekday
from mailday.core.codec import ID_ALPHABET, ID_LENGTH
from mailday.core.settings import Settings
from mailday.core.times import DAY, WEEKDAYS, day_of
from mailday.text.facts import Mention
from mailday.text.money import find_money
from mailday.text.sentences import split_sentences

_CITED = re.compile(rf"\[([^\[\]]{{1,80}})\]|\b([tbesm][{ID_ALPHABET}]{{{ID_LENGTH}}})\b")
_CLOCK = re.compile(r"\b(\d{1,2}):(\d\d)(?!\d| ?[ap]\.?m)", re.IGNORECASE)
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_COMMAND = re.compile(r"\bmailday [a-z]")
_COUNTABLE = 20  # a model may count its results, and number its points


def cited_in(text: str) -> list[str]:
    named = (part.strip() for found in _CITED.finditer(text) for part in (found[1] or found[2]).split(","))
    return list(dict.fromkeys(named))


def invention_in(text: str, told: Sequence[AgentFinding], settings: Settings) -> str:
    """The kind of the first invention, or "" if there is none."""
    lines = [line for finding in told for line in finding.lines]
    summaries = [finding.text for finding in told]
    if not set(cited_in(text)) <= {line.id for line in lines}:
        return "an id"
    if _COMMAND.search(text):
        return "a command"
    for sentence in (sentence for row in text.splitlines() for sentence in split_sentences(row)):
        # Beside an id, a sum must be that record's own, or a total.
        cited = cited_in(sentence)
        sums = _sums([*summaries, *(line_words(line) for line in lines if not cited or line.id in cited)])
        if not _sums([_CITED.sub(" ", sentence)]) <= sums:
            return "a sum"
    text, results = _CITED.sub(" ", text), [_CITED.sub(" ", row) for row in (*summaries, *map(line_words, lines))]
    said, known = mentions_in(text, settings), [m for row in results for m in mentions_in(row, settings)]
    if not _clocks(text, said) <= _clocks("\n".join(results), known):
        return "a time"
    days = {settings.clock().date(), *(day_of(line.when, settings.tz) for line in lines if line.when)}
    days |= {day for mention in known for day in _days(mention, settings)}
    if not all(_is_known(mention, days, settings) for mention in said):
        return "a date"
    for mention in said:
        text = text.replace(mention.text, " ")
    strange = _figures(_CLOCK.sub(" ", text)) - _figures("\n".join(results))
    return "a figure" if any(figure > _COUNTABLE or figure % 1 for figure in strange) else ""


def _sums(texts: Sequence[str]) -> set[tuple[Decimal, str | None]]:
    return {(found.amount, found.currency) for text in texts for found in find_money(text)}


def _figures(text: str) -> set[Decimal]:
    return {Decimal(figure.replace(",", "")) for figure in _FIGURE.findall(text)}


def _clocks(text: str, mentions: Sequence[Mention]) -> set[tuple[int, int]]:
    """A part of a day, such as "this afternoon", names no clock time."""
    stated = [m for m in mentions if (m.exact or not m.has_day) and not _CLOCK.search(m.text)]
    moments = [when for mention in stated for when in (mention.start, mention.end) if isinstance(when, datetime)]
    return {(at.hour, at.minute) for at in moments} | {
        (int(hour), int(minute)) for hour, minute in _CLOCK.findall(text)
    }


def _days(mention: Mention, settings: Settings) -> list[date]:
    return [day_of(when, settings.tz) for when in (mention.start, mention.end) if when and mention.has_day]


def _is_known(mention: Mention, days: set[date], settings: Settings) -> bool:
    if not (named := _days(mention, settings)):
        return True
    first, last = named[0], named[-1]
    weekdays = {name for name in WEEKDAYS if name in mention.text.title()}
    if not weekdays <= {WEEKDAYS[day.weekday()] for day in named}:
        return False
    if first != last and not any(letter.isdigit() for letter in mention.text):
        return any(first <= day <= last for day in days)  # "this week"
    # A bare "Monday" may be the last one or the next.
    return set(named) <= days or (names_weekday(mention) and not days.isdisjoint((first - 7 * DAY, first + 7 * DAY)))
