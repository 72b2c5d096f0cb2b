"""One run of the fold over the store: from the last one that was saved, or from nothing."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from msgspec import MsgspecError
from msgspec.structs import replace

from mailday.agenda.decisions import Decision
from mailday.agenda.fold import DECISION, Fold, sort_and_number
from mailday.agenda.identity import Anchored
from mailday.agenda.versions import Final, Versions
from mailday.core.codec import decode
from mailday.core.settings import Settings
from mailday.store import anchors, calendars, changes, first_imports, folds, journal, messages
from mailday.store.database import Database
from mailday.store.folds import Progress, SavedFold

if TYPE_CHECKING:
    from mailday.agenda.fold_inputs import FoldInputs
    from mailday.app.stored.messages import StoredMessages
    from mailday.calendars.entries import Entry
    from mailday.reader.reading import Mail
    from mailday.triage.judge import Judge

_BILLS_BEFORE_FIRST_IMPORT = timedelta(days=400)
_MOST_CHANGES = 50_000  # to follow more, as after importing an archive, takes longer than to begin again
_READ_AT_ONCE = 200  # messages


class Run(NamedTuple):
    anew: bool
    versions: Versions
    finals: list[Final]
    anchored: list[Anchored]


class Refold:
    """`run` it within one snapshot. It is also the fold's `Past` and `Library`."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        stored_messages: Callable[[], "StoredMessages"],
        judge: Callable[[], "Judge"],
    ) -> None:
        self._database, self._settings = database, settings
        self._stored_messages, self._judge = stored_messages, judge
        self._decisions: dict[int, Decision] = {}

    def renew_readings(self) -> None:
        """Before the snapshot. Within it, the first reading to be saved would lock the store until the fold's end."""
        database, stamp = self._database, self._messages.stamp
        stale = messages.read_by_another(database, self._live_keys(None), stamp)
        for keys in (stale[start : start + _READ_AT_ONCE] for start in range(0, len(stale), _READ_AT_ONCE)):
            self._messages.mails(keys)
            if len(messages.read_by_another(database, keys, stamp)) == len(keys):
                return  # the store is busy or full

    def run(self, saved: Progress | None, wanted: Progress) -> Run:
        database = self._database
        if saved and changes.count(database) > _MOST_CHANGES:
            saved = None
        versions = Versions(SavedFold(database) if saved else None)
        fold = Fold(versions, self._settings, self)
        for decision in journal.changed_between(database, saved.decision if saved else 0, wanted.decision):
            self._decisions[decision.number] = decision
            fold.note_decision(decision)
        inputs = cache(lambda: self._inputs(versions, wanted))
        if not saved:
            self._note_all(inputs(), wanted)
        elif replace(saved, decision=wanted.decision) != wanted or _holds_mail(versions):
            self._note_changes(inputs(), saved, wanted)
        fold.run(lambda step: inputs().work_of(step))
        return Run(not saved, versions, list(fold.finals()), fold.newly_anchored)

    def _inputs(self, versions: Versions, wanted: Progress) -> "FoldInputs":
        # Triage and the planner take longer to import than a decision takes to fold.
        from mailday.agenda.fold_inputs import FoldInputs

        return FoldInputs(versions, self, self._judge(), (wanted.first_day, wanted.last_day))

    def _note_all(self, inputs: "FoldInputs", wanted: Progress) -> None:
        inputs.note_threads((), self._live(None, wanted.latest_mail))
        inputs.note_series(calendars.uids_reaching(self._database, wanted.first_day))

    def _note_changes(self, inputs: "FoldInputs", saved: Progress, wanted: Progress) -> None:
        from mailday.agenda.fold_inputs import uid_of

        database, changed = self._database, changes.by_kind(self._database)
        passed = messages.between(database, *sorted((saved.latest_mail, wanted.latest_mail)))
        keys = messages.whole_threads(database, {*changed["message"], *changed["copy"], *passed})
        inputs.note_threads(keys, self._live(keys, wanted.latest_mail))
        for letter in messages.envelopes(database, changed["message"]):
            inputs.note_letter(*letter)
        for name in changed["opinion"]:
            inputs.note_opinion(name)
        uids = changed["series"]
        if (saved.first_day, saved.last_day) != (wanted.first_day, wanted.last_day):
            uids += [*calendars.uids_reaching(database, wanted.first_day), *map(uid_of, folds.series_steps(database))]
        inputs.note_series(uids)

    def _live(self, among: set[int] | None, until: float) -> list["Mail"]:
        return self._messages.conversations(messages.up_to(self._database, self._live_keys(among), until))

    def _live_keys(self, among: set[int] | None) -> set[int]:
        """An archive is folded only for its bills, for its dates that lay ahead, and where a thread goes on."""
        from mailday.agenda.threaded_mail import ARCHIVE_AGE

        if not (began := first_imports.earliest(self._database)):
            return set()
        return messages.live_keys(self._database, began - ARCHIVE_AGE, began - _BILLS_BEFORE_FIRST_IMPORT, among)

    @cached_property
    def _messages(self) -> "StoredMessages":
        return self._stored_messages()

    def decision(self, number: int) -> Decision:
        return self._decisions.get(number) or journal.numbered(self._database, number)

    def standing(self) -> list[Decision]:
        return journal.standing(self._database)

    def anchored(self, sources: Iterable[int]) -> list[Anchored]:
        return anchors.on_sources(self._database, sources)

    def mails(self, keys: Iterable[int]) -> list["Mail"]:
        return self._messages.mails(keys)

    def linked(self, link: int) -> list[int]:
        return messages.linked(self._database, link)

    def entries(self, uid: str) -> list["Entry"]:
        return [entry for row in calendars.versions_of(self._database, uid) for entry in self._entries(*row)]

    def _entries(self, ical: str, reader: str, data: bytes) -> list["Entry"]:
        """An entry made by another version, or for another zone, is made again from its text."""
        from mailday.calendars.entries import Entry

        try:
            if reader == self._messages.stamp:
                return [decode(data, Entry)]
        except MsgspecError:
            pass
        from mailday.calendars.read import read_calendar

        return read_calendar(ical.encode(), "a stored calendar", self._settings.tz)[0]


def _holds_mail(versions: Versions) -> bool:
    return any(sort_and_number(step.name)[0] != DECISION for step in versions.waiting)
