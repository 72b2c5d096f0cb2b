"""The options that say how to sign in, and the questions that go with them."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from mailday.app.setup import signing_in
from mailday.app.setup.signing_in import Dialogue, SignIn
from mailday.cli.command import Run
from mailday.core.accounts import Account

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = [
    click.option("--password-env", metavar="VAR", default="", help="The variable that holds the password."),
    click.option("--password-command", metavar="CMD", default="", help="A command that prints the password."),
    click.option("--token-command", metavar="CMD", default="", help="A command that prints an OAuth token."),
    click.option("--oauth", type=click.Choice(["google", "microsoft"]), help="Sign in with your own OAuth client."),
    click.option("--client-id", metavar="ID", default="", help="The OAuth client."),
    click.option("--client-secret-env", metavar="VAR", default="", help="The variable that holds its secret."),
    click.option("--tenant", metavar="ID", default="common", help="For a single-tenant Microsoft client."),
    click.option("--authorize-url", metavar="URL", default="", help="In place of the provider's usual one."),
    click.option("--token-url", metavar="URL", default="", help="Likewise."),
    click.option("--device-url", metavar="URL", default="", help="Likewise."),
    click.option("--device", is_flag=True, help="Sign in with a code, on another device."),
    click.option("--ca-file", metavar="PATH", default="", help="Trust the certificates in this PEM file."),
]


def options(function: F) -> F:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def dialogue(*, may_ask: bool | None = None) -> Dialogue:
    def ask(user: str) -> str:
        return str(click.prompt(f"Password for {user}", hide_input=True, err=True))

    can_ask = sys.stdin.isatty() if may_ask is None else may_ask
    return Dialogue(lambda text: click.echo(text, err=True), ask if can_ask else None)


def connect(
    run: Run, account: Account, way: SignIn, *, may_ask: bool | None = None, known: str = ""
) -> tuple[str, str]:
    return signing_in.connect(run.workspace, account, way, dialogue(may_ask=may_ask), known)
