"""Turns a stretch of a sentence into words fit for a title."""

from collections.abc import Iterable, Mapping

from mailday.reader.intents.lexicon import END, FUNCTION_WORDS, WORDS
from mailday.reader.intents.tokens import PAUSES, Sentence
from mailday.text.facts import Mention

LONGEST_TITLE = 64

_NEW_CLAUSE = WORDS["subjects"] | WORDS["auxiliaries"] | {"let", "please", "then", "lmk", "thanks", "if"}
_STOPS = PAUSES | {")", "<", "[", "*", "so", "but", "because", "since", "before"}
_TAKE_CLAUSES = WORDS["knowing_verbs"] | {"about", "on", "of"}
_PHRASE_STARTS = WORDS["prepositions"] - {"of", "off", "over"} | WORDS["relatives"]
_MAY_END = WORDS["particles"] - {"on", "in"} | WORDS["pronouns"] | WORDS["auxiliaries"] | {"this", "that"}
_LOOSE_ENDS = (FUNCTION_WORDS - _MAY_END) | PAUSES
_UNFINISHED = WORDS["unfinished"] - WORDS["things"] - WORDS["verbs_and_nouns"]
_OVERRUN = 1.3
_LONGEST_ASIDE = 14
_PHONE_DIGITS = 7


def phrase_end(sentence: Sentence, start: int, end: int) -> int:
    """Where the main phrase from `start` gives way to reasons, conditions or another clause."""
    words = sentence.words
    at = start + 1
    while at < end:
        if words[at] == "(" and ")" in words[at : at + _LONGEST_ASIDE]:
            at = words.index(")", at)
        elif _ends_phrase(sentence, start, at):
            return at
        at += 1
    return end


def _ends_phrase(sentence: Sentence, start: int, at: int) -> bool:
    before, word, following = sentence.words[at - 1 : at + 2]
    if word == ",":
        return not _is_list_comma(sentence, start, at)
    if word == ".":
        return following == END or not (len(before) == 1 or before in WORDS["abbreviations"])
    if word in ("and", "or"):
        is_courtesy = following in WORDS["contact_verbs"] and sentence.has("open_door", at, len(sentence))
        return following in _NEW_CLAUSE or is_courtesy or bool(sentence.phrase_at("tell", at + 1))
    if word == "at" and (following == "(" or sum(map(str.isdigit, following)) >= _PHONE_DIGITS):
        return True
    if word in ("he", "she", "they") and sentence.is_capitalised(at - 1):  # a run-on sentence
        return True
    if word == "instead":
        return True
    if word == "as":
        return following in WORDS["subjects"]
    if word == "to":
        return following in ("see", "make", "ensure", "keep", "avoid") and at > start + 2
    if word in _STOPS or "://" in word:
        return True
    is_manners = before != "know" and bool(sentence.phrase_at("polite_condition", at))
    return is_manners or (word in WORDS["subordinators"] and before not in _TAKE_CLAUSES)


def _is_list_comma(sentence: Sentence, start: int, at: int) -> bool:
    """As in "review, sign and return" or "your name, rank and number"."""
    ahead = sentence.words[at + 1 : at + 5]
    if sentence.words[at - 1] in WORDS["deeds"] and at <= start + 3 and sentence.words[at - 2] != "a":
        return ahead[0] in WORDS["deeds"] or ahead[0] == "and"
    return ahead[0] not in FUNCTION_WORDS and "and" in ahead[1:] and not sentence.is_capitalised(at + 1)


def names_thing(sentence: Sentence, mention: Mention) -> bool:
    """Whether a date says which thing is meant, not when to act: "Friday's deck", "a room for Monday"."""
    if mention.role != "plain":
        return mention.role != "deadline"
    span = sentence.span(mention)
    return sentence.words[span.start - 1] in WORDS["naming_a_date"] or "'s" in sentence.words[span.stop : span.stop + 1]


def timing_words(sentence: Sentence, mentions: Iterable[Mention]) -> set[int]:
    """The words that say when to act."""
    dropped = {at for hit in sentence.hits if hit.label == "urgency" for at in range(hit.start, hit.end)}
    for mention in mentions:
        span = sentence.span(mention)
        start = span.start
        while sentence.words[start - 1] in WORDS["before_deadlines"]:
            start -= 1
        dropped.update(range(start, span.stop))
    return dropped


def reword(
    sentence: Sentence, start: int, end: int, swaps: Mapping[str, str], dropped: set[int], referent: str = ""
) -> str:
    """The words with pronouns swapped, the first bare "it" resolved, and manners and asides left out."""
    words = sentence.words
    pieces: list[str] = []
    in_aside = False
    is_shouted = sentence.text.isupper()
    for at in range(start, end):
        word, token = words[at], sentence.tokens[at]
        in_aside = word == "(" or (in_aside and words[at - 1] != ")")
        points_into_mail = word in WORDS["pointing_words"] and not _is_no_noun(words[at + 1]) and words[at + 1] != END
        if in_aside or at in dropped or word in WORDS["manners"] or points_into_mail:
            continue
        if _is_swapped_subject(words, at, swaps) and sentence.content(start + 1, at):
            break  # a name in its place would not agree with the verb
        if referent and is_pointer(sentence, at):
            pieces.append(f" {referent}")
            referent = ""
        elif word in swaps and token.strip() != "US" and not _keeps_pointing(sentence, at):
            pieces.append(f" {swaps[word]}")
        elif word != "one" or words[at - 1] not in ("this", "that"):
            pieces.append(token.lower() if is_shouted else token)
    return _tidy("".join(pieces).split())


def _keeps_pointing(sentence: Sentence, at: int) -> bool:
    """ "This form" can become "the form", but neither "this week" nor a bare "this" can."""
    return sentence.words[at] in ("this", "these") and (
        is_pointer(sentence, at) or sentence.words[at + 1] in WORDS["times"]
    )


def _is_swapped_subject(words: list[str], at: int, swaps: Mapping[str, str]) -> bool:
    if words[at] == "i":
        return "i" not in swaps
    is_object = words[at - 1] in WORDS["verbs"] or words[at - 1] in WORDS["prepositions"]
    return words[at] == "you" and "you" in swaps and not is_object


def is_pointer(sentence: Sentence, at: int) -> bool:
    """Whether a word stands for a thing named elsewhere: "send this", but not "send this form"."""
    word = sentence.words[at]
    if word not in WORDS["pointers"]:
        return False
    before, following = sentence.words[at - 1], sentence.words[at + 1]
    if word == "one":
        is_object = before in WORDS["verbs"] or before in ("me", "us", "you")
        return is_object and following != "of" and _is_no_noun(following)
    if word == "that":
        opens_clause = following in WORDS["subjects"] or following in WORDS["determiners"]
        if opens_clause or (sentence.content(at - 1, at) and before not in WORDS["verbs"]):
            return False
    return word in ("it", "them") or following == "one" or _is_no_noun(following)


def _is_no_noun(word: str) -> bool:
    return word in FUNCTION_WORDS or word in WORDS["days"] or word in WORDS["after_pointers"] or not word[0].isalnum()


def shorten(title: str, limit: int = LONGEST_TITLE) -> str:
    """Drops whole trailing phrases until the title fits; with none to drop, runs over a little, or marks the cut."""
    if len(title) <= limit:
        return title
    words = title[: 2 * limit].split()
    counts = [count for count in range(len(words) - 1, 1, -1) if len(" ".join(words[:count])) <= limit]
    for starts_phrase in (_starts_second_verb, _starts_phrase, _starts_conjunct):
        for count in counts:
            is_whole = words[count - 1].lower() not in _UNFINISHED and words[count - 2] not in WORDS["question_words"]
            if is_whole and starts_phrase(words, count) and len(kept := _tidy(words[:count])) >= limit // 3:
                return kept
    if len(title) <= limit * _OVERRUN:
        return title
    return _tidy(words[: max(counts, default=2)])[: limit - 1] + "…"


def _starts_second_verb(words: list[str], at: int) -> bool:
    following = words[min(at + 1, len(words) - 1)]
    joins_verbs = words[at] in ("and", "or") and following in WORDS["verbs"] and following not in WORDS["things"]
    return joins_verbs and words[at - 1] not in WORDS["sending_verbs"]


def _starts_phrase(words: list[str], at: int) -> bool:
    is_participle = words[at].endswith("ing") and words[min(at + 1, len(words) - 1)] in WORDS["determiners"] and at > 4
    return words[at] in _PHRASE_STARTS or words[at - 1].endswith(",") or words[at][0] == "(" or is_participle


def _starts_conjunct(words: list[str], at: int) -> bool:
    return words[at] in ("and", "or") and words[at - 1].islower() and words[at - 1] not in WORDS["sending_verbs"]


def _tidy(words: list[str]) -> str:
    while len(words) > 1 and (words[-1].lower() in _LOOSE_ENDS or (words[-1] == "that" and len(words) > 3)):
        words.pop()
    text = " ".join(words).strip(" ,;:-")
    return text.replace('"', "") if text.count('"') % 2 else text
