"""Noun phrases, and what "it" stands for."""

import re
from collections.abc import Iterator
from itertools import takewhile

from mailday.language.intents.lexicon import FUNCTION_WORDS, WORDS
from mailday.language.intents.tokens import Sentence

_ARTICLES = frozenset({"the", "a", "an", "my", "our", "your", "this", "these", "his", "her", "their"})
_NOT_IN_NOUNS = FUNCTION_WORDS - {"first"} | {"needs", "looks", "seems", "shows", "says", "came", "went", "got", "sent"}
_LONGEST_NOUN_PHRASE = 5
_SENTENCES_BACK = 3
_TAGS = re.compile(
    r"^(?:\[[^\]]{0,40}\] ?|(?:urgent|reminder|action required|action needed|important|fyi|question) ?[:!-]+ ?)+", re.I
)


def topic_of(subject: str) -> str:
    """The subject as the name of a matter; empty if it names none, like "Quick question"."""
    topic = _TAGS.sub("", " ".join(subject.split())).strip(" .!?:-*")
    return "" if WORDS["empty_subjects"].issuperset(re.findall(r"\w+", topic.lower())) else topic


def noun_phrases(sentence: Sentence, start: int, end: int) -> Iterator[range]:
    """Each article with the words that it leads: "the revised Q3 forecast"."""
    words = sentence.words
    for article in range(start, end):
        if words[article] not in _ARTICLES:
            continue
        stop = article + 1
        while stop < min(end, article + 1 + _LONGEST_NOUN_PHRASE) and _is_in_noun(words[stop], words[stop - 1]):
            stop += 1
        last_thing = max((at for at in range(article + 1, stop) if words[at] in WORDS["things"]), default=stop - 1)
        if sentence.content(article, last_thing + 1) and words[last_thing] not in WORDS["times"]:
            yield range(article, last_thing + 1)


def _is_in_noun(word: str, before: str) -> bool:
    if word in _NOT_IN_NOUNS or not (word[0].isalnum() or word == "'s" or word[0] == "#") or "://" in word:
        return False
    is_verb = word.endswith("ed") and before not in _ARTICLES and before != "'s"
    return not is_verb and not (word in WORDS["days"] and before not in _ARTICLES)


def definite(sentence: Sentence, phrase: range) -> str:
    article = "your" if sentence.words[phrase.start] == "your" else "the"
    return f"{article} {sentence.written(phrase.start + 1, phrase.stop)}"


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
    return topic or (definite(*phrases[0]) if phrases else "")


def list_under(sentences: list[Sentence], index: int) -> list[Sentence]:
    """The items of the list that a sentence heads."""
    if not sentences[index].text.endswith(":"):
        return []
    return list(takewhile(lambda sentence: sentence.is_item, sentences[index + 1 :]))
