"""Turns a stretch of a sentence into words fit for a title."""

from collections.abc import Iterable, Mapping

from mailday.language.facts import Mention
from mailday.language.intents.lexicon import END, FUNCTION_WORDS, WORDS
from mailday.language.intents.tokens import PAUSES, Sentence

LONGEST_TITLE = 64

_BEFORE_DEADLINES = frozenset(
    {
        "by",
        "before",
        "on",
        "until",
        "till",
        "than",
        "later",
        "no",
        "not",
        "at",
        "in",
        "within",
        "due",
        "or",
        "the",
        "sometime",
        "early",
    }
)
_DROPPED = frozenset({"please", "kindly", "just", "also", "quickly", "urgently", "possibly", "really", "*"})
_NEW_CLAUSE = WORDS["subjects"] | WORDS["auxiliaries"] | {"let", "please", "then", "lmk", "thanks"}
_BREAKS = (WORDS["prepositions"] - {"of", "off", "over"}) | {
    "and",
    "or",
    "that",
    "who",
    "which",
    "where",
    "you",
    "we",
    "using",
    "showing",
}
_LOOSE_ENDS = (
    (FUNCTION_WORDS - WORDS["particles"] - WORDS["pronouns"] - WORDS["pointers"] - WORDS["auxiliaries"])
    | PAUSES
    | {"on"}
)


def phrase_end(sentence: Sentence, start: int, end: int) -> int:
    """Where the main phrase from `start` gives way to reasons, conditions or another clause."""
    words = sentence.words
    at = start + 1
    while at < end:
        word, following = words[at], words[at + 1]
        if word == "(" and ")" in words[at : at + 12]:
            at = words.index(")", at)
        elif word == ",":
            if not _is_list_comma(sentence, start, at):
                return at
        elif word == "." and following != END and (len(words[at - 1]) == 1 or words[at - 1] in WORDS["abbreviations"]):
            pass
        elif word in PAUSES or word in (")", "<", "[") or "://" in word:
            return at
        elif word in ("and", "or") and (following in _NEW_CLAUSE or sentence.phrase_at("tell", at + 1)):
            return at
        elif word == "as" and following in WORDS["subjects"]:
            return at
        elif word in WORDS["subordinators"] and words[at - 1] not in WORDS["knowing_verbs"] | {"about", "on", "of"}:
            return at
        elif word in ("so", "but", "because", "since", "before") or (
            word == "if" and sentence.phrase_at("polite_condition", at) and words[at - 1] != "know"
        ):
            return at
        at += 1
    return end


def _is_list_comma(sentence: Sentence, start: int, at: int) -> bool:
    """As in "review, sign and return" or "your name, rank and number"."""
    ahead = sentence.words[at + 1 : at + 5]
    return (
        ahead[0] not in FUNCTION_WORDS
        and "and" in ahead[1:]
        and not sentence.is_capitalised(at + 1)
        or (at == start + 1 and ahead[0] in WORDS["deeds"])
    )


def timing_words(sentence: Sentence, mentions: Iterable[Mention]) -> set[int]:
    """The words that say when to act. A date that names a thing stays: "Friday's deck", "the slides from Monday"."""
    words = sentence.words
    dropped = {at for hit in sentence.hits if hit.label == "urgency" for at in range(hit.start, hit.end)}
    for mention in mentions:
        span = sentence.span(mention)
        start = span.start
        names_thing = words[min(span.stop, len(sentence))] == "'s" or (
            start > 0 and words[start - 1] in WORDS["naming_a_date"]
        )
        if mention.role in ("past", "passing") or (names_thing and mention.role != "deadline"):
            continue
        while start and words[start - 1] in _BEFORE_DEADLINES:
            start -= 1
        dropped.update(range(start, span.stop))
    return dropped


def reword(sentence: Sentence, start: int, end: int, swaps: Mapping[str, str], dropped: set[int], referent: str) -> str:
    """The words with pronouns swapped, the first bare "it" resolved, and manners and asides left out."""
    words = sentence.words
    pieces: list[str] = []
    in_aside = False
    shouted = sentence.text.isupper()
    for at in range(start, end):
        word, token = words[at], sentence.tokens[at]
        in_aside = word == "(" or (in_aside and words[at - 1] != ")")
        if in_aside or at in dropped or word in _DROPPED:
            continue
        if referent and is_pointer(sentence, at):
            pieces.append(f" {referent}")
            referent = ""
        elif word in swaps and token.strip() != "US":
            pieces.append(f" {swaps[word]}")
        elif word == "one" and words[at - 1] in ("this", "that"):
            continue
        else:
            pieces.append(token.lower() if shouted else token)
    return _tidy("".join(pieces).split())


def is_pointer(sentence: Sentence, at: int) -> bool:
    """Whether a word stands for a thing named elsewhere: "send this", but not "send this form"."""
    words = sentence.words
    word, following = words[at], words[at + 1]
    if word not in WORDS["pointers"]:
        return False
    if word in ("it", "them"):
        return True
    if word == "one":
        return words[at - 1] in WORDS["verbs"] | {"me", "us", "you"} and following != "of" and _ends_phrase(following)
    if word == "that" and (
        following in WORDS["subjects"] | WORDS["determiners"]
        or sentence.content(at - 1, at)
        and words[at - 1] not in WORDS["verbs"]
    ):
        return False
    return following == "one" or _ends_phrase(following)


def _ends_phrase(word: str) -> bool:
    return (
        word in FUNCTION_WORDS
        or word in WORDS["days"]
        or word in ("asap", "next", "done", "ready")
        or not word[0].isalnum()
    )


def shorten(title: str, limit: int = LONGEST_TITLE) -> str:
    """Drops whole trailing phrases until the title fits."""
    if len(title) <= limit:
        return title
    words = title[: limit + 12].split()
    fitting = [count for count in range(2, len(words)) if len(" ".join(words[:count])) <= limit]
    for breaks in (_BREAKS, WORDS["prepositions"]):
        for count in reversed(fitting):
            is_break = words[count].lower() in breaks or words[count - 1].endswith(",")
            if is_break and len(kept := _tidy(words[:count])) >= limit // 3:
                return kept
    return _tidy(words[: max(fitting, default=1)])[:limit] + "…"


def _tidy(words: list[str]) -> str:
    while len(words) > 1 and words[-1].lower() in _LOOSE_ENDS:
        words.pop()
    text = " ".join(words).strip(" ,;:-")
    return text.replace('"', "") if text.count('"') % 2 else text
