"""Keeping Mailday's to-do list on a server and the open records in step, both ways.

The journal of writes holds each to-do as it last stood on the server, under the name `RECORD ADDRESS`. That is the base
from which each side's changes are told. A decision and its new base are one transaction, so a kill repeats nothing.
"""

from contextlib import suppress
from functools import cached_property
from typing import Any

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.tracked import PENDING, Tracked
from mailday.app.decisions import deciding
from mailday.app.queries import lookup
from mailday.app.sync import todo_items
from mailday.app.sync.steps import Outcome, Step
from mailday.app.sync.todo_items import Fields, Item
from mailday.app.workspace import Workspace
from mailday.core.accounts import Account, RemoteError
from mailday.core.phrasing import series, shorten
from mailday.sources import writes
from mailday.sources.writes import ChangedElsewhere, ListedTodo, TodoList
from mailday.store import accounts, journal
from mailday.store.accounts import Write

_WHERE = " in the to-do list"
_FEW = 3  # deletions at once. More than that, and most of the list, is an accident


def _id_of(write: Write) -> str:
    return write.name.partition(" ")[0]


def _address_of(write: Write) -> str:
    return write.name.partition(" ")[2]


class TodoSync:
    """`on` is the decision that turned it on, with the list's address; None if it is off."""

    def __init__(self, workspace: Workspace, account: Account, on: tuple[Decision, str] | None) -> None:
        self._workspace, self._database, self._settings = workspace, workspace.database(), workspace.settings
        self._account, self._on = account, on
        self.steps: list[Step] = []

    def _journalled(self, kind: str) -> list[Write]:
        return [one for one in accounts.writes(self._database) if (one.account, one.kind) == (self._account.name, kind)]

    def _open(self) -> list[Tracked[Any]]:
        """But for those that the user's other lists hold already."""
        agenda, now = self._workspace.agenda(), self._settings.clock()
        tasks = [one for one in agenda.tasks if one.as_of(now).status in PENDING and not one.is_listed]
        return [*tasks, *(one for one in agenda.bills if one.record.status == "open")]

    def _step(self, write: Write, action: Any, outcome: Outcome) -> None:
        item = todo_items.read(write.data, self._settings) if write.kind == "todo" else None
        self.steps.append(
            Step(write.account, action, write.kind, item.fields.title if item else "Mailday to-dos", outcome)
        )

    def plan(self) -> None:
        for old, new in self._differences(self._on[1] if self._on else ""):
            if write := new or old:
                self._step(write, "put" if new else "remove", "planned")

    def run(self) -> None:
        """Raises RemoteError. What is not done by then is done by a later run."""
        lists = self._journalled("list")
        if not (self._on or lists):
            return
        with writes.todo_list(self._account) as server:
            for old in lists:
                self._look(server, old)
            if self._on:
                self._make_list()
            for old_item, new in self._differences(self._on[1] if self._on else ""):
                self._push(server, old_item, new)
        for old in (one for one in self._journalled("list") if not self._on or one.name != self._on[1]):
            with writes.writer(self._account, "list") as writer, suppress(ChangedElsewhere):
                writer.remove(old.name, old.data, old.receipt or "")
            accounts.strike(self._database, old)

    def _make_list(self) -> None:
        assert self._on
        write = Write(self._account.name, "list", self._on[1], str(self._on[0].number).encode())
        if write._replace(state="made", receipt="made") not in self._journalled("list"):
            accounts.journal(self._database, write)
            with writes.writer(self._account, "list") as writer:
                receipt = writer.put(write.name, write.data, None)
            accounts.journal(self._database, write._replace(state="made", receipt=receipt))

    def _look(self, server: TodoList, own: Write) -> None:
        """Takes what was changed there as decisions."""
        known = self._journalled("todo")
        listed = server.listed(own.name, {_address_of(one): one.receipt or "" for one in known})
        by_address = {_address_of(one): one for one in known}
        pairs = [(one, by_address.pop(one.name, None)) for one in listed or ()]
        # A server may keep an item under another address.
        strayed = {_id_of(one): one for one in by_address.values()}
        changed = []
        for one, write in pairs:
            if one.data is not None and (item := todo_items.read(one.data, self._settings)):
                changed.append((one, write or strayed.pop(item.record_id, None), item))
        gone = [one for one in strayed.values() if one.state == "made"]
        is_emptied = (
            own.state == "theirs"
            or (listed is None and own.state == "made")
            or (len(gone) > len(known) / 2 and (len(gone) > _FEW or not listed))
        )
        for one, write, item in changed:
            with self._database.writing():
                self._take(one, write, item)
        if is_emptied and self._on and own.data == str(self._on[0].number).encode():
            name = self._account.name
            accounts.journal(self._database, own._replace(state="theirs"))  # it rests, whatever is added meanwhile
            raise RemoteError(
                "Its to-do list was emptied or deleted, so nothing was finished. Shall it be filled again?",
                f"`mailday accounts enable {name} todos` fills it, and `mailday accounts disable {name} todos` stops",
            )
        for write in strayed.values():
            with self._database.writing():
                if write in gone and not is_emptied and (tracked := self._record(_id_of(write))):
                    self._close(tracked, "dropped")
                accounts.strike(self._database, write)
        if listed is None:
            accounts.strike(self._database, own)

    @cached_property
    def _added(self) -> dict[str, str]:
        """By UID, the tasks that were made of to-dos. Unlike the journal of writes, this outlives the account."""
        added = (one.targets for one in journal.standing(self._database) if one.verb == "add")
        return {targets[-1].values["uid"]: targets[0].snapshot["id"] for targets in added if targets[-1].kind == "todo"}

    def _record(self, id: str) -> Tracked[Any] | None:
        try:
            return lookup.find_records(self._workspace, [id])[0]
        except lookup.UnknownId:
            return None

    def _close(self, tracked: Tracked[Any], state: str) -> None:
        verb = "done" if state == "done" else "drop"
        if tracked.record.status in PENDING:
            deciding.record(self._workspace, verb, [(tracked, {"status": tracked.statuses[verb]})], _WHERE)

    def _take(self, listed: ListedTodo, write: Write | None, item: Item) -> None:
        id, theirs = _id_of(write) if write else item.record_id, item.fields
        id = id or self._added.get(item.uid, "")
        if not write and id and not self._record(id):
            return  # another store's
        if not id and not item.can_be_a_task:
            self._workspace.warn(
                f"“{shorten(theirs.title, 60)}” repeats in a way that no task can, and was left alone."
            )
            return
        if not id:
            source = Target("todo", (), {"uid": item.uid})
            _, (task,) = deciding.add(self._workspace, todo_items.new_task(item), more=[source], remark=_WHERE)
            id, base = task.id, Fields(theirs.title, theirs.due, theirs.lines)
        else:
            before = todo_items.read(write.data, self._settings) if write else None
            base = before.fields if before else Fields(theirs.title, theirs.due, theirs.lines)
        if tracked := self._record(id):
            if values := todo_items.edits(tracked.record, base, theirs, self._settings):
                named = series([name for name in values if name in ("title", "payee", "note")] or ["day"])
                deciding.record(self._workspace, "edit", [(tracked, values)], f" ({named}){_WHERE}")
            if theirs.state not in ("open", base.state) and (tracked := self._record(id)):
                self._close(tracked, theirs.state)
        if write:
            accounts.strike(self._database, write)
        now = Write(self._account.name, "todo", f"{id} {listed.name}", listed.data or b"", "made", listed.receipt)
        accounts.journal(self._database, now)

    def _differences(self, address: str) -> list[tuple[Write | None, Write | None]]:
        known, pairs = {_id_of(one): one for one in self._journalled("todo")}, list[tuple[Write | None, Write | None]]()
        for tracked in self._open() if address else ():
            record = tracked.record
            old = next((known.pop(id) for id in tracked.ids if id in known), None)
            if old is None:
                name = f"{record.id} {address}{record.id}.ics"
                pairs.append(
                    (None, Write(self._account.name, "todo", name, todo_items.written(record, self._settings)))
                )
            elif data := todo_items.update(record, self._settings, old.data):
                pairs.append((old, old._replace(data=data)))
        return [*((old, None) for old in known.values()), *pairs]

    def _push(self, server: TodoList, old: Write | None, new: Write | None) -> None:
        """What was changed there in this very moment is left for the next look."""
        with suppress(ChangedElsewhere):
            if new:
                # An update leaves the old base in the journal until it is done: if it is cut short, that is still true.
                accounts.journal(self._database, old or new)
                receipt = server.put(_address_of(new), new.data, old.receipt if old else None)
                accounts.journal(self._database, new._replace(state="made", receipt=receipt))
                self._step(new, "put", "done")
            elif old:
                # If this is cut short, its absence must not pass for the user's doing.
                accounts.journal(self._database, old._replace(state="begun"))
                server.remove(_address_of(old), old.data, old.receipt or "")
                accounts.strike(self._database, old)
                self._step(old, "remove", "done")
