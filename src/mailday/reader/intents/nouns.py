"""Noun phrases, and what "it" stands for."""

from collections.abc import Iterator
from itertools import takewhile

from mailday.reader.intents.lexicon import FUNCTION_WORDS, WORDS
from mailday.reader.intents.tokens import Sentence

_OWNERS = frozenset({"my", "our", "your", "his", "her", "their"})
_ARTICLES = _OWNERS | {"the", "a", "an", "this", "these"}
_NOUNS = WORDS["things"] | WORDS["meetings"] | WORDS["ing_nouns"] | WORDS["incomplete_nouns"]
_NOT_IN_NOUNS = FUNCTION_WORDS - {"first"} | WORDS["finite_verbs"]
_ONLY_VERBS = WORDS["verbs"] - _NOUNS - WORDS["verbs_and_nouns"]
_NO_HEADS = WORDS["times"] | WORDS["adjectives"] | WORDS["pointing_words"] | WORDS["vague"] - _NOUNS - {"work"} | {"'s"}
_LONGEST_NOUN_PHRASE = 5
_SENTENCES_BACK = 3


def noun_phrases(sentence: Sentence, start: int, end: int) -> Iterator[range]:
    """Each article with the words that it leads: "the revised Q3 forecast", "a copy of the lease"."""
    words = sentence.words
    for article in range(start, end):
        if words[article] not in _ARTICLES or not (stop := _noun_end(sentence, article + 1, end)):
            continue
        is_incomplete = words[stop - 1] in WORDS["incomplete_nouns"] and words[stop] in ("on", "for", "about")
        is_named = words[stop] in ("with", "for") and sentence.is_capitalised(stop + 1)
        if words[stop] == "of" or is_incomplete or (is_named and words[stop + 1] not in WORDS["times"]):
            stop = _noun_end(sentence, stop + 1 + (words[stop + 1] in _ARTICLES), end) or stop
        yield range(article, stop)


def _noun_end(sentence: Sentence, first: int, end: int) -> int:
    """Where the run of adjectives and nouns from `first` ends; 0 if it holds no noun."""
    words = sentence.words
    stop = first
    while stop < min(end, first + _LONGEST_NOUN_PHRASE) and _is_in_noun(sentence, stop, first):
        stop += 1
    if words[stop - 1] not in _NOUNS and not sentence.is_capitalised(stop - 1):
        stop = max((at + 1 for at in range(first, stop) if words[at] in WORDS["things"]), default=stop)
    while stop > first and words[stop - 1] in _NO_HEADS:
        stop -= 1
    return stop if stop > first and any(word[0].isalpha() for word in words[first:stop]) else 0


def _is_in_noun(sentence: Sentence, at: int, first: int) -> bool:
    word = sentence.words[at]
    if word in _NOT_IN_NOUNS or not (word[0].isalnum() or word == "'s" or word[0] == "#") or "://" in word:
        return False
    if at == first or sentence.words[at - 1] == "'s":
        return True
    if word in WORDS["days"]:
        return False
    # A bare verb agrees only with a plural: "the refunds come", but "the boiler repair".
    is_bare_verb = word in _ONLY_VERBS and sentence.words[at - 1].endswith("s")
    is_verb = is_bare_verb or word.endswith(("ed", "ing", "ly"))
    is_modifier = sentence.words[at - 1] in WORDS["adjectives"] or sentence.is_capitalised(at)
    return word in _NOUNS or is_modifier or not is_verb


def definite(sentence: Sentence, phrase: range) -> str:
    """The phrase as both writer and reader would say it: "my attached draft" is "the draft"."""
    pieces = (
        " the" if word in _OWNERS or word in ("this", "these") else sentence.tokens[at]
        for at in phrase[1:]
        if (word := sentence.words[at]) not in WORDS["pointing_words"]
    )
    return "the" + "".join(pieces)


def best_noun(sentence: Sentence, start: int, end: int) -> str:
    """The noun phrase that says most about a stretch; empty if none says enough to stand alone."""

    def weight(phrase: range) -> int:
        content = sentence.content(phrase.start, phrase.stop)
        has_name = any(map(sentence.is_capitalised, phrase[1:]))
        return min(len(content), 2) + has_name + len(WORDS["things"].intersection(content) - WORDS["generic"])

    phrase = max(noun_phrases(sentence, start, end), key=weight, default=None)
    return definite(sentence, phrase) if phrase and weight(phrase) > 1 else ""


def antecedent(sentences: list[Sentence], index: int, before: int, topic: str) -> str:
    """What a pronoun at word `before` of a sentence most likely stands for; empty if nothing is in sight."""
    phrases = [
        (sentence, phrase)
        for sentence in reversed(sentences[max(0, index - _SENTENCES_BACK) : index + 1])
        for phrase in noun_phrases(sentence, 0, before if sentence is sentences[index] else len(sentence))
    ]
    in_topic = set(topic.lower().split())
    for sentence, phrase in phrases:
        head = sentence.words[phrase.stop - 1]
        if head in WORDS["things"] or head in in_topic:
            # "The draft" says less than a subject that names the draft.
            return topic if len(phrase) == 2 and head in in_topic and len(in_topic) > 1 else definite(sentence, phrase)
    near = (definite(sentence, phrase) for sentence, phrase in phrases if sentence in sentences[index - 1 : index + 1])
    return topic or next(near, "")


def list_under(sentences: list[Sentence], index: int) -> list[Sentence]:
    """The items of the list that a sentence heads."""
    if not sentences[index].text.endswith(":"):
        return []
    return list(takewhile(lambda sentence: sentence.is_item, sentences[index + 1 :]))
