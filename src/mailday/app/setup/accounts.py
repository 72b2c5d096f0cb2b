"""Adding, checking and removing accounts."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from msgspec.structs import replace

from mailday.app.queries.connected import chosen
from mailday.app.workspace import Workspace
from mailday.core.accounts import Account, RemoteError
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, series
from mailday.store import accounts, calendars
from mailday.store.accounts import Source


def tidied(account: Account) -> Account:
    """Refuses what cannot work or is not safe, before any secret is asked for."""
    if not re.fullmatch(r"[\w.@-]{1,60}", account.name):
        raise MaildayError(f"`{account.name}` will not do as a name", "Use letters and digits, such as `work`")
    account = replace(account, ca_file=account.ca_file and str(Path(account.ca_file).expanduser().resolve()))
    if account.kind == "vdir":
        return replace(account, url=str(Path(account.url).expanduser().resolve()))
    schemes = ("imaps", "imap") if account.kind == "imap" else ("https", "http")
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
    if account.kind != "imap":
        from mailday.sources.network import http

        http.require_secure(url)
    if account.kind in ("imap", "caldav") and not account.user:
        raise MaildayError("It does not say who signs in", "Add --user ADDRESS")
    return replace(account, url=url)


def check(account: Account, workspace: Workspace) -> str:
    """Signs in and looks around, changing nothing. Returns what it found."""
    if account.kind == "imap":
        return _check_mail(account)
    if account.kind == "caldav":
        from mailday.sources.caldav import dav

        with dav.connect(account) as session:
            names = [collection.name for collection in dav.discover(account, session)[1]]
        return f"{count(len(names), 'calendar')}{': ' * bool(names)}{series(names)}"
    from mailday.app.sync.syncing import read_changes

    read_changes(Source(account, workspace.settings.clock(), None, "", ""), workspace)
    return "the calendar can be read"


def _check_mail(account: Account) -> str:
    from mailday.sources.imap import connection
    from mailday.sources.imap.mailbox import ROLES, Mailbox

    with connection.connected(account) as client, connection.explained(account):
        mailbox = Mailbox(client, account)
        folders = mailbox.folders()
        names = [name for _, _, name in client.list_folders()]
        for folder in folders[:1]:
            mailbox.open(folder)
    for wanted in (*account.shared, *account.folders):
        if not any(name.startswith(wanted) for name in names):
            raise RemoteError(f"It has no folder `{wanted}`", f"Its folders are {series(names[:30])}")
    missing = [name for name in ("sent", "drafts") if not any(ROLES[name] in folder.role for folder in folders)]
    hint = f"; no {series(missing, 'or')} folder was recognised (see --folder)" * bool(missing and not mailbox.gmail)
    return count(len(folders), "folder") + hint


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
    if account.kind == "ics" and secrets.has_keyring():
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

    (source,), database = chosen(workspace, [name]), workspace.database()
    with database.writing():
        calendars.put_items(database, name, {}, "", whole=True)
        accounts.remove(database, name)
    secrets.forget(source.account)
