"""Adding, checking and removing accounts."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from msgspec.structs import replace

from mailday.app.queries.connected import chosen
from mailday.app.workspace import Workspace
from mailday.core.accounts import Account
from mailday.core.errors import MaildayError
from mailday.sources.source import source_of
from mailday.store import accounts, calendars


def tidied(account: Account) -> Account:
    """Refuses what cannot work or is not safe, before any secret is asked for."""
    if not re.fullmatch(r"[\w.@-]{1,60}", account.name):
        raise MaildayError(f"`{account.name}` will not do as a name", "Use letters and digits, such as `work`")
    account = replace(account, ca_file=account.ca_file and str(Path(account.ca_file).expanduser().resolve()))
    kind = account.source_kind
    if not (schemes := kind.schemes):
        return replace(account, url=str(Path(account.url).expanduser().resolve()))
    url = re.sub(r"^webcals?://", "https://", account.url.strip(), flags=re.IGNORECASE)
    url = url if "://" in url else f"{schemes[0]}://{url}"
    try:
        parts = urlsplit(url)
        sound = parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise MaildayError("That is not a server's address", f"Write it like {schemes[0]}://example.com")
    if parts.password:
        raise MaildayError("The address holds a password", "Leave it out, and use --user with --password-env")
    if "http" in schemes:
        from mailday.sources.network import http

        http.require_secure(url)
    if kind.needs_user and not account.user:
        raise MaildayError("It does not say who signs in", "Add --user ADDRESS")
    return replace(account, url=url)


def check(account: Account, workspace: Workspace) -> str:
    """Signs in and looks around, changing nothing. Returns what it found."""
    return source_of(account).check(account, workspace.settings.clock().date())


def replaced_by(workspace: Workspace, account: Account) -> Account | None:
    """An account may be added again, with other options, for the same server and user."""
    old = next((s.account for s in accounts.sources(workspace.database()) if s.account.name == account.name), None)
    if old and (old.kind, old.user, urlsplit(old.url).hostname) != (
        account.kind,
        account.user,
        urlsplit(account.url).hostname,
    ):
        raise MaildayError(f"There is already an account `{account.name}`", "Choose another name, or remove that one")
    return old


def add(workspace: Workspace, account: Account) -> str:
    """Only an account that works is kept."""
    from mailday.sources.signin import secrets

    replaced_by(workspace, account)
    found = check(account, workspace)
    if account.source_kind.secret_url and secrets.has_keyring():
        link, parts = account.url, urlsplit(account.url)
        account = replace(account, url=f"{parts.scheme}://{parts.netloc}", link_in_keyring=True)
        secrets.keep(account, "link", link)
    accounts.put(workspace.database(create=True), account, workspace.settings.clock())
    return found


def signed_in(workspace: Workspace, account: Account) -> str:
    """Checks a new secret, and lets a watch that gave up on the account go on."""
    found = check(account, workspace)
    accounts.put(workspace.database(), account, workspace.settings.clock())
    return found


def remove(workspace: Workspace, name: str) -> None:
    from mailday.sources.signin import secrets

    (stored,), database = chosen(workspace, [name]), workspace.database()
    with database.writing():
        calendars.put_items(database, name, {}, "", whole=True)
        accounts.remove(database, name)
    secrets.forget(stored.account)
