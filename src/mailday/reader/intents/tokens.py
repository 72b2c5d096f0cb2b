"""A sentence as tokens, with the phrases found in it."""

import re
from bisect import bisect_right
from itertools import accumulate

from mailday.reader.intents.lexicon import END, FUNCTION_WORDS, SPELLINGS, WORDS, Hit, find_phrases
from mailday.text.facts import Mention
from mailday.text.sentences import strip_bullet

# Each token keeps the space before it, so joining tokens gives the text back.
_TOKEN = re.compile(r" ?(?:https?://\S+|[$#@]?\w+(?:[-./@&:+]\w+|,\d{3})*%?|['’](?i:[stdm]|ll|re|ve)\b|--+|\S)")
_ASCII_TOKEN = re.compile(_TOKEN.pattern, re.ASCII)  # quicker
_LONGEST_SENTENCE = 600
_EMPTY_WORDS = FUNCTION_WORDS | WORDS["vague"] | WORDS["times"] | WORDS["lead_ins"]

PAUSES = frozenset(",;:-(.!?…")


class Sentence:
    """`tokens` are as written. `words` are the same in lower case and one spelling, and end with END."""

    __slots__ = ("hits", "is_item", "is_question", "labels", "paragraph", "text", "tokens", "words")

    def __init__(self, written: str, paragraph: int = 0) -> None:
        text = strip_bullet(written)
        self.is_item = len(text) < len(written)
        self.text = text[:_LONGEST_SENTENCE].rstrip()
        self.paragraph = paragraph
        self.tokens: list[str] = (_ASCII_TOKEN if self.text.isascii() else _TOKEN).findall(self.text)
        words = " ".join(self.tokens).lower().split()
        self.words: list[str] = [*map(SPELLINGS.get, words, words), END]
        self.hits = find_phrases(self.words)
        self.labels = {hit.label for hit in self.hits}
        self.is_question = "?" in words[-3:]

    def __len__(self) -> int:
        return len(self.tokens)

    def written(self, start: int, end: int) -> str:
        return "".join(self.tokens[start:end]).strip()

    def is_capitalised(self, at: int) -> bool:
        return at < len(self.tokens) and self.tokens[at].lstrip()[0].isupper()

    def phrase_at(self, label: str, at: int) -> Hit | None:
        """The longest phrase with this label that starts at a word."""
        if label not in self.labels:
            return None
        return next((hit for hit in reversed(self.hits) if hit.start == at and hit.label == label), None)

    def has(self, label: str, start: int, end: int) -> bool:
        return label in self.labels and any(hit.label == label and start <= hit.start < end for hit in self.hits)

    def skip(self, at: int, skipped: frozenset[str]) -> int:
        while self.words[at] in skipped:
            at += 1
        return at

    def content(self, start: int, end: int) -> list[str]:
        """The words that say what a stretch is about."""
        return [word for word in self.words[start:end] if word not in _EMPTY_WORDS and word[0].isalpha()]

    def span(self, mention: Mention) -> range:
        """The tokens of a date that was found in `text`."""
        ends = list(accumulate(map(len, self.tokens)))
        return range(bisect_right(ends, mention.at), bisect_right(ends, mention.at + len(mention.text) - 1) + 1)
