"""The general signs that a mail shows, whatever its wording: these are what the model weighs."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations, pairwise
from math import sqrt

from mailday.reader.bills.kinds import BillingEvidence, BillingKind
from mailday.reader.bills.phrases import fold
from mailday.text.datafiles import languages_in, read_toml

_STEM = 6  # letters
_FULL_FAMILY = 20  # signs
_LARGE_SUM = 10_000
_NEGATION_REACH = 3  # words
# What a sense turns into after "not": "we have not received" chases, and "you need not pay" puts at rest.
_NEGATED = {"paid": "late", "send": "late", "payout": "late", "must": "rest", "owe": "rest", "auto": "manual"}
_STANCES = {
    "debt": {"owe", "bill", "levy", "total", "share", "work"},
    "demand": {"pay", "send", "means", "must", "please", "threat"},
    "chasing": {"late", "threat", "reminder", "not"},
    "automatic": {"auto", "take", "card", "rest"},
    "settled": {"paid", "taken", "thanks", "rest"},
    "talk": {"they", "sell", "give", "quote", "office", "news", "if"},
    "other errand": {"gain", "order", "papers", "rate", "back"},
}


@cache
def _senses() -> dict[str, set[str]]:
    senses = defaultdict(set)
    for language in languages_in("billing/senses"):
        for sense, words in read_toml(f"billing/senses/{language}.toml").items():
            for word in fold(words).split():
                senses[word].add(sense)
    return dict(senses)


def _senses_in(words: list[str]) -> list[str]:
    """The senses of a run of words, in order. A sum of money has the sense `$`."""
    table, place, negated_until = _senses(), 0, 0
    found: list[str] = []
    while place < len(words):
        word, pair = words[place], table.get("_".join(words[place : place + 2]), set())
        senses = pair or table.get(word, {word} if word == "$" else set())
        found += sorted(_NEGATED.get(sense, sense) if place < negated_until else sense for sense in senses)
        place += 2 if pair else 1
        if "not" in senses or word == ",":
            negated_until = place + _NEGATION_REACH * (word != ",")
    return found


def signs_of(evidence: BillingEvidence, by_phrases: BillingKind | None) -> dict[str, float]:
    """Each sign with its strength. `by_phrases` is the kind that the firm phrases give."""
    # The signs of a family share a bounded strength, so that a wordy mail proves no more than a terse one.
    return {
        f"{family}: {sign}": strength * min(1, sqrt(_FULL_FAMILY / len(signs)))
        for family, strength, signs in _families(evidence, by_phrases)
        for sign in sorted(signs)
    }


def _families(evidence: BillingEvidence, by_phrases: BillingKind | None) -> Iterator[tuple[str, float, set[str]]]:
    subject = [] if evidence.is_reply else evidence.subject.words
    passage = subject + evidence.body.words[evidence.body.around_sum]
    sentences = [_senses_in(words) for words in passage]
    stems = [[word[:_STEM] for word in words] for words in passage]
    yield "form", 0.4, {f"phrases say {by_phrases}", *_form(evidence)}
    yield "cue", 0.3, {group for group in evidence.body.groups | evidence.subject.groups if evidence.says(group)}
    yield "label", 0.3, {field.group for field in evidence.sheet.fields}
    yield "subject", 0.6, {sense for senses in sentences[: len(subject)] for sense in senses}
    yield "sense", 0.5, {sense for senses in sentences for sense in senses}
    yield "by sum", 0.5, {sense for senses in sentences if "$" in senses for sense in senses}
    yield from _stances(evidence, sentences)
    yield "together", 0.35, {" ".join(pair) for senses in sentences for pair in combinations(sorted(set(senses)), 2)}
    yield "in turn", 0.5, {" ".join(pair) for senses in sentences for pair in pairwise(senses)}
    yield "word", 0.8, {word for words in stems for word in words}
    yield "words", 0.8, {" ".join(pair) for words in stems for pair in pairwise(words)}


def _stances(evidence: BillingEvidence, sentences: list[list[str]]) -> Iterator[tuple[str, float, set[str]]]:
    """How many different senses speak for a bill, and how many against. These hold where single words are too rare."""
    senses = {sense for one in sentences for sense in one}
    counts = {stance: len(senses & members) for stance, members in _STANCES.items()}
    yield "stance", 0.7, {f"{stance} {n}" for stance, count in counts.items() for n in range(1, min(count, 3) + 1)}
    yield "dated", 0.3, senses if evidence.last_day or evidence.deadline else set()


def has_large_sum(evidence: BillingEvidence) -> bool:
    """Such sums are talked about far more often than they are asked for in free words."""
    figures = evidence.sheet.figures
    return any(money.amount >= _LARGE_SUM and money.currency in ("USD", "EUR", "GBP") for money in figures)


def _form(evidence: BillingEvidence) -> Iterator[str]:
    sheet = evidence.sheet
    sums = [money for money in sheet.figures if money.currency]
    holds = {
        "reply": evidence.is_reply,
        "billing sender": evidence.billing_sender,
        "number": evidence.has_number,
        "deadline": evidence.deadline,
        "last day": evidence.last_day or evidence.deadline,
        "owed": evidence.owed,
        "no sum": not sums,
        "one sum": len({money.amount for money in sums}) == 1,
        "many sums": len({money.amount for money in sums}) > 3,
        "cents": any(money.amount % 1 for money in sums),
        "large sum": has_large_sum(evidence),
        "question": "?" in sheet.text,
    }
    return (name for name, value in holds.items() if value)
