"""The part that a date plays in its sentence, and the tense that it is told in."""

from mailday.text.dates.periods import Tense
from mailday.text.dates.phrases import Phrase
from mailday.text.dates.plausible import is_free_standing, is_in_address
from mailday.text.dates.tokens import DateTokens

_REACH = 9  # tokens between a verb and the date whose tense it gives
_FILLERS = frozenset({"the", "on", "colon", "filler", "about", "at"})
_DESCRIBING_UNITS = ("month", "quarter", "half", "year", "decade", "century")


def worded_role(tokens: DateTokens, phrase: Phrase) -> str:
    """ "deadline", "passing" or "", as far as the words tell."""
    lead = _lead(tokens, phrase.start)
    if "naming" in lead or "small_talk" in lead or "replaced" in lead or "replaced" in tokens.tags[phrase.start]:
        return "passing"
    if is_in_address(tokens, phrase.start, -1) or is_in_address(tokens, phrase.end, 1):
        return "passing"
    if "figure" in tokens.tags[phrase.end - 1] and "comma" in tokens.tags_at(phrase.end):
        return "passing"
    if phrase.moment.period and phrase.moment.period.form == "vague":
        return "passing"
    if "lasting" in lead and any("absence" in tags for tags in tokens.tags[max(phrase.start - 6, 0) : phrase.start]):
        return ""  # "away until Friday"
    if "deadline" in lead or "within" in tokens.tags[phrase.start]:
        return "deadline"
    if _describes_noun(tokens, phrase) or _is_vague(tokens, phrase):
        return "passing"
    return "deadline" if phrase.moment.due or "deadline_after" in tokens.tags_at(phrase.end) else ""


def tense_of(tokens: DateTokens, phrase: Phrase) -> Tense:
    """The nearest verb before the date, in the same clause, decides."""
    if any("lapsed" in tags for tags in tokens.tags[max(phrase.start - 3, 0) : phrase.start]):
        return "past"
    if phrase.moment.due:  # in "return the form that I sent by 5pm", the nearest verb is not the deadline's
        return ""
    if _is_told_afterwards(tokens, phrase):
        return "past"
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


def hinted_part(tokens: DateTokens, phrase: Phrase) -> str:
    """The part of the day that a word nearby implies: "dinner at 8"."""
    for index in range(max(phrase.start - _REACH, 0), min(phrase.end + 3, len(tokens))):
        if "evening_hint" in tokens.tags[index]:
            return "evening"
        if "morning_hint" in tokens.tags[index]:
            return "morning"
    return ""


def offers_room(tokens: DateTokens, phrase: Phrase) -> bool:
    """ "I am free 2 to 5" offers a window, where "let's meet 2 to 5" sets a time."""
    return any("any_time" in tags or "free" in tags for tags in tokens.tags[max(phrase.start - 4, 0) : phrase.end])


def _is_told_afterwards(tokens: DateTokens, phrase: Phrase) -> bool:
    """ "The bank on Monday announced", "On Monday, we spoke"."""
    if "reported" in tokens.tags_at(phrase.end):
        return True
    opens = tokens.ends_sentence(phrase.start - 1 - ("on" in tokens.tags_at(phrase.start - 1)))
    subject = phrase.end + ("comma" in tokens.tags_at(phrase.end))
    is_past = not tokens.tags_at(subject + 1).isdisjoint({"past_tense", "reported"})
    is_planned = not tokens.tags_at(subject + 2).isdisjoint({"future", "tense_break"})
    return opens and "subject" in tokens.tags_at(subject) and is_past and not is_planned


def _is_awaited(tokens: DateTokens, verb: int) -> bool:
    return any("awaiting" in tags for tags in tokens.tags[max(verb - 3, 0) : verb])


def _lead(tokens: DateTokens, start: int) -> frozenset[str]:
    """The tags of the words that lead up to the date, past fillers: "due on the", "deadline is"."""
    lead: frozenset[str] = frozenset()
    for index in range(start - 1, max(start - 5, -1), -1):
        lead |= tokens.tags[index]
        if tokens.tags[index].isdisjoint(_FILLERS):
            break
    return lead


def _describes_noun(tokens: DateTokens, phrase: Phrase) -> bool:
    """ "Friday's notes", "the Q3 forecast", "our March 5 meeting". "The Friday deadline" says when, and does not."""
    after, period = tokens.tags_at(phrase.end), phrase.moment.period
    if "possessive" in after:
        return True
    if not period or phrase.moment.hours or period.form == "named" or "deadline_after" in after:
        return False
    if is_free_standing(tokens, phrase.end) or not tokens.words[phrase.end].isalpha():
        return False
    before = tokens.tags_at(phrase.start - 1)
    if "determiner" in before:
        return True
    by_name = tokens.tags[phrase.start].isdisjoint({"shift", "nearest"})
    return period.unit in _DESCRIBING_UNITS and by_name and "in" not in before


def _is_vague(tokens: DateTokens, phrase: Phrase) -> bool:
    """ "My last week", "during the week"."""
    period, before = phrase.moment.period, tokens.tags_at(phrase.start - 1)
    if not period or phrase.moment.hours:
        return False
    owned = "determiner" in before and "the" not in before and "shift" in tokens.tags[phrase.start]
    return owned or (period.doubt == "for" and "for" not in before)
