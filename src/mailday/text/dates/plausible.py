"""Whether the words around a reading bear it out.

A reading's `doubt` says what is needed:

| doubt | like | needs |
|---|---|---|
| noun | "the 2nd" | no noun after it |
| lead | "3/4", "the second", "2000" | that, and a word such as "on" or "in" before it |
| on, for | "13.3", "the week" | the same, with that very kind of word |
| last_word | "the day after" | the end of its clause |
| count | "at 3" | no noun after it, and no talk of amounts before it |
| loose, part | "from 2 to 4", "in the morning" | a preposition, no noun after it, and a day in the same sentence |
| h, odd, alone | "2h", "3.41", "3" | to be part of a longer phrase |
"""

from mailday.text.dates.times import Moment
from mailday.text.dates.tokens import DateTokens

NEEDS_DAY = ("loose", "part")
_DEPENDENT = ("h", "odd", "alone")
_COUNTED = frozenset({"counted", "unit", "short_unit", "currency", "meridiem", "month"})
_TIME_LEADS = frozenset({"from", "between", "at", "about", "hedge", "free", "in", "after", "before"})
_LED = frozenset({"day_lead"})
_FREE_STANDING = frozenset({"follower", "stop", "comma", "close", "dash", "or", "and", "at", "to", "on", "pause"})


def is_plausible(tokens: DateTokens, start: int, end: int, moment: Moment) -> bool:
    doubt = moment.doubt
    if doubt in _DEPENDENT or is_in_code(tokens, start, end, moment) or counts_something(tokens, end):
        return False
    if not _ambiguous_words_fit(tokens, start, end):
        return False
    if doubt in ("", "this"):
        return not _is_street_number(tokens, end, moment)
    if doubt == "loose" and "comma" in tokens.tags_at(end) and "or" in tokens.tags_at(end + 2):
        return False  # the last of "about 3, 4 or 5 May" tells what the numbers are
    if doubt == "last_word":
        return not tokens.tags_at(end).isdisjoint({"stop", "comma"})
    if end - start == 1 and _is_recent_year(tokens, start):
        return True
    if not is_free_standing(tokens, _past_more_ordinals(tokens, end)):
        return False
    return _is_led(tokens, start, moment)


def _is_led(tokens: DateTokens, start: int, moment: Moment) -> bool:
    doubt = moment.doubt
    if doubt in NEEDS_DAY and tokens.tags[start].isdisjoint(_TIME_LEADS):
        return False
    if tokens.words[start] == "@" and "digits" in tokens.tags_at(start - 1):  # so many at such a price
        return False
    if doubt == "count" or doubt in NEEDS_DAY:
        return not any("amount" in tokens.tags_at(index) for index in range(start - 3, start))
    lead = tokens.tags_at(start - 1) | tokens.tags[start]
    if doubt == "lead":
        return ("day_lead" if moment.period and moment.period.unit == "day" else "year_lead") in lead
    return doubt == "noun" or not lead.isdisjoint({"on"} if doubt == "on" else {"throughout", "small_talk"})


def _is_recent_year(tokens: DateTokens, index: int) -> bool:
    """These numbers are years unless they are part of a name: "the 2027 budget", but not "Office 2016"."""
    word = tokens.words[index]
    if len(word) != 4 or not "1950" <= word <= "2039" or not index or not tokens.words[index - 1].isalpha():
        return False
    if word <= "2000":
        return word != "2000" and "determiner" in tokens.tags[index - 1]
    in_name = (index > 1 and tokens.capitalised(index - 1)) or tokens.capitalised(index + 1)
    return "determiner" in tokens.tags[index - 1] or not (in_name or tokens.tags_at(index + 1) & _COUNTED)


def _is_street_number(tokens: DateTokens, end: int, moment: Moment) -> bool:
    """ "Friday at 10 Downing Street"."""
    bare = moment.hours is not None and moment.hours.doubt in ("count", "loose") and "digits" in tokens.tags[end - 1]
    return bare and tokens.capitalised(end) and not tokens.tags[end] and not is_free_standing(tokens, end)


def _past_more_ordinals(tokens: DateTokens, end: int) -> int:
    """In "the 3rd and 4th rounds" the noun comes after the last."""
    paired = not tokens.tags_at(end).isdisjoint({"and", "or"}) and "ordinal_suffix" in tokens.tags_at(end + 2)
    return end + 3 if paired and "month" not in tokens.tags_at(end + 3) else end


def is_free_standing(tokens: DateTokens, end: int) -> bool:
    """Whether what comes next cannot be a noun that the phrase describes or counts."""
    return not tokens.tags_at(end).isdisjoint(_FREE_STANDING) or "\n" in tokens.gap_before(end)


def counts_something(tokens: DateTokens, end: int) -> bool:
    """Whether the phrase's last number belongs to the next word: "in March 5 people came"."""
    last, after = tokens.tags[end - 1], tokens.tags_at(end)
    if "number" in last and "ordinal_suffix" in after and "month" in tokens.tags_at(end + 1):  # "bis 18. März"
        return True
    is_number = "number" in last or "spelled" in last or "dotted_date" in last or "clock" in last
    if not is_number or after.isdisjoint(_COUNTED) or "\n" in tokens.gap_before(end):
        return False
    return "year" not in last and ":" not in tokens.words[end - 1] and "follower" not in after


def is_in_code(tokens: DateTokens, start: int, end: int, moment: Moment) -> bool:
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


def is_in_address(tokens: DateTokens, edge: int, step: int) -> bool:
    """Whether the phrase is tied, at that edge, to a path, a file's name or an identifier."""
    mark = edge if step > 0 else edge - 1
    if not tokens.glued(edge) or not _continues(tokens, edge, step):
        return False
    if not tokens.tags[mark + step].isdisjoint({"weekday", "month", "named_day", "digits", "meridiem"}):
        return False
    numeric = "digits" in tokens.tags[mark - step]
    return "binder" in tokens.tags[mark] or (numeric and tokens.words[mark] in "-.")


def _continues(tokens: DateTokens, edge: int, step: int) -> bool:
    """Whether a mark at the edge has a letter or digit right on its other side."""
    mark = edge if step > 0 else edge - 1
    return tokens.glued(edge + step) and tokens.words[mark + step][0].isalnum() and tokens.words[mark] not in "()'\""


def _is_whole_date(moment: Moment) -> bool:
    return moment.period is not None and moment.period.form == "date" and not moment.period.cycle


def _ambiguous_words_fit(tokens: DateTokens, start: int, end: int) -> bool:
    """Some date words are also plain words ("may", "sat") or names ("April", "Jan")."""
    if "plain_word" in tokens.tags[start] and "subject" in tokens.tags_at(start - 1) and not tokens.capitalised(start):
        return False
    last = end - 2 if end - start > 1 and tokens.words[end - 1] == "." else end - 1
    tags = tokens.tags[last]
    plain = "plain_word" in tags and not tokens.capitalised(last)
    if not plain and "name" not in tags:
        return True
    stands = is_free_standing(tokens, last + 1) and not (plain and "after_modal" in tokens.tags_at(last + 1))
    if last > start:
        return not plain or stands
    before = tokens.tags_at(start - 1)
    if not plain and "month" in tags and _opens_list_of_months(tokens, last):
        return True
    if "determiner" in before:
        return not plain and "month" in tags
    if ("or" in before or "and" in before) and not tokens.tags_at(start - 2).isdisjoint({"month", "weekday"}):
        before = tokens.tags_at(start - 3) if "name" in tokens.tags[start - 2] else _LED  # "in April or May"
    return stands and ("day_lead" in before or ("month" in tags and not before.isdisjoint({"in", "of"})))


def _opens_list_of_months(tokens: DateTokens, index: int) -> bool:
    """ "Jan and Feb". "April and June" could be two people."""
    following = tokens.tags_at(index + 2)
    is_linked = not tokens.tags_at(index + 1).isdisjoint({"comma", "and", "or", "slash"})
    return is_linked and "month" in following and "name" not in following
