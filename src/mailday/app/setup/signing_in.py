"""The steps of connecting an account, for a terminal and for the page."""

import os
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from mailday.app.queries import connected
from mailday.app.setup import accounts
from mailday.app.workspace import Workspace
from mailday.core.accounts import KINDS, Account, SignInError
from mailday.core.errors import MaildayError
from mailday.sources.providers import Provider
from mailday.sources.signin import secrets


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


class Dialogue(Struct, frozen=True):
    """How to reach the user meanwhile."""

    tell: Callable[[str], None]
    ask_password: Callable[[str], str] | None = None  # given the user's name
    opens_browser: bool = True


def checked_address(address: str) -> str:
    if address.count("@") != 1 or " " in address or not all(address.split("@")):
        raise MaildayError(f"`{address}` is not a mail address", "Write it like me@example.com")
    return address


def mail_account(workspace: Workspace, address: str, provider: Provider, *, by_graph: bool = False) -> Account:
    """Connecting an address again mends its account."""
    taken = {one.name: one.user for one in connected.listed(workspace)}
    stem = provider.key or address.partition("@")[2].partition(".")[0].lower()
    stem += "-graph" * by_graph
    names = (f"{stem}{number if number > 1 else ''}" for number in range(1, len(taken) + 2))
    name = next(name for name in names if taken.get(name, provider.user) == provider.user)
    kind, url = ("graph-mail", KINDS["graph-mail"].usual_url) if by_graph else ("imap", provider.imap)
    return Account(name, kind, url, provider.user, address * (provider.user != address))


def calendar_account(mail: Account, provider: Provider, way: SignIn) -> Account | None:
    """The calendar that the same sign-in reaches, if there is one."""
    name, user = f"{mail.name}-calendar", mail.address or mail.user
    if provider.caldav:
        return Account(name, "caldav", provider.caldav, user)
    return Account(name, "graph", KINDS["graph"].usual_url, user) if way.oauth == "microsoft" else None


def obtain_secret(account: Account, way: SignIn, dialogue: Dialogue, known: str = "") -> str:
    """Signs in, or asks for the password, and leaves the result in the keyring. Returns a password that was typed.

    `known` is the password or, for OAuth, the client's secret.
    """
    if account.oauth:
        from mailday.sources.signin import oauth

        secret = os.environ.get(way.client_secret_env, "") if way.client_secret_env else known
        if way.client_secret_env and not secret:
            raise MaildayError(f"The variable {way.client_secret_env} is not set", "Set it to the client's secret")
        try:
            oauth.sign_in(
                account, dialogue.tell, client_secret=secret, device=way.device, open_browser=dialogue.opens_browser
            )
        except oauth.ConsentBlockedError as error:
            dialogue.tell(oauth.admin_request(account))
            raise SignInError(error.cause, "Send the request above to your administrator") from None
    elif not (account.source_kind.takes_password or account.token_command):
        provider = " or ".join(account.source_kind.scopes)
        raise MaildayError(f"{account.kind.capitalize()} takes no password", f"Add --oauth {provider} and --client-id")
    elif account.user and not (account.password_env or account.password_command or account.token_command):
        secrets.require_keyring()
        if not known and dialogue.ask_password:
            known = dialogue.ask_password(account.user)
        if not known:
            raise MaildayError(
                "There is no terminal to ask for the password", "Use --password-env or --password-command"
            )
        secrets.keep(account, "password", known)
        return known
    return ""


def connect(
    workspace: Workspace, account: Account, way: SignIn, dialogue: Dialogue, known: str = ""
) -> tuple[str, str]:
    """Adds the account if it works. Returns what was found there, and a password that was typed."""
    is_new = accounts.replaced_by(workspace, account) is None
    takes_typed = not (is_new or way.ways or account.oauth) and secrets.has_keyring()
    before = secrets.recall(account, "password") if takes_typed else None
    typed = obtain_secret(account, way, dialogue, known)
    try:
        return accounts.add(workspace, account), typed
    except MaildayError:
        if is_new:
            secrets.forget(account)
        elif before:  # a slip of the finger must not break an account that works
            secrets.keep(account, "password", before)
        if account.source_kind.holds == "mail" and account.oauth and account.oauth.provider == "microsoft":
            from mailday.sources.signin.oauth import admin_request

            dialogue.tell(admin_request(account))
        raise
