"""Who a sentence speaks to, and whom it names."""

import re
from functools import partial
from itertools import groupby

from mailday.core.records import Contact
from mailday.reader.intents.forms import Clause
from mailday.reader.intents.lexicon import END, FUNCTION_WORDS, WORDS
from mailday.reader.intents.tokens import PAUSES, Sentence
from mailday.text.names import full_name

_COMMON_WORDS = frozenset().union(*WORDS.values())
_COMMON_ENDING = re.compile(r"[a-z]{4}(?:ly|ing|ed|tion|ment|ness|ance|ity|ive|ous|ward|ise)$")
_BEFORE_NAMES = WORDS["lead_ins"] | WORDS["greetings"] | WORDS["honorifics"] | {",", ".", "-"}
_BETWEEN_NAMES = frozenset({",", "and", "&", "/"})
_AFTER_NAMES = frozenset({",", "-", ":", "!", ";", END})
_NO_NAMES = FUNCTION_WORDS | WORDS["crowds"] | {END}
_SENTENCES_BACK = 2
_MOST_RECIPIENTS = 50
_LONGEST_NAME = 3


class People:
    """Reads names, knowing those of the people that the message went to."""

    def __init__(self, recipients: tuple[Contact, ...]) -> None:
        self._recipients = [(full_name(each).lower().split(), each) for each in recipients[:_MOST_RECIPIENTS]]
        self._known = {word for name, _ in self._recipients for word in name} - _NO_NAMES

    def greeted(self, sentence: Sentence) -> tuple[str, ...] | None:
        """The names that open a sentence: none for "Hi all", and None if it opens with no one."""
        at = sentence.skip(0, _BEFORE_NAMES)
        is_greeting = not WORDS["greetings"].isdisjoint(sentence.words[:at])
        if sentence.words[at] in WORDS["crowds"] and sentence.words[at + 1] in _AFTER_NAMES:
            return ()
        names, end = self._names(sentence, at, trusted=is_greeting)
        if not names:
            return None
        mark = sentence.words[end]
        if is_greeting or mark in (",", "-") or sentence.words[at][0] == "@":
            return names
        is_heading = mark == ":" and end + 1 == len(sentence)
        return names if is_heading or (mark in _AFTER_NAMES and sentence.words[at] in self._known) else None

    def addressed(self, sentence: Sentence, clause: Clause) -> tuple[str, ...]:
        """The names that one clause speaks to: just before it, at its end, or as in "Can Jonah take this?"."""
        words = sentence.words
        before = clause.start - 1 - (words[clause.start - 1] in (",", "-", ":"))
        last = clause.end - 1 - (words[clause.end - 1] in PAUSES)
        if before >= 0 and self._is_known(words[before]):
            while before > 1 and words[before - 1] in _BETWEEN_NAMES and self._is_known(words[before - 2]):
                before -= 2
            if before == 0 or words[before - 1] in PAUSES or words[before - 1] in _BEFORE_NAMES:
                return self._names(sentence, before)[0]
        if last > clause.body and words[last - 1] == "," and self._is_known(words[last]):
            return self._names(sentence, last)[0]
        return self.third_person(sentence, clause)[0]

    def _is_known(self, word: str) -> bool:
        return word in self._known or word[0] == "@"

    def third_person(self, sentence: Sentence, clause: Clause) -> tuple[tuple[str, ...], int]:
        """For "Can Jonah take this?", the names and where the verb is."""
        if sentence.words[clause.start] in ("can", "could") and clause.form == "question":
            names, end = self._names(sentence, clause.start + 1)
            verb = sentence.skip(end, WORDS["fillers"])
            if names and sentence.words[verb] in WORDS["deeds"]:
                return names, verb
        return (), clause.body

    def delegate(self, sentence: Sentence, clause: Clause) -> Contact | None:
        """The named person to whom the reader is to pass something."""
        words, verb = sentence.words, clause.body
        if words[verb] in WORDS["asking_verbs"] or words[verb : verb + 2] == ["loop", "in"]:
            at = verb + 1 + (words[verb] == "loop")
            end = self._name_end(sentence, at)
            hands_over = words[verb] == "loop" or words[end + (words[end] == "to")] in WORDS["deeds"]
            return self._contact(sentence, at, end) if end > at and hands_over else None
        if words[verb] not in WORDS["passing_verbs"] or words[verb + 1] in ("me", "us"):
            return None
        # "Send your list to Priya" is the reader's own work; "send this on to Priya" passes something.
        if words[verb] in ("send", "give", "transfer") and not {*words[verb + 1 : verb + 3]} & {
            *WORDS["pointers"],
            "attached",
        }:
            return None
        for at in range(verb + 2, clause.end):
            if words[at - 1] == "to" and (end := self._name_end(sentence, at)) > at:
                return self._contact(sentence, at, end)
        return None

    def _contact(self, sentence: Sentence, start: int, end: int) -> Contact:
        name = sentence.written(start, end).lstrip("@")
        email = next((word for word in sentence.words[start : end + 5] if "@" in word[1:]), "")
        if not email:
            spoken = set(name.lower().split())
            email = next((contact.email for words, contact in self._recipients if spoken <= set(words)), "")
        return Contact("" if "@" in name else name, email)

    def _names(self, sentence: Sentence, at: int, *, trusted: bool = False) -> tuple[tuple[str, ...], int]:
        """A run such as "Ann, Bo and Cy", and where it ends."""
        names: list[str] = []
        end = at
        while (name_end := self._name_end(sentence, at, trusted=trusted and not names)) > at:
            if names and sentence.words[name_end] not in _AFTER_NAMES | _BETWEEN_NAMES and sentence.words[end] == ",":
                break  # "Sam, Priya has left"
            names.append(sentence.written(at, name_end).lstrip("@"))
            end = name_end
            at = sentence.skip(end, _BETWEEN_NAMES)
        return tuple(names), end

    def _name_end(self, sentence: Sentence, start: int, *, trusted: bool = False) -> int:
        word = sentence.words[start]
        if "@" in word and len(word) > 1:
            return start + 1
        is_greeted = trusted and sentence.is_capitalised(start) and word not in _NO_NAMES
        if not (is_greeted or word in self._known or self._looks_like_name(sentence, start)):
            return start
        end = start + 1
        while end - start < _LONGEST_NAME and self._looks_like_name(sentence, end):
            end += 1
        return end

    def _looks_like_name(self, sentence: Sentence, at: int) -> bool:
        return _is_proper(sentence, at) or (sentence.is_capitalised(at) and sentence.words[at] in self._known)


def _is_proper(sentence: Sentence, at: int) -> bool:
    word = sentence.words[at]
    if not sentence.is_capitalised(at) or not word.replace("-", "").isalpha():
        return False
    return not (word in _COMMON_WORDS or sentence.tokens[at].isupper() or _COMMON_ENDING.search(word))


def person_before(sentences: list[Sentence], index: int, before: int) -> str:
    """The one person named just before a word of a sentence. Empty if there is none, or a choice."""
    names = set()
    for sentence in sentences[max(0, index - _SENTENCES_BACK) : index + 1]:
        words = sentence.words
        end = before if sentence is sentences[index] else len(sentence)
        for is_name, run in groupby(range(end), key=partial(_is_proper, sentence)):
            first, *rest = run
            stop = first + len(rest) + 1
            is_subject = words[stop] in WORDS["human_verbs"]
            if is_name and (words[first - 1] not in WORDS["before_places"] if first else is_subject):
                names.add(sentence.written(first, stop))
    return names.pop() if len(names) == 1 else ""
