"""A mail's subject as the name of a matter."""

import re

from mailday.reader.intents.lexicon import WORDS
from mailday.reader.intents.wording import shorten

_LONGEST_TOPIC = 44
_PARTS = re.compile(r"\[[^\]]{0,40}\]|^\(\w{1,20}\)|(?<![:!*])[:!*]++(?: |$)| -+ ")
_WORD = re.compile(r"\w+")
_CLAUSE_WORDS = WORDS["subjects"] - {"it"} | WORDS["auxiliaries"] - {"may", "am"} | WORDS["question_words"] | {"please"}


def topic_of(subject: str, names: frozenset[str] = frozenset()) -> str:
    """The subject less its tags, and in quotes if it is a sentence.

    Empty if it names no matter, like "Quick question", or only the people who have these `names`.
    """
    topic = " ".join(subject.split())
    start = 0
    for mark in _PARTS.finditer(topic):
        if not _says_nothing(topic[start : mark.start()], frozenset()):
            if mark.start() - start >= _LONGEST_TOPIC // 3 and len(topic) - start > _LONGEST_TOPIC:
                topic = topic[: mark.start()]
            break
        start = mark.end()
    topic = topic[start:].strip(" .!?:-*")
    if _says_nothing(topic, names):
        return ""
    words = _WORD.findall(topic.lower())
    is_order = words[0] in WORDS["verbs"] and not WORDS["determiners"].isdisjoint(words[1:2])
    topic = shorten(topic, _LONGEST_TOPIC)
    return f"“{topic}”" if is_order or not _CLAUSE_WORDS.isdisjoint(words) else topic


def _says_nothing(text: str, names: frozenset[str]) -> bool:
    return all(word in WORDS["empty_subjects"] or word in names for word in _WORD.findall(text.lower()))
