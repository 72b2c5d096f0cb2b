"""Finding who, what and the effect in a typed rule: with the encoder, or with a small built-in model."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import cast, get_args
from zlib import crc32

import numpy as np

from mailday.reader.sentences.encoder import Floats, SentenceEncoder, softmax
from mailday.reader.sentences.wish import Mark, Part, Wish

SHIPPED = Path(__file__).with_name("weights")
TAGS = ("", *(f"{place} {mark}" for mark in get_args(Mark) for place in ("first", "next")))
HEADS = {
    "rule": ("", "rule"),
    "level": ("", "mute", "low", "important", "urgent", "level"),
    "reply": ("", "reply", "no-reply"),
    "category": (
        "",
        "billing",
        "meeting",
        "marketing",
        "notification",
        "followup",
        "internal",
        "spam",
        "urgent_customer",
        "not-marketing",
        "not-spam",
    ),
}
SHAPES = 4
FEATURES = 1 << 15
MOST_WORDS = 80

WORD = re.compile(r"[\w.+*-]*@[\w.-]*\w|\w+(?:\.\w+)*\.[a-z]{2,}\b|\w+(?:[-'’](?!s\b)\w+)*|['’]s\b|\S")
# The least chance of each answer, for the encoder and for the built-in model.
_SURE = {True: 0.6, False: 0.7}
_LEAST_SLIP = 5  # letters


def shape_of(word: str) -> int:
    return 3 if "@" in word or "." in word[1:] else 2 if word.isupper() and word[1:] else int(word[0].isupper())


def _hashed(names: Sequence[str]) -> list[int]:
    return [crc32(name.encode(errors="replace")) % FEATURES for name in names]


def sentence_features(words: Sequence[str]) -> list[int]:
    """The built-in model's. A word's first letters stand for its slips and endings."""
    plain = ["^", *(word.lower().replace("'", "").replace("’", "") for word in words), "$"]
    starts = [word[:4] for word in plain]
    gapped = [f"{one} * {other}" for at, one in enumerate(starts) for other in starts[at + 2 : at + 4]]
    return _hashed([*plain, *(f"{start}-" for start in starts), *map(" ".join, pairwise(starts)), *gapped])


def word_features(words: Sequence[str]) -> Iterator[list[int]]:
    plain = ["^", "^", "^", *(word.lower() for word in words), "$", "$"]
    shapes = [9, 9, 9, *map(shape_of, words), 9, 9]
    for at in range(3, len(plain) - 2):
        word, near = plain[at], [f"{step} {plain[at + step][:6]}" for step in range(-3, 3)]
        shaped = [f"shapes {shapes[at - 1 : at + 2]}", f"{plain[at - 1]} {shapes[at]}", f"{shapes[at]} {plain[at + 1]}"]
        pairs = [f"{step} {plain[at + step]} {plain[at + step + 1]}" for step in (-2, -1, 0, 1)]
        before = [f"after {earlier}" for earlier in dict.fromkeys(plain[3:at])]
        yield _hashed([f"={word}", f"-{word[-3:]}", f"-{word[-1]}", *near, *shaped, *pairs, *before])


def word_pieces(encoder: SentenceEncoder, words: Sequence[str]) -> tuple[list[int], list[int], list[int]]:
    """The pieces, the shape of each, and the place of each word's first."""
    pieces, shapes, firsts = [101], [0], []
    for word in words:
        own = encoder.tokenizer.encode(word.encode(errors="replace").decode(), add_special_tokens=False).ids[:6] or [
            100
        ]
        firsts.append(len(pieces))
        pieces, shapes = pieces + own, shapes + [shape_of(word)] * len(own)
    return [*pieces, 102], [*shapes, 0], firsts


class WishTagger:
    def __init__(self, base: Path | None, trained: Path = SHIPPED) -> None:
        with np.load(trained / ("encoder.npz" if base else "built-in.npz")) as saved:
            self._weights: dict[str, Floats] = {name: saved[name].astype(np.float32) for name in saved.files}
        self._encoder = SentenceEncoder(base, self._weights) if base else None

    def _scores(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """For the sentence's heads, and for each word's tag."""
        weights = self._weights
        if self._encoder is None:
            tags = [weights["tags"][features].sum(0) for features in word_features(words)]
            return weights["heads"][sentence_features(words)].sum(0), np.array(tags)
        pieces, shapes, firsts = word_pieces(self._encoder, words)
        (states,) = self._encoder.states([pieces], weights["shapes"][shapes])
        whole = np.concatenate([states.mean(0), states.max(0)])
        return whole @ weights["heads"] + weights["heads.bias"], states[firsts] @ weights["tags"] + weights["tags.bias"]

    def read(self, text: str) -> Wish:
        found = list(WORD.finditer(text))
        if not 0 < len(found) <= MOST_WORDS:
            return Wish()
        heads, tags = self._scores([word[0] for word in found])
        ends = np.cumsum([len(choices) for choices in HEADS.values()])[:-1]
        chances = [softmax(scores) for scores in np.split(heads, ends)]
        is_rule, *effects = (choices[one.argmax()] for choices, one in zip(HEADS.values(), chances, strict=True))
        tags = softmax(tags)
        # Whether a word is marked must be clear. Which of its kin it is matters less.
        is_marked = 1 - tags[:, 0]
        least = min(*(one.max() for one in chances), np.maximum(is_marked, 1 - is_marked).min() + 0.08)
        if not is_rule or least < _SURE[self._encoder is not None]:
            return Wish()
        return Wish(tuple(filter(None, effects)), tuple(self._parts(text, found, tags)))

    def _parts(self, text: str, words: list[re.Match[str]], chances: Floats) -> Iterator[Part]:
        """A run of marked words has the mark that is likeliest for all of it."""
        runs: list[list[int]] = []
        for place, one in enumerate(chances):
            if one[0] < 0.5 and runs and runs[-1][-1] == place - 1 and one[2::2].sum() > one[1::2].sum():
                runs[-1].append(place)
            elif one[0] < 0.5:
                runs.append([place])
        for run in runs:
            mark = cast(Mark, get_args(Mark)[chances[run, 1:].sum(0).reshape(-1, 2).sum(1).argmax()])
            start, end = words[run[0]].start(), words[run[-1]].end()
            spelled = re.sub(r"[a-z]+", self._spelled, text[start:end]) if mark.endswith("what") else ""
            yield Part(mark, start, end, spelled * (spelled != text[start:end]))

    def _spelled(self, found: re.Match[str]) -> str:
        """The base model's vocabulary serves as a dictionary. Names have capitals, and are left alone."""
        word, is_whole = found[0], not found.string[: found.start()][-1:].isalpha()
        if self._encoder is None or len(word) < _LEAST_SLIP or not is_whole:
            return word
        known = _dictionary(self._encoder)
        if not known.isdisjoint((word, word.removesuffix("s"), word.removesuffix("ed"), word.removesuffix("ing"))):
            return word
        alike = sorted(one for one in known if one[0] == word[0] and abs(len(one) - len(word.removesuffix("s"))) <= 1)
        swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1))
        mended = [one for one in swapped if {one, one.removesuffix("s")} & known]
        return next(iter(mended or get_close_matches(word.removesuffix("s"), alike, 1, 0.87)), word)


@cache
def _dictionary(encoder: SentenceEncoder) -> frozenset[str]:
    return frozenset(word for word in encoder.tokenizer.get_vocab() if word.isalpha())


@cache
def wish_tagger(base: Path | None) -> WishTagger:
    return WishTagger(base)
