"""A bullet's text as words, numbers, marks and values, and a cursor for the grammar to read them with."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mailday.triage.rules.vocabulary import base_forms, longest

_TOKEN = re.compile(
    r"""
      (?<!`)`++(?P<code>[^`]++)`+
    | ["“”„«](?P<quoted>[^"“”»]*+)["“”»]
    | (?<!\w)['‘](?P<single>(?:[^'’]|(?<=\w)['’](?=\w)){1,200}+)['’](?!\w)
    | (?P<tag>\[[^\[\]]++\])
    | (?P<abbreviation>\b(?i:e\.g\.?|i\.e\.?|etc\.(?!\ [A-Z])|and/or))
    | <?(?P<address>[\w.+*%-]{0,64}+@(?:[\w*-]++(?:\.[\w*-]++)*+)?)>?
    | (?P<domain>(?:(?<![\w)`"])\*?\.|(?:[\w-]{1,63}+\.){1,9})[a-zA-Z]{2,}+(?![\w-]))
    | (?P<range>(?<=\d)[-–](?=\d))
    | (?P<number>\d{1,9}+(?!\w))
    | (?P<word>[^\W_]++(?:['’][^\W_]++)?)
    | (?P<minus>(?<!\w)[-−](?=\d)|-=)
    | (?P<mark>-+>|=+>|[<>+=]=|--+|~~|\.\.\.|(?<!\w)-|[^\s*_'’\\-])
    """,
    re.VERBOSE,
)
_MARKS = {"≥": ">=", "⩾": ">=", "≤": "<=", "⩽": "<=", "==": "=", "+=": "+", "≈": "~", "/": "or", "|": "or", "&": "and"}
_MARKS |= {"!": ".", "...": "etc", "…": "etc"}
_ARROWS = "→⇒⟶➔➜➡⟹"
_ABBREVIATIONS = {"e.g": "eg", "i.e": "eg", "etc": "etc", "and/or": "or"}
_CONTRACTIONS = {"re": "be", "m": "be", "ll": "will", "ve": "have"}
_NEGATED = {"won": "will", "can": "can", "shan": "shall"}
_HAS_IS = ("it", "that", "he", "she", "there", "who", "what")
_NOT_PLURAL = ("this", "its", "his", "plus", "minus", "bonus", "always", "yes", "ics", "ones", "towards")
_CODED_EFFECT = re.compile(r"(?i)needs_reply\b|priority\W*+(?:\d|$)|category\s*+[=:]|(?:true|false)$")


class RuleToken(NamedTuple):
    kind: Literal["word", "number", "mark", "value", "subject"]
    word: str  # as the vocabulary spells it; empty for a value
    text: str  # as written; a value's content
    start: int
    end: int
    code: bool = False  # a value in back-ticks


def tokenize(text: str, offset: int = 0) -> list[RuleToken]:
    return [token for match in _TOKEN.finditer(text) for token in _tokens(match, offset)]


def _tokens(match: re.Match[str], offset: int) -> Iterator[RuleToken]:
    kind = match.lastgroup or ""
    text, span = match[kind], (offset + match.start(), offset + match.end())
    if kind == "word":
        if text.lower() == "zero":
            yield RuleToken("number", "0", text, *span)
        else:
            yield from (RuleToken("word", word, text, *span) for word in _words(text.lower()))
    elif kind == "number":
        yield RuleToken("number", text, text, *span)
    elif kind in ("abbreviation", "range", "minus"):
        word = {"range": "to", "minus": "minus"}.get(kind) or _ABBREVIATIONS[text.lower().rstrip(".")]
        yield RuleToken("word", word, text, *span)
    elif kind == "mark":
        if word := _mark(text):
            yield RuleToken("mark", word, text, *span)
    elif kind == "code" and _CODED_EFFECT.match(text):
        yield from tokenize(text, offset + match.start(kind))
    elif kind in ("quoted", "single") and text[-1:] in (",", ".") and text[-2:-1].isalnum():
        # American style puts the sentence's punctuation inside the quotes.
        yield RuleToken("value", "", text[:-1], *span)
        if text[-1] == "," or match.string[match.end() : match.end() + 2].strip()[:1].isupper():
            yield RuleToken("mark", text[-1], text[-1], span[1], span[1])
    else:
        emphasised = kind == "address" and text[0] == text[-1] == "*" and "*@" not in text and "@*" not in text
        yield RuleToken("value", "", text.strip("*") if emphasised else text, *span, code=kind == "code")


def _mark(text: str) -> str:
    if text in _ARROWS or (len(text) > 1 and text.endswith(">")):
        return "->"
    if text in ("–", "—") or not text.strip("-"):
        return "—"
    return _MARKS.get(text, text if text.isascii() or text in "€£¥“”" else "")  # other symbols are decoration


def _words(written: str) -> list[str]:
    word, _, clitic = written.replace("’", "'").partition("'")
    if clitic == "t":
        return [*_words(_NEGATED.get(word, word[:-1])), "not"]
    if word in ("", "a", "an", "the"):
        return []
    if word not in base_forms() and len(word) > 3 and word not in _NOT_PLURAL and not word.endswith("ss"):
        word = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    verb = "be" if clitic == "s" and word in _HAS_IS else _CONTRACTIONS.get(clitic, "")
    return f"{base_forms().get(word, word)} {verb}".split()


class Cursor:
    """A position in some tokens. A production that fails puts `at` back where it found it."""

    def __init__(self, tokens: Sequence[RuleToken]) -> None:
        self.tokens = tokens
        self.words = [token.word for token in tokens]
        self.at = 0

    @property
    def done(self) -> bool:
        return self.at >= len(self.tokens)

    @property
    def word(self) -> str:
        return "" if self.done else self.words[self.at]

    def peek(self, kind: str) -> RuleToken | None:
        return self.tokens[self.at] if not self.done and self.tokens[self.at].kind == kind else None

    def literal(self, *words: str) -> bool:
        found = not self.done and self.word in words
        self.at += found
        return found

    def sees(self, *names: str) -> bool:
        return any(longest("words", name, self.words, self.at)[0] for name in names)

    def take(self, *names: str) -> bool:
        """Pass the longest phrase of these word lists."""
        start = self.at
        self.at = max(longest("words", name, self.words, start)[1] for name in names)
        return self.at > start

    def skip(self, *names: str) -> None:
        while self.take(*names):
            pass

    def sees_in(self, table: str) -> str | None:
        return longest(table, None, self.words, self.at)[0]

    def choose(self, table: str) -> str | None:
        """Pass the longest phrase of a table, and return its key."""
        key, self.at = longest(table, None, self.words, self.at)
        return key

    def back(self, at: int) -> None:
        self.at = at


def mentions(tokens: Sequence[RuleToken], table: str, only: str | None = None) -> bool:
    words = [token.word for token in tokens]
    return any(longest(table, only, words, at)[0] for at in range(len(words)))
