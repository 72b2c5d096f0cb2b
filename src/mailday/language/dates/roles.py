"""The part that a date plays in its sentence, and the tense that it is told in."""

from mailday.language.dates.periods import Tense
from mailday.language.dates.phrases import Phrase
from mailday.language.dates.plausible import is_free_standing, is_in_address
from mailday.language.dates.tokens import Tokens

_REACH = 9  # tokens between a verb and the date whose tense it gives
_FILLERS = frozenset({"the", "on", "colon", "filler", "about", "at"})
_DESCRIBING_UNITS = ("month", "quarter", "half", "year")


def worded_role(tokens: Tokens, phrase: Phrase) -> str:
    """ "deadline", "passing" or "", as far as the words tell."""
    lead = _lead(tokens, phrase.start)
    if "naming" in lead or "small_talk" in lead or "replaced" in lead or "replaced" in tokens.tags[phrase.start]:
        return "passing"
    if is_in_address(tokens, phrase.start, -1) or is_in_address(tokens, phrase.end, 1):
        return "passing"
    if "figure" in tokens.tags[phrase.end - 1] and "comma" in tokens.tags_at(phrase.end):
        return "passing"
    if "deadline" in lead or "within" in tokens.tags[phrase.start]:
        return "deadline"
    if _describes_noun(tokens, phrase):
        return "passing"
    return "deadline" if phrase.moment.due or "deadline_after" in tokens.tags_at(phrase.end) else ""


def tense_of(tokens: Tokens, phrase: Phrase) -> Tense:
    """The nearest verb before the date, in the same clause, decides."""
    for index in range(phrase.start - 1, max(phrase.start - 1 - _REACH, -1), -1):
        tags = tokens.tags[index]
        if "future" in tags:
            return "future"
        if "tense_break" in tags or "comma" in tags or "pause" in tags or tokens.ends_sentence(index):
            break
        if "past_tense" in tags:
            # "Can you get it sent on Friday" and "it will be sent on Friday" are not past.
            return "" if _is_awaited(tokens, index) else "past"
    return ""


def hinted_part(tokens: Tokens, phrase: Phrase) -> str:
    """The part of the day that a word nearby implies: "dinner at 8"."""
    for index in range(max(phrase.start - _REACH, 0), min(phrase.end + 3, len(tokens))):
        if "evening_hint" in tokens.tags[index]:
            return "evening"
        if "morning_hint" in tokens.tags[index]:
            return "morning"
    return ""


def offers_room(tokens: Tokens, phrase: Phrase) -> bool:
    """ "I am free 2 to 5" offers a window, where "let's meet 2 to 5" sets a time."""
    return any("any_time" in tags or "free" in tags for tags in tokens.tags[max(phrase.start - 4, 0) : phrase.start])


def _is_awaited(tokens: Tokens, verb: int) -> bool:
    return any("awaiting" in tags for tags in tokens.tags[max(verb - 3, 0) : verb])


def _lead(tokens: Tokens, start: int) -> frozenset[str]:
    """The tags of the words that lead up to the date, past fillers: "due on the", "deadline is"."""
    lead: frozenset[str] = frozenset()
    for index in range(start - 1, max(start - 5, -1), -1):
        lead |= tokens.tags[index]
        if tokens.tags[index].isdisjoint(_FILLERS):
            break
    return lead


def _describes_noun(tokens: Tokens, phrase: Phrase) -> bool:
    """ "Friday's notes", "the Q3 forecast", "our March 5 meeting"."""
    if "possessive" in tokens.tags_at(phrase.end):
        return True
    period = phrase.moment.period
    if not period or is_free_standing(tokens, phrase.end) or not tokens.words[phrase.end].isalpha():
        return False
    before = tokens.tags_at(phrase.start - 1)
    if "determiner" in before or "the" in tokens.tags[phrase.start]:
        # "The Friday deadline" and "our Thursday 3pm call" say when something is.
        return (
            not phrase.moment.hours
            and (period.unit in _DESCRIBING_UNITS or "determiner" in before)
            and period.form != "named"
            and "deadline_after" not in tokens.tags[phrase.end]
        )
    names_span = period.unit in _DESCRIBING_UNITS and tokens.tags[phrase.start].isdisjoint({"shift", "nearest"})
    return names_span and "in" not in before
