"""Commands for accounts."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from mailday.app.decisions import switches
from mailday.app.queries import connected
from mailday.app.setup import accounts as app
from mailday.app.setup import signing_in
from mailday.app.setup.signing_in import SignIn
from mailday.cli import approvals, signin
from mailday.cli.command import Command, Group, Run
from mailday.core.accounts import KINDS, Account
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series
from mailday.core.times import when_words

_ROLES = ("sent", "drafts", "trash", "junk", "skip")

accounts = Group("accounts", help="Your mail and calendar accounts.", example="mailday accounts list")
_name = click.argument("name")


def _roles(pairs: Sequence[str]) -> dict[str, str]:
    split = [pair.partition("=") for pair in pairs]
    if not all(role.lower() in _ROLES and name for role, _, name in split):
        raise click.BadParameter(f"write ROLE=NAME, with one of: {', '.join(_ROLES)}.", param_hint="--folder")
    return {name: role.lower() for role, _, name in split}


def _kind_options(function: Callable[..., None]) -> Callable[..., None]:
    for name, kind in reversed(KINDS.items()):
        value: dict[str, Any] = {"metavar": "URL" if kind.schemes else "FOLDER"}
        if kind.usual_url:
            value = {"metavar": "[URL]", "is_flag": False, "flag_value": kind.usual_url}
        function = click.option(f"--{name}", help=kind.about, **value)(function)
    return function


@accounts.command(
    "add",
    example="mailday accounts add work --imap imaps://imap.example.com:993 \\\n"
    "  --user me@example.com --password-env WORK_PASSWORD",
)
@_name
@_kind_options
@click.option("--user", metavar="ADDRESS", default="", help="Who signs in.")
@click.option("--address", metavar="ADDRESS", default="", help="Your own address, if --user is not that.")
@signin.options
@click.option("--shared", metavar="FOLDER", multiple=True, help="Also read this shared mailbox.")
@click.option("--folder", metavar="ROLE=NAME", multiple=True, help=f"ROLE is one of: {', '.join(_ROLES)}.")
@click.option("--calendar", metavar="NAME", multiple=True, help="Read only these calendars.")
@click.option("--todo-lists", is_flag=True, help="Also read your CalDAV to-do lists.")
def add(
    run: Run,
    name: str,
    user: str,
    address: str,
    shared: Sequence[str],
    folder: Sequence[str],
    calendar: Sequence[str],
    todo_lists: bool,
    **rest: Any,
) -> None:
    """Test an account, and keep it if it works.

    With no password option, it asks and uses the system keyring. Adding an account again changes its options.
    """
    given = [(kind, url) for kind in KINDS if (url := rest.pop(kind.replace("-", "_")))]
    if len(given) != 1:
        raise click.UsageError(f"Give one of {series([f'--{kind}' for kind in KINDS])}.", click.get_current_context())
    way = SignIn(**rest)
    account = Account(
        name,
        *given[0],
        user,
        address,
        calendars=tuple(calendar),
        todo_lists=todo_lists,
        shared=tuple(shared),
        folders=_roles(folder),
    )
    found, _ = signin.connect(run, way.on(account), way)
    run.tell(
        next(one for one in connected.listed(run.workspace) if one.name == name),
        f"Added {name}: {found}. Next: `mailday sync`.",
    )


@accounts.command("list", example="mailday accounts list")
def list_accounts(run: Run) -> None:
    """List the accounts, and how their last sync went."""
    listed = connected.listed(run.workspace)
    if run.json:
        run.emit(listed)
        return
    for one in listed:
        last = f"synced {when_words(one.synced, run.settings.clock().date())}" if one.synced else "never synced"
        detail = "; ".join(filter(None, [one.user, last, *(f"writes {what}" for what in one.writes), one.fault]))
        run.screen.row(
            [("!" if one.fault else "", 2, "alarm"), (one.kind, 8, "event")], f"{one.name}: {one.server}", detail
        )
    if not listed:
        run.screen.paragraph("There is no account yet. Run `mailday init`.")


@accounts.command("remove", example="mailday accounts remove work")
@_name
def remove(run: Run, name: str) -> None:
    """Forget an account, its secret and its events.

    Its stored mail stays, and so does all that was written to its server.
    """
    app.remove(run.workspace, name)
    run.tell({"removed": name}, f"Removed {name}. Its stored mail stays.")


@accounts.command("login", example="mailday accounts login work")
@_name
@click.option("--device", is_flag=True, help="Sign in with a code, on another device.")
def login(run: Run, name: str, device: bool) -> None:
    """Sign in again, or type a new password."""
    account = connected.chosen(run.workspace, [name])[0].account
    if account.password_env or account.password_command or account.token_command:
        raise MaildayError(
            f"{name} gets its secret from a variable or a command", "Change it there, then run `mailday sync`"
        )
    signing_in.obtain_secret(account, SignIn(device=device), signin.dialogue())
    run.tell({"name": name}, f"{name} works: {app.signed_in(run.workspace, account)}. Next: `mailday sync`.")


def _switch(verb: str, about: str) -> Command:
    @accounts.command(verb, example=f"mailday accounts {verb} work labels --dry-run")
    @_name
    @click.argument("what", type=click.Choice(list(switches.SWITCHES)))
    @approvals.dry_run_option
    def switch(run: Run, name: str, what: str, dry_run: bool, folder: str = "", calendar: str = "") -> None:
        decision = switches.switch(run.workspace, name, what, on=verb == "enable", folder=folder, calendar=calendar)
        if dry_run:
            approvals.carry_out(run, (decision, []), dry_run)
            return
        from mailday.app.sync import writing

        decision, steps = writing.switch(run.workspace, decision)
        approvals.tell_of(run, (decision, []))
        approvals.show_steps(run, steps)

    if verb == "enable":
        click.option("--folder", metavar="NAME", default="", help="For the brief; default: Mailday.")(switch)
        click.option("--calendar", metavar="NAME", default="", help="For mirrors and blocks: one of yours.")(switch)
    assert isinstance(switch, Command)
    switch.help = about
    return switch


_switch(
    "enable",
    "Keep something current on a server.\n\nbrief: each morning's brief, in a mail folder. todos: what is open, in a"
    " CalDAV to-do list, both ways. mirrors: dated tasks and bills, in a CalDAV calendar of Mailday's own. blocks: the"
    " day's work as `mailday focus` lays it out, in that calendar. labels: each new message's category, as an IMAP"
    " keyword or a Gmail label.",
)
_switch("disable", "Stop writing it, and remove what was written.")
