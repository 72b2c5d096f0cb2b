"""Turning an account's lasting writes on and off."""

from mailday.agenda.decisions import Decision, Target
from mailday.app.queries.connected import address_to, chosen
from mailday.app.workspace import Workspace
from mailday.core.accounts import KINDS, Account, WriteKind
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series
from mailday.sources.writes import writable_calendars

SWITCHES: dict[str, WriteKind] = {
    "brief": "brief",
    "todos": "todo",
    "mirrors": "mirror",
    "blocks": "mirror",
    "labels": "label",
}


def _place(account: Account, wanted: str) -> dict[str, object]:
    """Mailday's own calendar, or one that the user has named."""
    calendars = writable_calendars(account)
    if not wanted:
        return {"url": calendars.own}
    for url, name in calendars.users.items():
        if name.casefold() == wanted.casefold():
            return {"url": url, "chosen": True}
    names = series([f"`{name}`" for name in calendars.users.values()], "or")
    raise MaildayError(f"No calendar `{wanted}` can be written to", f"Choose {names}" if names else "Make one first")


def switch(workspace: Workspace, name: str, what: str, *, on: bool, folder: str = "", calendar: str = "") -> Decision:
    """Not journalled yet, so that it can be tried first."""
    (source,) = chosen(workspace, [name])
    if SWITCHES[what] not in source.account.source_kind.writes:
        able = series([f"--{option}" for option, kind in KINDS.items() if SWITCHES[what] in kind.writes], "or")
        raise MaildayError(f"{name} cannot hold {what}", f"Name an account that was added with {able}")
    values: dict[str, object] = {"name": what, "on": on, **address_to(source)}
    if (folder and what != "brief") or (calendar and SWITCHES[what] != "mirror") or not folder.isprintable():
        raise MaildayError(
            f"That place does not fit {what}", "A folder is for the brief, a calendar for mirrors or blocks"
        )
    if on and SWITCHES[what] == "mirror":
        values |= _place(source.account, calendar)
    elif on and what == "todos":
        values["url"] = writable_calendars(source.account).own_list
    elif on and what == "brief":
        values["folder"] = folder.strip() or "Mailday"
    now = workspace.settings.fixed_clock()
    return Decision(now, "switch", f"turned {what} {'on' if on else 'off'} for {name}", (Target("switch", (), values),))
