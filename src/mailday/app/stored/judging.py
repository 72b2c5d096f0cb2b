"""Giving triage what the store knows."""

from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache, partial

from mailday.core.codec import convert, decode
from mailday.reader.reading import Reading, topic_of
from mailday.store import answers, journal, people
from mailday.store.database import Database
from mailday.triage.corrections import Lesson, Lessons, name_of
from mailday.triage.habits import OFTEN, REMEMBERED, Correspondence, PastMessage
from mailday.triage.identity import Me
from mailday.triage.judge import Judge
from mailday.triage.opinions import Opinion
from mailday.triage.rules import Rules, stock_bullets

_MONTH = 30 * 24 * 3600
_THREAD_MEMORY = _MONTH
_MONTHS_KEPT = 2000  # over all senders


class _StoredHistory:
    """Read a month at a time, so that judging new mail costs the same however old the mailbox is."""

    def __init__(self, database: Database, addresses: tuple[str, ...]) -> None:
        self._database = database
        self._addresses = [address for address in addresses if people.has_written(database, address)]
        self._correspondence = lru_cache(_MONTHS_KEPT)(self._read_correspondence)
        self._own_topics = lru_cache(12)(self._read_own_topics)

    def with_address(self, address: str, at: float) -> Correspondence:
        return self._correspondence(address, at - at % _MONTH)

    def takes_part(self, reading: Reading) -> bool:
        if not (self._addresses and reading.topic and reading.topic != reading.message.subject.strip()):
            return False
        at = reading.at.timestamp()
        times = self._own_topics(at - at % _MONTH).get(topic_of(reading), [])
        return bisect_left(times, at - _THREAD_MEMORY) < bisect_left(times, at)

    def _read_correspondence(self, address: str, month: float) -> Correspondence:
        # With none of the user's own mail stored, their silence tells nothing.
        if not self._addresses:
            return Correspondence((), ())
        database, end = self._database, month + _MONTH
        received = [PastMessage(*row) for row in people.written_by(database, address, month, end, REMEMBERED)]
        start = min([month, *(letter.at for letter in received)])
        sent = [
            PastMessage(*row)
            for me in self._addresses
            for row in people.letters(database, me, address, start, end, OFTEN)
        ]
        return Correspondence(received, sent)

    def _read_own_topics(self, month: float) -> dict[int, list[float]]:
        start, end, topics = month - _THREAD_MEMORY, month + _MONTH, defaultdict(list)
        for at, topic in sorted(
            row for me in self._addresses for row in people.written_by(self._database, me, start, end)
        ):
            topics[topic].append(at)
        return topics


def stored_lessons(database: Database) -> list[Lesson]:
    return [convert(target.values, Lesson) for target in journal.targets(database, "message")]


def _opinion(database: Database, reading: Reading) -> Opinion | None:
    data = answers.opinion(database, name_of(reading))
    return decode(data, Opinion) if data else None


def judge_for(database: Database, me: Me, rules: Rules, *, assisted: bool) -> Judge:
    """`assisted`: a model's stored opinions count."""
    lessons = stored_lessons(database)
    stock = stock_bullets()
    stock_lines = frozenset(bullet.line for bullet in rules.bullets if bullet.text in stock)
    return Judge(
        me,
        rules,
        _StoredHistory(database, me.addresses),
        Lessons(lessons),
        stock_lines,
        partial(_opinion, database) if assisted else None,
    )
