"""Giving triage what the store knows."""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from mailday.codec import convert, decode
from mailday.reading.reading import Reading
from mailday.store import answers, journal, people
from mailday.store.database import Database
from mailday.store.rows import topic_of
from mailday.triage.corrections import Lesson, Lessons, name_of
from mailday.triage.habits import Correspondence, Letter
from mailday.triage.identity import Me
from mailday.triage.judge import Judge
from mailday.triage.opinions import Opinion
from mailday.triage.rules import Rules, load_rules

if TYPE_CHECKING:
    from mailday.app.workspace import Workspace

_THREAD_MEMORY = 30 * 24 * 3600
_SENDERS_KEPT = 2000


class _StoredHistory:
    def __init__(self, database: Database, addresses: tuple[str, ...]) -> None:
        self._database = database
        self._addresses = addresses
        self._known = lru_cache(_SENDERS_KEPT)(self._read)

    def with_address(self, address: str) -> Correspondence:
        return self._known(address)

    def _read(self, address: str) -> Correspondence:
        # With none of the user's own mail stored, their silence tells nothing.
        if not self._own_topics:
            return Correspondence((), ())
        received, sent = (
            people.written_by(self._database, address),
            people.letters(self._database, self._addresses, address),
        )
        return Correspondence([Letter(*row) for row in received], [Letter(*row) for row in sent])

    @cached_property
    def _own_topics(self) -> dict[int, list[float]]:
        topics = defaultdict(list)
        for at, topic in sorted(
            row for address in self._addresses for row in people.written_by(self._database, address)
        ):
            topics[topic].append(at)
        return topics

    def takes_part(self, reading: Reading) -> bool:
        if not (self._own_topics and reading.topic and reading.topic != reading.message.subject.strip()):
            return False
        times, at = self._own_topics.get(topic_of(reading), []), reading.at.timestamp()
        return bisect_left(times, at - _THREAD_MEMORY) < bisect_left(times, at)


def stored_lessons(database: Database) -> list[Lesson]:
    return [convert(target.values, Lesson) for target in journal.targets(database, "message")]


def _opinion(workspace: "Workspace", reading: Reading) -> Opinion | None:
    data = answers.opinion(workspace.database(), name_of(reading))
    return decode(data, Opinion) if data else None


def judge_for(workspace: "Workspace", addresses: tuple[str, ...], rules: Rules) -> Judge:
    database, assisted = workspace.database(), workspace.settings.llm_triage != "off"
    lessons = stored_lessons(database)
    stock = {bullet.text for bullet in load_rules(None).bullets} if lessons else set()
    stock_lines = frozenset(bullet.line for bullet in rules.bullets if bullet.text in stock)
    return Judge(
        Me(addresses),
        rules,
        _StoredHistory(database, addresses),
        Lessons(lessons),
        stock_lines,
        partial(_opinion, workspace) if assisted else None,
    )
