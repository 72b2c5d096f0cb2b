"""A star in any mail app makes a task, and taking it away finishes that task."""

from msgspec import Struct

from mailday.app.decisions import deciding, from_mail
from mailday.app.queries import views
from mailday.app.workspace import Workspace
from mailday.core.codec import decode, encode
from mailday.mail.message import Flag
from mailday.store import accounts, folders

_NAME = "stars"


class _Seen(Struct, frozen=True):
    """The stars at the last look. It is stored."""

    accounts: set[str]  # that had been synced by then
    whole: set[str]  # whose older mail had all been fetched
    old: set[int]  # history: they make nothing and finish nothing
    taken: set[int]


def _synced(workspace: Workspace) -> set[str]:
    return {one.account.name for one in accounts.sources(workspace.database()) if one.synced}


def _whole(workspace: Workspace) -> set[str]:
    return {name for name in _synced(workspace) if not folders.count_waiting(workspace.database(), name)}


def begin(workspace: Workspace) -> None:
    """Before a sync. The stars that are known when the setting is turned on are history."""
    database = workspace.database()
    if workspace.settings.stars == "off" and database.meta(_NAME):
        database.set_meta(_NAME, None)
    elif workspace.settings.stars != "off" and not database.meta(_NAME):
        old = {key for key, _, _ in folders.starred(database)}
        database.set_meta(_NAME, encode(_Seen(_synced(workspace), _whole(workspace), old, set())))


def follow(workspace: Workspace) -> None:
    """After a sync. Its decisions and its note of them are one transaction, so a kill repeats nothing."""
    database = workspace.database()
    if workspace.settings.stars == "off":
        return
    workspace.refresh()
    with database.writing():
        seen, copies = decode(database.meta(_NAME), _Seen), folders.starred(database)
        starred = {key for key, _, _ in copies}
        # What came starred from an account's past is history too.
        past = {key for key, name, recent in copies if name not in seen.accounts or not (recent or name in seen.whole)}
        # A message that is deleted, between two folders or gone for good has not lost its star.
        others = folders.copies(database, (seen.old | seen.taken) - starred)
        lost = {row[0] for row in others} - {row[0] for row in others if row[-1] & Flag.FLAGGED}
        new = starred - seen.old - seen.taken - past
        for key in sorted(new):
            if not views.open_tasks_of(workspace, key):
                from_mail.add(workspace, "task", key, how="starred")
        for key in sorted(lost & seen.taken):
            if tasks := views.open_tasks_of(workspace, key):
                done = [(one, {"status": "done"}) for one in tasks]
                deciding.record(workspace, "done", done, ", as its star was taken away")
        old, taken = ((seen.old | past) - seen.taken) - lost, (seen.taken | new) - lost
        now = _Seen(seen.accounts | _synced(workspace), seen.whole | _whole(workspace), old, taken)
        if now != seen:
            database.set_meta(_NAME, encode(now))
