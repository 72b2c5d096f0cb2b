"""The last fold: how far it got, each step's reads and writes, and the records that it ended with."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from msgspec import Struct, msgpack

from mailday.agenda.versions import Filing, Final, Outcome, Step, Version, Versions
from mailday.core.codec import decode, encode
from mailday.store import changes
from mailday.store.database import Database

_TABLES = ("steps", "reads", "versions", "filings", "records")
_OUTCOME = msgpack.Decoder(Outcome)


class Progress(Struct, frozen=True):
    """All that a fold has taken in."""

    stamp: int  # of the code, the rules and the settings: a change of these reaches every step
    change: int
    decision: int
    latest_mail: float
    first_day: date  # series are expanded over these days
    last_day: date


class RecordRow(NamedTuple):
    opened: tuple[Step, int]
    type: str
    data: bytes


def progress(database: Database, stamp: int) -> Progress | None:
    """None unless a fold was saved under this stamp."""
    saved = decode(data, Progress) if (data := database.meta("fold")) else None
    return saved if saved and saved.stamp == stamp else None


def records(database: Database, since: float, until: float, without: Collection[int] = ()) -> list[RecordRow]:
    """Those that are at hand at some time in between."""
    sql = (
        "SELECT state, at, tie, name, place, type, data FROM records JOIN steps ON name = step"
        " WHERE until >= ? AND first <= ?"
    )
    return [
        RecordRow((Step(at, tie, name), place), kind, data)
        for state, at, tie, name, place, kind, data in database.rows(sql, since, until)
        if state not in without
    ]


def series_steps(database: Database) -> list[Step]:
    return [Step(*row) for row in database.rows("SELECT at, tie, name FROM steps WHERE name & 3 = 2")]


class SavedFold:
    """Use it within one snapshot."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._outcomes: dict[int, Outcome | None] = {}

    def outcome(self, step: int) -> Outcome | None:
        if step not in self._outcomes:
            data = self._database.value("SELECT outcome FROM steps WHERE name = ?", step)
            self._outcomes[step] = _OUTCOME.decode(data) if data else None
        return self._outcomes[step]

    def versions(self, state: int) -> list[Version]:
        sql = "SELECT at, tie, name, place, type, data, history FROM versions JOIN steps ON name = step WHERE state = ?"
        return sorted(Version(Step(*row[:3]), *row[3:]) for row in self._database.rows(sql, state))

    def filings(self, key: int) -> list[Filing]:
        sql = "SELECT at, tie, name, place, state FROM filings JOIN steps ON name = step WHERE key = ?"
        return sorted(Filing(Step(*row[:3]), *row[3:]) for row in self._database.rows(sql, key))

    def keys_of(self, state: int) -> list[int]:
        return [key for (key,) in self._database.rows("SELECT key FROM filings WHERE state = ?", state)]

    def readers(self, key: int, since: float) -> list[Step]:
        sql = "SELECT steps.at, tie, name FROM reads JOIN steps ON name = step WHERE key = ? AND reads.at >= ?"
        return [Step(*row) for row in self._database.rows(sql, key, since)]


def save(database: Database, reached: Progress, versions: Versions, finals: Iterable[Final], *, anew: bool) -> None:
    """Puts a run over the saved fold or, if it began `anew`, in its place."""
    with database.writing() as connection:
        for table in _TABLES if anew else ():
            connection.execute(f"DELETE FROM {table}")
        saved, write = SavedFold(database), connection.executemany
        old = [] if anew else list(filter(None, map(saved.outcome, versions.outcomes)))
        new = list(filter(None, versions.outcomes.values()))
        write("DELETE FROM steps WHERE name = ?", [(one.step.name,) for one in old])
        write("DELETE FROM reads WHERE key = ? AND at = ? AND step = ?", _reads(old))
        write("DELETE FROM filings WHERE key = ? AND step = ? AND place = ? AND state = ?", _filings(old))
        write("DELETE FROM versions WHERE state = ? AND step = ?", [(s, o.step.name) for o in old for s in o.writes])
        write("DELETE FROM records WHERE state = ?", [] if anew else [(state,) for state in versions.changed])
        write("INSERT INTO steps VALUES (?, ?, ?, ?)", ((o.step.name, *o.step[:2], msgpack.encode(o)) for o in new))
        write("INSERT INTO reads VALUES (?, ?, ?)", _reads(new))
        write("INSERT INTO filings VALUES (?, ?, ?, ?)", _filings(new))
        write("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?)", _versions(new, versions))
        write(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?)",
            ((one.state, one.opened[0].name, one.opened[1], *one.at_hand, one.type, one.data) for one in finals),
        )
        changes.clear(database, reached.change)
        database.set_meta("fold", encode(reached))


def _reads(outcomes: list[Outcome]) -> list[tuple[int, float, int]]:
    return sorted((key, one.step.at, one.step.name) for one in outcomes for key in one.reads)


def _filings(outcomes: list[Outcome]) -> list[tuple[int, int, int, int]]:
    return sorted((key, one.step.name, n, state) for one in outcomes for n, (key, state) in enumerate(one.filings))


def _versions(outcomes: list[Outcome], versions: Versions) -> Iterator[tuple[object, ...]]:
    ran = {one.step.name for one in outcomes}
    for state in sorted({state for one in outcomes for state in one.writes}):
        yield from ((state, one.step.name, *one[1:]) for one in versions.of(state) if one.step.name in ran)
