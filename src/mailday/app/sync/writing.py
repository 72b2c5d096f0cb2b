"""Making servers agree with the user's decisions.

What should be on a server follows from the decisions that stand, and what is there from the journal of writes. The
difference is carried out, so a retry, an update and an undo are all the same step.
"""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from mailday.agenda.decisions import Decision
from mailday.app.decisions import deciding
from mailday.app.queries.connected import meant_for, switched_on
from mailday.app.sync.steps import Outcome, Step
from mailday.app.sync.wanted import wanted_writes
from mailday.app.workspace import Workspace
from mailday.core.accounts import Account, RemoteError, SignInError, UnsupportedError, WriteKind
from mailday.core.errors import MaildayError
from mailday.sources import writes
from mailday.store import accounts, journal, locks
from mailday.store.accounts import StoredAccount, Write
from mailday.store.database import Database

_ORDER: tuple[WriteKind, ...] = ("calendar", "draft", "event", "mirror", "brief", "label")
_NEEDED_FOR = {("calendar", "mirrors"), ("calendar", "blocks"), ("label", "labels")}

_Difference = tuple[Write | None, Write | None]  # what is journalled, and what is wanted


def _title(write: Write) -> str:
    if write.kind in ("draft", "brief"):
        from email import message_from_bytes, policy

        return str(message_from_bytes(write.data, policy=policy.default)["Subject"])
    if write.kind in ("event", "mirror"):
        import icalendar

        return str(icalendar.Calendar.from_ical(write.data).walk("VEVENT")[0].get("SUMMARY", ""))
    if write.kind == "label":
        _validity, uid, folder = write.name.split(" ", 2)
        return f"{write.data.decode()} on UID {uid} in {folder}"
    return "Mailday"


def _differences(workspace: Workspace, stored: StoredAccount, decisions: Sequence[Decision]) -> list[_Difference]:
    """Removals come first, a calendar's after its events."""
    name, database = stored.account.name, workspace.database()
    wanted = {(write.kind, write.name): write for write in wanted_writes(workspace, stored, decisions)}
    made = {
        (write.kind, write.name): write
        for write in accounts.writes(database)
        if write.account == name and write.kind in _ORDER
    }
    labelling = "labels" in switched_on(stored, decisions)
    # While labels are on, older mail keeps the one that it was given.
    unwanted = [old for key, old in made.items() if key not in wanted and not (old.kind == "label" and labelling)]
    due = [
        (old, new)
        for key, new in wanted.items()
        if (old := made.get(key)) is None or old.state == "begun" or (old.state == "made" and old.data != new.data)
    ]
    unwanted.sort(key=lambda write: -_ORDER.index(write.kind))
    return [*((old, None) for old in unwanted), *sorted(due, key=lambda pair: _ORDER.index(pair[1].kind))]


def reconcile(
    workspace: Workspace,
    names: Sequence[str] | None = None,
    *,
    dry_run: bool = False,
    extra: Decision | None = None,
    strict: str = "",
) -> list[Step]:
    """`extra` is a decision not yet made, for a dry run. A step that fails stays journalled for the next sync.

    If the server cannot do the kind of write named by `strict` at all, that raises UnsupportedError.
    """
    database = workspace.database()
    connected = [stored for stored in accounts.sources(database) if names is None or stored.account.name in names]
    if not connected:
        return []
    with locks.exclusive(workspace.path.parent, "write"):
        steps, decisions = [], journal.standing(database) + ([extra] if extra else [])
        for stored in connected:
            if dry_run:
                steps += [_step(*pair, "planned") for pair in _differences(workspace, stored, decisions)]
                steps += _todos(workspace, stored, decisions, dry_run=True)
                continue
            if accounts.paused_until(database, stored.account.name) > workspace.settings.clock().timestamp():
                quiet = "Its server has asked to be left alone for now."
                steps += [_step(*pair, "failed", quiet) for pair in _differences(workspace, stored, decisions)]
                continue
            # First, since it brings decisions.
            made = _todos(workspace, stored, decisions, dry_run=False, strict=strict)
            _forget_lost_calendar(database, stored.account)
            made += _carry_out(database, stored.account, _differences(workspace, stored, decisions), strict)
            accounts.note_writing(database, stored.account.name, next((step.fault for step in made if step.fault), ""))
            steps += made
        return steps


def _todos(
    workspace: Workspace, stored: StoredAccount, decisions: Sequence[Decision], *, dry_run: bool, strict: str = ""
) -> list[Step]:
    if "todo" not in stored.account.source_kind.writes:
        return []
    on = switched_on(stored, decisions).get("todos")
    if not on and all(write.kind != "list" for write in accounts.writes(workspace.database())):
        return []
    from mailday.app.sync.todos import TodoSync

    sync = TodoSync(workspace, stored.account, (on[0], on[1].values["url"]) if on else None)
    try:
        sync.plan() if dry_run else sync.run()
    except RemoteError as fault:
        if strict == "todos" and isinstance(fault, UnsupportedError):
            raise
        sync.steps.append(Step(stored.account.name, "put", "list", "Mailday to-dos", "failed", str(fault)))
    return sync.steps


def switch(workspace: Workspace, decision: Decision) -> tuple[Decision, list[Step]]:
    """Journals it and carries it out. No switch stays on that cannot work."""
    values = decision.targets[0].values
    decision, _ = deciding.commit(workspace, (decision, []))
    try:
        return decision, reconcile(workspace, strict=values["name"] * values["on"])
    except UnsupportedError as error:
        deciding.undo(workspace, decision.number)
        reconcile(workspace, [values["account"]])
        raise MaildayError(f"{error.cause}, so that stays off", error.remedy) from None


def _write_of(old: Write | None, new: Write | None) -> Write:
    write = new or old
    assert write
    return write


def _step(old: Write | None, new: Write | None, outcome: Outcome, fault: str | None = None) -> Step:
    write = _write_of(old, new)
    return Step(write.account, "put" if new else "remove", write.kind, _title(write), outcome, fault)


def _carry_out(database: Database, account: Account, pairs: list[_Difference], strict: str) -> list[Step]:
    """A fault stops the writes of its own kind, or all of them if it is the sign-in's."""
    steps: list[Step] = []
    refused: SignInError | None = None
    for kind, group in groupby(pairs, key=lambda pair: _write_of(*pair).kind):
        rest = deque(group)
        try:
            if refused:
                raise refused
            with writes.writer(account, kind) as writer:
                while rest:
                    made = _apply(database, writer, *rest[0])
                    steps.append(_step(*rest.popleft(), "done" if made else "left"))
        except RemoteError as fault:
            if isinstance(fault, UnsupportedError) and (kind, strict) in _NEEDED_FOR:
                raise
            refused = fault if isinstance(fault, SignInError) else None
            steps += [_step(*pair, "failed", str(fault)) for pair in rest]
    return steps


def _apply(database: Database, writer: writes.Writer, old: Write | None, new: Write | None) -> bool:
    """False if it was changed elsewhere, and so left alone."""
    receipt = old.receipt if old else None
    if old and old.state == "begun" and (found := writer.find(old.name, old.data)) is not None:
        receipt = found  # it was made, and only the answer was lost
        if new and new.data == old.data:
            accounts.journal(database, old._replace(state="made", receipt=receipt))
            return True
    try:
        if new:
            accounts.journal(database, new._replace(receipt=receipt))
            accounts.journal(database, new._replace(state="made", receipt=writer.put(new.name, new.data, receipt)))
        elif old:
            if old.kind == "label" or (old.state != "theirs" and receipt is not None):
                writer.remove(old.name, old.data, receipt or "")
            accounts.strike(database, old)
            return old.state != "theirs"
    except writes.ChangedElsewhere:
        if new:
            accounts.journal(database, new._replace(state="theirs"))
        elif old:
            accounts.strike(database, old)
        return False
    return True


def _forget_lost_calendar(database: Database, account: Account) -> None:
    """If another program deleted the mirrors' calendar, it is made again with all that it held."""
    own = [w for w in accounts.writes(database) if w.account == account.name and w.kind in ("calendar", "mirror")]
    for calendar in (write for write in own if write.kind == "calendar" and write.state == "made"):
        with suppress(RemoteError), writes.writer(account, "calendar") as writer:
            if writer.find(calendar.name, calendar.data) is None:
                address = writes.writable_calendars(account).own
                with database.writing():
                    database.set_meta(f"calendar {account.name}", address)
                    for write in own:
                        accounts.strike(database, write)


def keep_blocks_current(workspace: Workspace) -> list[Step]:
    """After a decision that may have moved them. It touches no server unless blocks or to-dos are on."""
    database = workspace.database()
    able = [stored for stored in accounts.sources(database) if "mirror" in stored.account.source_kind.writes]
    names = [
        stored.account.name
        for stored in able
        if {"blocks", "todos"} & switched_on(stored, journal.standing(database)).keys()
    ]
    return reconcile(workspace, names) if names else []


def after_undo(workspace: Workspace, decision: Decision) -> list[Step]:
    """Takes back what the decision had written, or says that it cannot."""
    connected = accounts.sources(workspace.database())
    for target in decision.targets:
        if "account" in target.values and not any(meant_for(target, stored) for stored in connected):
            workspace.warn(f"What it wrote stays on the server, as the account {target.values['account']} was removed.")
    has_written = decision.verb in ("approve", "switch", "add", "delegate")
    return reconcile(workspace) if has_written else keep_blocks_current(workspace)
