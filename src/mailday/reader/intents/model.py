"""The linear sentence model: its features, and its scores from the shipped weights."""

import math
from functools import cache
from itertools import combinations, pairwise, repeat
from typing import Literal

from mailday.reader.intents.forms import Clause
from mailday.reader.intents.lexicon import DATA, FUNCTION_WORDS, WORDS, read_lines
from mailday.reader.intents.meetings import names_time
from mailday.reader.intents.tokens import Sentence

Head = Literal["asks", "promises"]
BIAS = "<bias>"
_CUE_CLASSES = ("reader", "author", "others", "wishing", "meeting_words", "moments", "things")
_SHAPES = {word: name.upper() for name in ("times", "verbs", "deeds", "meeting_words") for word in WORDS[name]}


def features(sentence: Sentence, clauses: list[Clause]) -> tuple[list[str], list[str]]:
    """The sentence's terms and its grammar cues; each once, in a fixed order.

    Terms are words, pairs of words next to each other or one apart, and runs of three words' classes.
    """
    words = sentence.words
    shapes = ["^", *map(_shape, words)]
    terms = [*words, *map(" ".join, pairwise(words)), *map(" _ ".join, zip(["^", *words], words[1:], strict=False))]
    terms += map("~".join, zip(shapes, shapes[1:], shapes[2:], strict=False))
    cues = [BIAS, f"<first>{words[0]}", f"<length>{len(words).bit_length()}"]
    cues += [f"<phrase>{hit.label}" for hit in sentence.hits]
    classes = [name for name in _CUE_CLASSES if not WORDS[name].isdisjoint(words)]
    cues += [f"<has>{name}" for name in classes]
    cues += [f"<has>{first} {second}" for first, second in combinations(classes, 2)]
    for form, start, body, end in clauses:
        cues.append(f"<{form}>")
        if form != "statement":
            cues += [f"<opener>{words[start]}", f"<verb>{words[body]}"]
            if words[body] in WORDS["deeds"]:
                cues.append(f"<{form}>deed")
            if names_time(words[body:end]):
                cues.append(f"<{form}>time")
            cues += [f"<{form}>{word}" for word in ("me", "you", "we", "if") if word in words]
    return list(dict.fromkeys(terms)), list(dict.fromkeys(cues))


def _shape(word: str) -> str:
    if word in FUNCTION_WORDS or not word[0].isalnum():
        return word
    return _SHAPES.get(word) or ("NUMBER" if word[0].isdigit() else "WORD")


def term_value(count: int) -> float:
    """What each of a sentence's terms counts for: a long sentence must not outweigh its grammar."""
    return 1 / math.sqrt(count)


@cache
def _weights(head: Head) -> dict[str, float]:
    rows = (line.split("\t") for line in read_lines(DATA / f"{head}.tsv"))
    return {feature: float(weight) for weight, feature in rows}


def probability(head: Head, sentence: Sentence, clauses: list[Clause]) -> float:
    return score(_weights(head), sentence, clauses)


def score(weights: dict[str, float], sentence: Sentence, clauses: list[Clause]) -> float:
    terms, cues = features(sentence, clauses)
    total = sum(map(weights.get, terms, repeat(0.0))) * term_value(len(terms)) + sum(
        map(weights.get, cues, repeat(0.0))
    )
    return 1 / (1 + math.exp(-total))
