"""Work and home: narrowing the records to one area of the user's life."""

from collections.abc import Iterator
from typing import Any

from mailday.agenda.agenda import Agenda, MailNote
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.tracked import Tracked
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series
from mailday.core.settings import Settings
from mailday.store import calendars, folders

_Item = Tracked[Any] | MailNote


def area_named(name: str, settings: Settings) -> str:
    known = list(dict.fromkeys(area for _, area in settings.areas))
    if (area := name.strip().lower()) not in known:
        example = 'Set them: mailday config areas "work: me@acme.example; home: me@post.example"'
        raise MaildayError(f"There is no area `{name}`", f"Use {series(known, 'or')}" if known else example)
    return area


def within(workspace: Workspace, agenda: Agenda, name: str | None) -> Agenda:
    """Without what belongs to another area. What has none is in every one, so that no duty is in none."""
    if not name:
        return agenda
    wanted, areas = area_named(name, workspace.settings), _Areas(workspace, agenda)
    return agenda.narrowed(lambda item: areas.of(item) in ("", wanted))


def _address_and_domains(address: str) -> Iterator[str]:
    yield address
    labels = address.partition("@")[2].split(".")
    yield from (".".join(labels[start:]) for start in range(len(labels) - 1))


class _Areas:
    def __init__(self, workspace: Workspace, agenda: Agenda) -> None:
        self._areas, database = dict(workspace.settings.areas), workspace.database()
        self._records = {tracked.record.id: tracked for tracked in agenda.everything()}
        keys = {key for tracked in self._records.values() for key in tracked.messages[:1]}
        keys |= {note.key for note in agenda.of(MailNote)}
        self._holders: dict[int | str, str] = {key: account for key, account, *_ in folders.copies(database, keys)}
        for account in (member for member in self._areas if "@" not in member):
            self._holders |= dict.fromkeys(calendars.uids_of_account(database, account), account)

    def of(self, item: _Item) -> str:
        """The most particular word on it decides: the user's, its sender, the address that it came to, its account."""
        if isinstance(item, MailNote):
            return self._by(item.address, item.mine, item.key)
        if parent := self._records.get(_parent_of(item)):
            return item.area or self.of(parent)
        is_listed = isinstance(item, TrackedEvent) and item.uid in self._holders
        source = item.uid if isinstance(item, TrackedEvent) and is_listed else next(iter(item.messages), 0)
        return item.area or self._by(item.who.email, item.mine, source)

    def _by(self, other: str, mine: str, source: int | str) -> str:
        members = [*_address_and_domains(other), *_address_and_domains(mine), self._holders.get(source, "").lower()]
        return next((self._areas[member] for member in members if member in self._areas), "")


def _parent_of(tracked: Tracked[Any]) -> str:
    if isinstance(tracked, TrackedSuggestion):
        return tracked.record.task_id or ""
    return tracked.event if isinstance(tracked, TrackedTask) and tracked.role == "preparation" else ""
