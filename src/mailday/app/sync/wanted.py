"""What should be on an account's server, by the decisions that stand. To-dos have a sync of their own."""

from collections.abc import Iterator, Sequence
from datetime import time, timedelta

from mailday.agenda.decisions import Decision
from mailday.app.queries.connected import meant_for, switched_on
from mailday.app.workspace import Workspace
from mailday.mail.message import Flag
from mailday.store import accounts, folders
from mailday.store.accounts import StoredAccount, Write

_BRIEFS_KEPT = timedelta(days=7)
_BRIEF_AT = time(6)


def wanted_writes(workspace: Workspace, stored: StoredAccount, decisions: Sequence[Decision]) -> Iterator[Write]:
    name, on = stored.account.name, switched_on(stored, decisions)
    for decision in decisions:
        for target in (target for target in decision.targets if meant_for(target, stored)):
            if target.kind == "draft":
                data = target.values["message"].encode()
                yield Write(name, "draft", f"{target.values['name']} {decision.at.isoformat()}", data)
            elif target.kind == "booking":
                yield Write(name, "event", target.values["url"], target.values["ical"].encode())
    for what in ("mirrors", "blocks"):
        if what in on:
            since, switch = on[what]
            url = switch.values["url"] if "chosen" in switch.values else _live(workspace, name, switch.values["url"])
            yield from [Write(name, "calendar", url, b"")] * ("chosen" not in switch.values)
            yield from _mirrors(workspace, name, what, url, since)
    if "brief" in on:
        yield from _briefs(workspace, stored, on["brief"][1].values["folder"])
    if "labels" in on:
        categories = {note.key: note.category for note in workspace.agenda().recent}
        for key, account, folder, validity, uid, flags in folders.copies(workspace.database(), categories):
            if account == name and not flags & (Flag.DELETED | Flag.JUNK):
                yield Write(name, "label", f"{validity} {uid} {folder}", categories[key].encode())


def _live(workspace: Workspace, account: str, url: str) -> str:
    """Where Mailday's calendar is now, if the one at this address lies in a server's bin."""
    return str(workspace.database().meta(f"calendar {account}") or url)


def _briefs(workspace: Workspace, stored: StoredAccount, folder: str) -> Iterator[Write]:
    """A day's brief is written once, at the first sync after its time. Those of the last week stay."""
    account, now = stored.account, workspace.settings.clock()
    own = [one for one in accounts.writes(workspace.database()) if (one.account, one.kind) == (account.name, "brief")]
    for one in own:
        day, _, where = one.name.partition(" ")
        is_current = day > str(now.date() - _BRIEFS_KEPT) if one.state != "begun" else day == str(now.date())
        yield from [one._replace(state="begun", receipt=None)] * (is_current and where == folder)
    name = f"{now.date()} {folder}"
    is_fresh = stored.synced and now - stored.synced < timedelta(hours=1)
    if is_fresh and now.time() >= (workspace.settings.brief_at or _BRIEF_AT) and all(one.name != name for one in own):
        from mailday.app.queries import briefing, documents

        brief, plan, _ = briefing.brief_and_plan(workspace)
        to = next(
            (one for one in (account.address, account.user) if "@" in one and one.isascii()), "me@mailday.invalid"
        )
        yield Write(account.name, "brief", name, documents.message(brief, plan, to, workspace.settings.fixed_clock()))


def _mirrors(workspace: Workspace, account: str, what: str, url: str, since: Decision) -> Iterator[Write]:
    from mailday.agenda.mirrors import calendar_of
    from mailday.app.queries.exporting import alarm, ical, vevent
    from mailday.app.queries.focusing import calendar_blocks

    now = workspace.settings.clock()
    for event in calendar_blocks(workspace) if what == "blocks" else calendar_of(workspace.agenda(), now):
        if event.source in ("task", "bill"):
            made = vevent(event, since.at)
            if what == "mirrors":
                made.add_component(alarm(event.start, event.title, workspace.settings))
            yield Write(account, "mirror", f"{url}{event.id}.ics", ical([made]))
