"""Turning an account's mirrors or labels on and off."""

from mailday.agenda.decisions import Decision, Target
from mailday.app.queries.connected import address_to, chosen
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError

SWITCHES = {"mirrors": "caldav", "labels": "imap"}


def switch(workspace: Workspace, name: str, what: str, *, on: bool) -> Decision:
    """Not journalled yet, so that it can be tried first."""
    (source,) = chosen(workspace, [name])
    if source.account.kind != SWITCHES[what]:
        raise MaildayError(f"{name} cannot hold {what}", f"Name an account that was added with --{SWITCHES[what]}")
    values: dict[str, object] = {"name": what, "on": on, **address_to(source)}
    if on and what == "mirrors":
        from mailday.sources.caldav import dav

        with dav.connect(source.account) as session:
            values["url"] = f"{dav.discover(source.account, session)[0].rstrip('/')}/mailday/"
    now = workspace.settings.fixed_clock()
    return Decision(now, "switch", f"turned {what} {'on' if on else 'off'} for {name}", (Target("switch", (), values),))
