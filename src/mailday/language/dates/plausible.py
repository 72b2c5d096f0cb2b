"""Whether the words around a reading bear it out.

A reading's `doubt` says what is needed:

| doubt | like | needs |
|---|---|---|
| noun | "the 2nd" | no noun after it |
| lead | "3/4", "the second", "2000" | that, and a word such as "on" or "in" before it |
| on, for | "13.3", "the week" | the same, with that very kind of word |
| count | "at 3" | no noun after it, and no talk of amounts before it |
| pair, part, h, odd, alone | "2-4", "morning", "2h", "3.41", "3" | a day or another time to lean on |
"""

from mailday.language.dates.times import Moment
from mailday.language.dates.tokens import Tokens

_DEPENDENT = ("pair", "part", "h", "odd", "alone")
_COUNTED = frozenset({"counted", "unit", "short_unit", "currency", "meridiem", "month"})
_FREE_STANDING = frozenset({"follower", "stop", "comma", "close", "dash", "or", "and", "at", "to", "on", "pause"})


def is_plausible(tokens: Tokens, start: int, end: int, moment: Moment) -> bool:
    doubt = moment.doubt
    if doubt in _DEPENDENT or is_in_code(tokens, start, end, moment) or counts_something(tokens, end):
        return False
    if not _ambiguous_words_fit(tokens, start, end):
        return False
    if doubt in ("", "this"):
        return True
    if not is_free_standing(tokens, end):
        return False
    if doubt == "count":
        return not any("amount" in tokens.tags_at(index) for index in range(start - 3, start))
    lead = tokens.tags_at(start - 1) | tokens.tags[start]
    if doubt == "lead":
        return ("day_lead" if moment.period and moment.period.unit != "year" else "year_lead") in lead or (
            "in" in lead and "half_letter" in lead
        )
    return doubt == "noun" or not lead.isdisjoint({"on"} if doubt == "on" else {"throughout", "small_talk"})


def is_free_standing(tokens: Tokens, end: int) -> bool:
    """Whether what comes next cannot be a noun that the phrase describes or counts."""
    return not tokens.tags_at(end).isdisjoint(_FREE_STANDING) or "\n" in tokens.gap_before(end)


def counts_something(tokens: Tokens, end: int) -> bool:
    """Whether the phrase's last number belongs to the next word: "in March 5 people came"."""
    last, after = tokens.tags[end - 1], tokens.tags_at(end)
    is_number = "number" in last or "spelled" in last or "dotted_date" in last or "clock" in last
    if not is_number or after.isdisjoint(_COUNTED) or "\n" in tokens.gap_before(end):
        return False
    return "year" not in last and ":" not in tokens.words[end - 1] and "follower" not in after


def is_in_code(tokens: Tokens, start: int, end: int, moment: Moment) -> bool:
    """Whether the phrase is a piece of a longer number, word or address. A whole date may be in a file's name."""
    for edge, outside, step in ((start, start - 1, -1), (end, end, 1)):
        if not tokens.glued(edge):
            continue
        inside, word = tokens.tags[outside - step], tokens.words[outside]
        if word[0].isalnum():
            if tokens.words[outside - step][0].isalnum():
                return True
        elif _continues(tokens, edge, step):
            beyond = tokens.tags[outside + step]
            if "digits" in inside and "digits" in beyond:
                return word != "/" or "clock" not in beyond
            if is_in_address(tokens, edge, step) and not _is_whole_date(moment):
                return True
    return False


def is_in_address(tokens: Tokens, edge: int, step: int) -> bool:
    """Whether the phrase is tied, at that edge, to a path, a file's name or an identifier."""
    mark = edge if step > 0 else edge - 1
    if not tokens.glued(edge) or not _continues(tokens, edge, step):
        return False
    if not tokens.tags[mark + step].isdisjoint({"weekday", "month", "named_day", "digits"}):
        return False
    numeric = "digits" in tokens.tags[mark - step]
    return "binder" in tokens.tags[mark] or (numeric and tokens.words[mark] in "-.")


def _continues(tokens: Tokens, edge: int, step: int) -> bool:
    """Whether a mark at the edge has a letter or digit right on its other side."""
    mark = edge if step > 0 else edge - 1
    return tokens.glued(edge + step) and tokens.words[mark + step][0].isalnum() and tokens.words[mark] not in "()'\""


def _is_whole_date(moment: Moment) -> bool:
    return moment.period is not None and moment.period.form == "date" and not moment.period.cycle


def _ambiguous_words_fit(tokens: Tokens, start: int, end: int) -> bool:
    """Some date words are also plain words ("may", "sat") or names ("April", "Jan")."""
    last = end - 2 if end - start > 1 and tokens.words[end - 1] == "." else end - 1
    tags = tokens.tags[last]
    plain = "plain_word" in tags and not tokens.capitalised(last)
    if not plain and "name" not in tags:
        return True
    if last > start:
        return not plain or is_free_standing(tokens, last + 1)
    before = tokens.tags_at(start - 1)
    if "determiner" in before:
        return not plain and "month" in tags
    led = "day_lead" in before or ("in" in before and "month" in tags)
    return led and is_free_standing(tokens, last + 1) or (led and "currency" in tokens.tags_at(end))
