"""Cuts a text into words and phrases, each with its role from words.toml. What has no role there is a name."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from importlib.resources import files

from mailday.text.money import find_figures

_PIECE = re.compile(r"\d{1,2}(?::\d\d)? ?(?:[ap]m|o'clock)\b|\d+:\d+|[^\W_]+(?:'[^\W_]+)?|\S", re.IGNORECASE)
_DOTTED = re.compile(r"(?<=[\d ])([apAP])\.[mM]\.(?=( [A-Z]|$)?)")
_CONTRACTIONS = {"can't": "cannot", "won't": "will not", "it's": "it is", "that's": "that is", "there's": "there is"}
_ENDINGS = {"n't": " not", "'re": " are", "'ve": " have", "'ll": " will", "'d": " would", "'s": ""}
_MARKS = {",": "comma", ":": "listing", "(": "which", ")": "comma", ";": "but", "—": "comma", "–": "comma", "&": "and"}
_SILENT = "\"'“”#…"
_LONGEST_PHRASE = 5


@dataclass
class NarrativeToken:
    text: str
    stem: str
    role: str = "name"
    meaning: str = ""
    amount: Decimal | None = None  # its currency is the meaning
    days: frozenset[date] = frozenset()  # what a day may mean
    minutes: frozenset[int] = frozenset()  # what a clock time may mean, from midnight

    def means(self, role: str, *meanings: str) -> bool:
        return self.role == role and (not meanings or self.meaning in meanings)

    @property
    def is_plural(self) -> bool:
        return self.text.endswith("s") and not self.text.endswith(("'s", "ss"))


def stem_of(word: str) -> str:
    """Without -s, -ing and -al, but with -ed: "signed" says something that "sign" does not."""
    word = word.casefold()
    if word.endswith("ies") and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith("ss") and len(word) > 3:
        word = word[:-1]
    for ending in ("ing", "al"):
        if word.endswith(ending) and len(word) > 5 and word not in ("evening", "meeting", "nothing", "clearing"):
            word = word.removesuffix(ending)
    if len(word) > 3 and word.isalpha() and word != "note":
        word = word[:-1] if word[-1] in ("e", word[-2]) else word
    return word


@cache
def _phrases() -> dict[tuple[str, ...], tuple[str, str]]:
    roles = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))
    return {
        tuple(map(stem_of, phrase.split())): (role, meaning)
        for role, meanings in roles.items()
        for meaning, phrases in meanings.items()
        for phrase in phrases.split(",")
    }


def pieces(text: str) -> list[NarrativeToken]:
    """Sums, marks and single words."""
    text = _DOTTED.sub(lambda found: f"{found[1]}m" + "." * (found[2] is not None), text.replace("’", "'"))
    tokens: list[NarrativeToken] = []
    at = 0
    for money in find_figures(text):
        tokens += _words(text[at : money.at])
        tokens.append(NarrativeToken(text[money.at : money.end], "", "money", money.currency, money.amount))
        at = money.end
    return [*tokens, *_words(text[at:])]


def _words(text: str) -> Iterator[NarrativeToken]:
    for found in _PIECE.finditer(text):
        piece, before, after = found[0], text[found.start() - 1 : found.start()], text[found.end() : found.end() + 2]
        if piece in ("-", "–"):
            if after.strip()[:1].isdigit():
                if not before.isalpha() or text[: found.start()].lower().endswith(("am", "pm", "noon")):
                    yield NarrativeToken(piece, piece, "glue", "to")
            elif piece == "–" or not before.strip():
                yield NarrativeToken(piece, piece, "link", "comma")
        elif piece in ".!?":
            yield NarrativeToken(piece, piece, "stop")
        elif piece in _MARKS:
            yield NarrativeToken(piece, piece, "link", _MARKS[piece])
        elif piece not in _SILENT:
            words = _spelled_out(piece).split() if piece[0].isalpha() else [piece]
            yield from (NarrativeToken(piece if len(words) == 1 else word, stem_of(word)) for word in words)


def _spelled_out(word: str) -> str:
    word = _CONTRACTIONS.get(word.lower(), word)
    return next((word.removesuffix(short) + long for short, long in _ENDINGS.items() if word.endswith(short)), word)


def with_roles(words: list[NarrativeToken]) -> list[NarrativeToken]:
    """Joins words into the longest phrases known."""
    tokens: list[NarrativeToken] = []
    at = 0
    while at < len(words):
        token, length = words[at], 1
        for size in range(min(_LONGEST_PHRASE, len(words) - at), 0, -1):
            run = words[at : at + size]
            known = _phrases().get(tuple(word.stem for word in run))
            if known and all(word.role == "name" for word in run):
                token, length = (
                    NarrativeToken(" ".join(w.text for w in run), " ".join(w.stem for w in run), *known),
                    size,
                )
                break
        if token.role == "name" and token.text.isdecimal():
            token = NarrativeToken(token.text, token.stem, "number", token.text[:12])
        tokens.append(token)
        at += length
    return tokens
