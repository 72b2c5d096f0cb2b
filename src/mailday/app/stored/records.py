"""The records, from the store. They are folded further only if something has changed that they rest on."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import TYPE_CHECKING

from msgspec import MsgspecError, Struct
from msgspec.structs import replace

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds.events import DAYS_AHEAD, DAYS_BACK
from mailday.agenda.versions import BEFORE_ALL
from mailday.agenda.worksheet import State
from mailday.core.codec import decode
from mailday.core.settings import Settings
from mailday.core.times import DAY, instant
from mailday.store import anchors, changes, first_imports, folds, journal, messages
from mailday.store.database import Database
from mailday.store.folds import Progress, RecordRow

if TYPE_CHECKING:
    from mailday.app.stored.refold import Refold, Run

STAGE = 20_000  # messages: a longer fold is saved in stages, which bounds its memory and lets it resume

_KEPT_EXPANDED = timedelta(days=430)  # a view may reach further, but what it expands there is not saved
_TOP_UP = timedelta(days=28)
_FRESH = timedelta(seconds=5)


class Scope(Struct, frozen=True):
    """Which records a view needs."""

    first: date  # the events of these days
    last: date
    closed_since: date  # what was still open on this day; `date.min` for all that ever was


class StoredRecords:
    def __init__(
        self, database: Database, settings: Settings, stamp: Callable[[], int], refold: Callable[[], "Refold"]
    ) -> None:
        """`stamp` changes with whatever every step of the fold may rest on."""
        self._database, self._settings, self._stamp, self._refold = database, settings, stamp, refold
        self._last_read: tuple[Progress, Scope, list[RecordRow], Agenda] | None = None

    def read(self, scope: Scope) -> Agenda:
        try:
            return self._read(scope, trusts_saved=True)
        except MsgspecError:  # all that can be damaged here is derived
            return self._read(scope, trusts_saved=False)

    def refresh(self) -> None:
        today = self._settings.clock().date()
        self.read(Scope(today, today, date.max))

    def _read(self, scope: Scope, *, trusts_saved: bool) -> Agenda:
        database, can_save = self._database, True
        since, until = self._start_of(scope.closed_since), self._start_of(scope.last) + 2 * DAY.total_seconds()
        if trusts_saved and not self._last_read and not folds.progress(database, self._stamp()):
            self._refold().renew_readings()
        while True:
            with database.snapshot():
                found, stamp = database.meta("fold"), self._stamp()
                saved = folds.progress(database, stamp) if trusts_saved else None
                wanted = self._wanted(saved, stamp, scope)
                if self._last_read and self._last_read[:2] == (wanted, scope):
                    return self._as_of_now(*self._last_read)
                can_save = can_save and self._is_near(saved, wanted)
                stage = self._next_stage(saved, wanted) if can_save else wanted
                run = None if saved == wanted else self._refold().run(saved, stage)
                is_needed = stage == wanted and not (run and run.anew)
                rows = folds.records(database, since, until, run.versions.changed if run else ()) if is_needed else []
            can_save = can_save and run is not None and self._save(run, stage, found)
            trusts_saved = trusts_saved or can_save
            if stage == wanted:
                break
        at_hand = (one for one in (run.finals if run else ()) if one.at_hand[1] >= since and one.at_hand[0] <= until)
        rows += [RecordRow(one.opened, one.type, one.data) for one in at_hand]
        return self._as_of_now(wanted, scope, sorted(rows), None)

    def _as_of_now(self, reached: Progress, scope: Scope, rows: list[RecordRow], last: Agenda | None) -> Agenda:
        """An agenda has a clock of its own, which a process that stays open must not go on reading."""
        now = self._settings.clock()
        if last is None or abs(now - last.now) >= _FRESH:
            last = Agenda((decode(row.data, State.types[row.type]) for row in rows), self._settings, now)
        self._last_read = reached, scope, rows, last
        return last

    def _save(self, run: "Run", reached: Progress, found: bytes | None) -> bool:
        """False if the store is busy or full, or another command was quicker."""
        database = self._database
        with database.if_free():
            with database.writing():
                if database.meta("fold") != found:
                    return False
                folds.save(database, reached, run.versions, run.finals, anew=run.anew)
                anchors.add(database, run.anchored)
            return True
        return False

    def _start_of(self, day: date) -> float:
        if not 1900 < day.year < 9000:
            return BEFORE_ALL if day.year <= 1900 else float("inf")
        return instant(day, self._settings.tz).timestamp()

    def _began(self) -> date:
        now = self._settings.clock()
        return min(now, first_imports.earliest(self._database) or now).date()

    def _wanted(self, saved: Progress | None, stamp: int, scope: Scope) -> Progress:
        database, now = self._database, self._settings.clock()
        first = min(self._began() - (DAYS_BACK + 2) * DAY, scope.first)  # two more, for any zone
        last = max(now.date() + DAYS_AHEAD * DAY, scope.last)
        latest = messages.latest_up_to(database, now)
        return Progress(
            stamp,
            changes.latest(database),
            journal.length(database),
            BEFORE_ALL if latest is None else latest,
            min(first, saved.first_day) if saved else first,
            saved.last_day if saved and last <= saved.last_day else last + _TOP_UP,
        )

    def _is_near(self, saved: Progress | None, wanted: Progress) -> bool:
        """Whether series are expanded no further than is worth keeping."""
        first, last = self._began() - _KEPT_EXPANDED, self._settings.clock().date() + _KEPT_EXPANDED
        first, last = (min(first, saved.first_day), max(last, saved.last_day)) if saved else (first, last)
        return first <= wanted.first_day and wanted.last_day <= last

    def _next_stage(self, saved: Progress | None, wanted: Progress) -> Progress:
        after = max(saved.latest_mail if saved else BEFORE_ALL, self._start_of(self._began() - DAYS_BACK * DAY))
        until = messages.time_after(self._database, after, STAGE)
        if until is None or until >= wanted.latest_mail:
            return wanted
        decision = journal.last_by(self._database, until, saved.decision if saved else 0)
        return replace(wanted, latest_mail=until, decision=decision)
