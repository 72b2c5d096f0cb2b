"""The few messages and records that may hold the answer: by words, by meaning, and by thread."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log
from typing import Any, Protocol

from msgspec import Struct

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.tracked import Tracked
from mailday.assistant.recall.asked import Asked, Term
from mailday.reader.reading import Mail, Reading
from mailday.text.facts import Context
from mailday.text.names import full_name, plain_words
from mailday.text.stems import root
from mailday.triage.identity import Me

_BY_WORDS, _BY_MEANING = 300, 12  # that are compared
_KEPT, _THREADS, _OF_A_THREAD, _RECORDS = 7, 3, 4, 3
_OF_A_SENDER = 2
_ALIKE = 0.6  # of a word's weight
_MEANING = 1.3
_OPENING = 6000  # characters
_MONTH = 30 * 86400


class MailIndex(Protocol):
    """The stored mail up to the clock."""

    @property
    def me(self) -> Me: ...

    def size(self) -> int: ...

    def holders(self, word: str) -> set[int]:
        """The messages that have it in any form."""

    def latest_from(self, word: str, limit: int) -> list[int]:
        """Of the messages whose sender has it in their name or address."""

    def times(self, keys: Iterable[int]) -> dict[int, float]: ...

    def nearness(self, question: str) -> dict[int, float]:
        """Of each recent message's meaning to the question's. Empty without the encoder."""

    def likeness(self, question: str, texts: Sequence[str]) -> Sequence[float]:
        """The same for texts. Zeros without the encoder."""

    def thread(self, key: int) -> set[int]: ...

    def mails(self, keys: Iterable[int]) -> list[Mail]: ...

    def context_of(self, reading: Reading) -> Context: ...

    def mail_id(self, key: int) -> str: ...


class Source(Struct):
    """A message with the records that it made, or a record that came from none."""

    mail: Mail | None
    records: list[Tracked[Any]]
    thread: int = 0
    nearness: float = 0
    parts: dict[str, set[str]] = {}


class Found(Struct):
    sources: list[Source]
    weights: dict[Term, float]  # they add up to 1
    unknown: float  # the weight of the words that no message has


def roots_of(text: str) -> set[str]:
    return set(map(root, plain_words(text)))


def coverage(roots: set[str], weights: dict[Term, float]) -> float:
    """How much of the question's words, by weight, these hold."""
    return sum(
        weight * (1 if has_term(roots, term) else _ALIKE * any(root(word) in roots for word in term.alike))
        for term, weight in weights.items()
    )


def missed_by(source: Source, found: Found) -> list[Term]:
    """The question's words that its thread has in no form."""
    thread = [one for one in found.sources if one is source or (one.thread and one.thread == source.thread)]
    roots = set[str]().union(*(words for one in thread for words in parts_of(one).values()))
    return [term for term in found.weights if not coverage(roots, {term: 1})]


def has_later_mail(tracked: Tracked[Any], found: Found) -> bool:
    """Whether its person has written since it last heard of them, though perhaps in another thread."""
    mails = (one.mail for one in found.sources if one.mail and one.mail.message.origin != "auto_reply")
    return any(
        one.message.author.email == tracked.who.email and one.reading.at > (tracked.heard or one.reading.at)
        for one in mails
    )


def has_term(roots: set[str], term: Term) -> bool:
    wanted = term.root
    return wanted in roots or (len(wanted) > 4 and any(one.startswith(wanted) for one in roots))


def record_words(tracked: Tracked[Any]) -> str:
    return f"{tracked.title_of(tracked.record)} {full_name(tracked.who)} {getattr(tracked.record, 'location', '')}"


def find(asked: Asked, index: MailIndex, agenda: Agenda) -> Found:
    holders, size = {term: index.holders(term.word) for term in asked.terms}, index.size()
    rarity = {term: log(1 + size / (len(keys) or 2)) for term, keys in holders.items()}
    weights = {term: one / (sum(rarity.values()) or 1) for term, one in rarity.items()}
    scores: dict[int, float] = defaultdict(float)
    for term, keys in holders.items():
        for key in keys:
            scores[key] += weights[term]
        for key in set[int]().union(*map(index.holders, term.alike)) - keys:
            scores[key] += _ALIKE * weights[term]
    nearness = index.nearness(asked.text)
    # Among equals, recent mail comes first. Only that has a nearness.
    best = sorted(scores, key=lambda key: (-round(scores[key], 1), key not in nearness, -key))[:_BY_WORDS]
    times = index.times([*best, *sorted(nearness, key=lambda key: -nearness[key])[:_BY_MEANING]])
    usual, now = sum(nearness.values()) / (len(nearness) or 1), agenda.now.timestamp()

    def promise(key: int) -> float:
        return scores.get(key, 0) + _MEANING * nearness.get(key, usual) - 0.08 * log(1 + (now - times[key]) / _MONTH)

    threads: dict[int, int] = {}
    for place, key in enumerate(sorted(times, key=lambda key: (-promise(key), key))[:_KEPT]):
        if place < _THREADS and key not in threads:
            others = index.times(index.thread(key))
            threads |= dict.fromkeys(sorted(others, key=others.__getitem__)[-_OF_A_THREAD:], key)
        threads.setdefault(key, key)
    # What somebody wrote last may settle the matter in other words.
    for term in (term for term in asked.terms if term.word.istitle()):
        threads = {key: key for key in index.times(index.latest_from(term.word, _OF_A_SENDER))} | threads
    sources = _with_records(index.mails(threads), agenda, asked, weights)
    for source in sources:
        if source.mail:
            source.thread, source.nearness = threads[source.mail.key], nearness.get(source.mail.key, usual)
    known = {
        term for term in weights if holders[term] or any(has_term(parts_of(one)["subject"], term) for one in sources)
    }
    return Found(sources, weights, sum(weight for term, weight in weights.items() if term not in known))


def parts_of(source: Source) -> dict[str, set[str]]:
    """The roots of the words in each part of it."""
    if not source.parts:
        source.parts = _parts(source)
    return source.parts


def _parts(source: Source) -> dict[str, set[str]]:
    records = " ".join(map(record_words, source.records))
    if not source.mail:
        return {"subject": roots_of(records), "sender": set(), "recipients": set(), "body": set()}
    message, forward = source.mail.message, source.mail.message.forward
    body = f"{message.text[:_OPENING]} {message.signature[:_OPENING]} {forward.text[:_OPENING] if forward else ''}"
    return {
        "subject": roots_of(message.subject),
        "sender": roots_of(f"{full_name(message.author)} {message.author.name} {message.author.email}"),
        "recipients": roots_of(" ".join(f"{one.name} {one.email}" for one in source.mail.reading.recipients[:8])),
        "body": roots_of(f"{body} {records}"),
    }


def _with_records(mails: list[Mail], agenda: Agenda, asked: Asked, weights: dict[Term, float]) -> list[Source]:
    """Each record goes with the first of these messages that it rests on. Others may match by themselves."""
    sources, alone = {mail.key: Source(mail, []) for mail in mails}, []
    for tracked in (one for one in agenda.everything() if not isinstance(one, TrackedSuggestion)):
        if key := next((key for key in tracked.messages if key in sources), None):
            sources[key].records += [tracked] * (len(sources[key].records) < 2 * _RECORDS)
        elif score := coverage(roots_of(record_words(tracked)), weights):
            start = getattr(tracked.record, "start", None)
            away = abs(start.toordinal() - min(asked.days or [agenda.now]).toordinal() - 0.4) if start else 0
            alone.append((-round(score, 1), away, tracked.record.id, tracked))
    return [*sources.values(), *(Source(None, [one[-1]]) for one in sorted(alone)[:_RECORDS])]
