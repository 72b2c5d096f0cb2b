"""The accounts that are connected, and the writes that are on for each."""

from collections.abc import Sequence
from datetime import datetime
from urllib.parse import urlsplit

from msgspec import Struct

from mailday.agenda.decisions import Decision, Target
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series
from mailday.core.times import instant
from mailday.store import accounts, journal
from mailday.store.accounts import StoredAccount


class Listed(Struct, frozen=True):
    name: str
    kind: str
    server: str
    user: str
    writes: tuple[str, ...]
    synced: datetime | None
    fault: str | None


def chosen(workspace: Workspace, names: Sequence[str] = ()) -> list[StoredAccount]:
    """The accounts with these names, or all."""
    connected = {stored.account.name: stored for stored in accounts.sources(workspace.database())}
    if not connected:
        raise MaildayError("There is no account yet", "Run `mailday init`")
    for name in names:
        if name not in connected:
            raise MaildayError(f"There is no account `{name}`", f"Use {series(list(connected), 'or')}")
    return [stored for name, stored in connected.items() if name in names or not names]


def listed(workspace: Workspace) -> list[Listed]:
    connected, zone = accounts.sources(workspace.database()), workspace.settings.tz
    decisions = journal.standing(workspace.database()) if connected else []
    return [
        Listed(
            account.name,
            account.kind,
            # The path of a calendar link is its password.
            urlsplit(account.url).hostname or "" if account.source_kind.secret_url else account.url,
            account.user,
            tuple(switched_on(stored, decisions)),
            stored.synced and instant(stored.synced, zone),
            stored.fault or None,
        )
        for stored in connected
        if (account := stored.account)
    ]


def meant_for(target: Target, stored: StoredAccount) -> bool:
    """A later account under the same name inherits no approval."""
    return (target.values.get("account"), target.values.get("added")) == (stored.account.name, stored.added.isoformat())


def address_to(stored: StoredAccount) -> dict[str, str]:
    return {"account": stored.account.name, "added": stored.added.isoformat()}


def switched_on(stored: StoredAccount, decisions: Sequence[Decision]) -> dict[str, tuple[Decision, Target]]:
    """The writes that are on for this account, by name, each with what turned it on."""
    latest = {
        target.values["name"]: (decision, target)
        for decision in decisions
        for target in decision.targets
        if target.kind == "switch" and meant_for(target, stored)
    }
    return {name: (decision, target) for name, (decision, target) in latest.items() if target.values["on"]}
