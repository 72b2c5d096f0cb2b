"""Turning an account's mirrors, blocks or labels on and off."""

from mailday.agenda.decisions import Decision, Target
from mailday.app.queries.connected import address_to, chosen
from mailday.app.workspace import Workspace
from mailday.core.accounts import KINDS, WriteKind
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series
from mailday.sources.writes import writable_calendars

SWITCHES: dict[str, WriteKind] = {"mirrors": "mirror", "blocks": "mirror", "labels": "label"}


def switch(workspace: Workspace, name: str, what: str, *, on: bool) -> Decision:
    """Not journalled yet, so that it can be tried first."""
    (source,) = chosen(workspace, [name])
    if SWITCHES[what] not in source.account.source_kind.writes:
        able = series([f"--{option}" for option, kind in KINDS.items() if SWITCHES[what] in kind.writes], "or")
        raise MaildayError(f"{name} cannot hold {what}", f"Name an account that was added with {able}")
    values: dict[str, object] = {"name": what, "on": on, **address_to(source)}
    if on and SWITCHES[what] == "mirror":
        values["url"] = writable_calendars(source.account).own
    now = workspace.settings.fixed_clock()
    return Decision(now, "switch", f"turned {what} {'on' if on else 'off'} for {name}", (Target("switch", (), values),))
