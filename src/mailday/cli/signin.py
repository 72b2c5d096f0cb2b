"""The options that say how to sign in, and the questions that go with them."""

import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click
from msgspec import Struct
from msgspec.structs import replace

from mailday.app.setup import accounts
from mailday.cli.command import Run
from mailday.core.accounts import Account, SignInError
from mailday.core.errors import MaildayError
from mailday.sources.signin import secrets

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


class SignIn(Struct, frozen=True):
    password_env: str = ""
    password_command: str = ""
    token_command: str = ""
    oauth: str | None = None
    client_id: str = ""
    client_secret_env: str = ""
    tenant: str = "common"
    authorize_url: str = ""
    token_url: str = ""
    device_url: str = ""
    device: bool = False
    ca_file: str = ""

    @property
    def ways(self) -> int:
        return sum(map(bool, (self.password_env, self.password_command, self.token_command, self.oauth)))

    def on(self, account: Account) -> Account:
        if self.ways > 1:
            raise MaildayError(
                "More than one way to sign in was given", "Keep one of the password, token and OAuth options"
            )
        if self.password_env and not self.password_env.isidentifier():
            raise MaildayError("--password-env takes the name of a variable", "Give the name, not the password")
        client = None
        if self.oauth:
            from mailday.sources.providers import oauth_client

            if not self.client_id:
                raise MaildayError(
                    "OAuth needs a client of your own", "Add --client-id; `mailday init` says how to get one"
                )
            client = oauth_client(self.oauth, account.kind, self.client_id, tenant=self.tenant)
            endpoints = {name: getattr(self, name) for name in ("authorize_url", "token_url", "device_url")}
            client = replace(client, **{name: url for name, url in endpoints.items() if url})
        sources = {
            name: getattr(self, name) for name in ("password_env", "password_command", "token_command", "ca_file")
        }
        return accounts.tidied(replace(account, oauth=client, **sources))


def obtain_secret(account: Account, way: SignIn, *, may_ask: bool, known: str = "") -> str:
    """Signs in, or asks for the password, and leaves the result in the keyring. Returns a password that was typed."""
    if account.oauth:
        from mailday.sources.signin import oauth

        secret = os.environ.get(way.client_secret_env, "") if way.client_secret_env else known
        if way.client_secret_env and not secret:
            raise MaildayError(f"The variable {way.client_secret_env} is not set", "Set it to the client's secret")
        try:
            oauth.sign_in(account, lambda text: click.echo(text, err=True), client_secret=secret, device=way.device)
        except oauth.ConsentBlockedError as error:
            click.echo(oauth.admin_request(account), err=True)
            raise SignInError(error.cause, "Send the request above to your administrator") from None
    elif not (account.source_kind.takes_password or account.token_command):
        provider = " or ".join(account.source_kind.scopes)
        raise MaildayError(f"{account.kind.capitalize()} takes no password", f"Add --oauth {provider} and --client-id")
    elif account.user and not (account.password_env or account.password_command or account.token_command):
        secrets.require_keyring()
        if not (known or may_ask):
            raise MaildayError(
                "There is no terminal to ask for the password", "Use --password-env or --password-command"
            )
        known = known or click.prompt(f"Password for {account.user}", hide_input=True, err=True)
        secrets.keep(account, "password", known)
        return known
    return ""


def connect(
    run: Run, account: Account, way: SignIn, *, may_ask: bool | None = None, known: str = ""
) -> tuple[str, str]:
    """Adds the account if it works. Returns what was found there, and a password that was typed."""
    is_new = accounts.replaced_by(run.workspace, account) is None
    typed = obtain_secret(account, way, may_ask=sys.stdin.isatty() if may_ask is None else may_ask, known=known)
    try:
        return accounts.add(run.workspace, account), typed
    except MaildayError:
        if is_new:
            secrets.forget(account)
        if account.source_kind.holds == "mail" and account.oauth and account.oauth.provider == "microsoft":
            from mailday.sources.signin.oauth import admin_request

            click.echo(admin_request(account), err=True)
        raise
