"""Making servers agree with the user's decisions.

What should be on a server follows from the decisions that stand, and what is there from the journal of writes. The
difference is carried out, so a retry, an update and an undo are all the same step.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Literal

from msgspec import Struct

from mailday.accounts import Account, RemoteError
from mailday.agenda.decisions import Decision
from mailday.app.accounts import meant_for, switches
from mailday.app.workspace import Workspace
from mailday.mail.message import Flag
from mailday.remote import writes
from mailday.store import accounts, folders, journal, locks
from mailday.store.accounts import Source, Write, WriteKind
from mailday.store.database import Database

_ORDER: tuple[WriteKind, ...] = ("calendar", "draft", "event", "mirror", "label")


class Step(Struct, frozen=True):
    account: str
    action: Literal["put", "remove"]
    kind: WriteKind
    title: str
    outcome: Literal["planned", "done", "left", "failed"]  # left: it was changed elsewhere
    fault: str | None = None


def _wanted(workspace: Workspace, source: Source, extra: Decision | None) -> Iterator[Write]:
    name, on = source.account.name, {}
    for decision in [*journal.standing(workspace.database()), *filter(None, [extra])]:
        for target in (target for target in decision.targets if meant_for(target, source)):
            if target.kind == "draft":
                data = target.values["message"].encode()
                yield Write(name, "draft", f"{target.values['name']} {decision.at.isoformat()}", data)
            elif target.kind == "booking":
                yield Write(name, "event", target.values["url"], target.values["ical"].encode())
            elif target.kind == "switch":
                on[target.values["name"]] = (decision, target) if target.values["on"] else None
    if mirrors := on.get("mirrors"):
        yield from _mirrors(workspace, name, mirrors[1].values["url"], mirrors[0])
    if on.get("labels"):
        categories = {note.key: note.category for note in workspace.agenda().recent}
        for key, account, folder, validity, uid, flags in folders.copies(workspace.database(), categories):
            if account == name and not flags & (Flag.DELETED | Flag.JUNK):
                yield Write(name, "label", f"{validity} {uid} {folder}", categories[key].encode())


def _mirrors(workspace: Workspace, account: str, url: str, since: Decision) -> Iterator[Write]:
    from mailday.agenda.mirrors import calendar_of
    from mailday.app.exporting import ical, vevent

    yield Write(account, "calendar", url, b"")
    for event in calendar_of(workspace.agenda(), workspace.settings.clock()):
        if event.source in ("task", "bill"):
            yield Write(account, "mirror", f"{url}{event.id}.ics", ical([vevent(event, since.at)]))


def _title(write: Write) -> str:
    if write.kind == "draft":
        from email import message_from_bytes, policy

        return str(message_from_bytes(write.data, policy=policy.default)["Subject"])
    if write.kind in ("event", "mirror"):
        import icalendar

        return str(icalendar.Calendar.from_ical(write.data).walk("VEVENT")[0].get("SUMMARY", ""))
    return (
        "Mailday"
        if write.kind == "calendar"
        else f"{write.data.decode()} on UID {' in '.join(write.name.split(' ', 2)[1:])}"
    )


def _differences(
    workspace: Workspace, source: Source, extra: Decision | None
) -> list[tuple[Write | None, Write | None]]:
    """Pairs of what is journalled and what is wanted. Removals come first, a calendar's after its events."""
    name = source.account.name
    wanted = {write[:3]: write for write in _wanted(workspace, source, extra)}
    made = {write[:3]: write for write in accounts.writes(workspace.database()) if write.account == name}
    turned = extra and extra.targets[0].values.get("name") == "labels" and meant_for(extra.targets[0], source)
    labelling = extra.targets[0].values["on"] if extra and turned else (name, "labels") in switches(workspace)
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
    workspace: Workspace, names: Sequence[str] | None = None, *, dry_run: bool = False, extra: Decision | None = None
) -> list[Step]:
    """`extra` is a decision not yet made, for a dry run. A step that fails stays journalled for the next sync."""
    database = workspace.database()
    sources = [source for source in accounts.sources(database) if names is None or source.account.name in names]
    if not sources:
        return []
    with locks.exclusive(workspace.path.parent, "write"):
        steps = []
        for source in sources:
            pairs = _differences(workspace, source, extra)
            steps += (
                [_step(*pair, "planned") for pair in pairs] if dry_run else _carry_out(database, source.account, pairs)
            )
        return steps


def _step(
    old: Write | None,
    new: Write | None,
    outcome: Literal["planned", "done", "left", "failed"],
    fault: str | None = None,
) -> Step:
    write = new or old
    assert write
    return Step(write.account, "put" if new else "remove", write.kind, _title(write), outcome, fault)


def _carry_out(database: Database, account: Account, pairs: list[tuple[Write | None, Write | None]]) -> list[Step]:
    steps: list[Step] = []
    if not pairs:
        return steps
    try:
        with _writers(account) as writers:
            swept = False
            for old, new in pairs:
                write = new or old
                assert write
                if swept and write.kind == "label" and not new:
                    accounts.strike(database, write)  # one sweep takes off every label
                    steps.append(_step(old, new, "done"))
                    continue
                steps.append(_step(old, new, "done" if _apply(database, writers(write.kind), old, new) else "left"))
                swept |= write.kind == "label" and not new
    except RemoteError as fault:
        steps += [_step(*pair, "failed", str(fault)) for pair in pairs[len(steps) :]]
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


@contextmanager
def _writers(account: Account) -> Iterator[Callable[[WriteKind], writes.Writer]]:
    with ExitStack() as stack:
        if account.kind == "imap":
            from mailday.remote import imap
            from mailday.remote.mailbox import Mailbox

            client = stack.enter_context(imap.connected(account))
            stack.enter_context(imap.explained(account))
            mailbox = Mailbox(client, account)
            yield cache(lambda kind: writes.Drafts(mailbox) if kind == "draft" else writes.Labels(mailbox))
        else:
            from mailday.remote import dav

            session = stack.enter_context(dav.connect(account))
            yield lambda kind: writes.OwnCalendar(session) if kind == "calendar" else writes.Events(session)
