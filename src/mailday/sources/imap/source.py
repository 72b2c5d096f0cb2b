"""IMAP as a source of mail."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date

from mailday.core.accounts import Account, RemoteError, WriteKind
from mailday.core.phrasing import count, series
from mailday.sources.imap.connection import connected, explained
from mailday.sources.imap.idle import listen
from mailday.sources.imap.mailbox import Mailbox
from mailday.sources.imap.session import ImapSession
from mailday.sources.imap.writers import Briefs, Drafts, Labels
from mailday.sources.mail_source import ROLES, MailSession
from mailday.sources.writes import Writer

__all__ = ["abilities", "check", "connect", "listen", "writer"]

_WRITERS: dict[WriteKind, Callable[[Mailbox], Writer]] = {"draft": Drafts, "brief": Briefs, "label": Labels}


def check(account: Account, today: date) -> str:
    with connected(account) as client, explained(account):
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


def abilities(account: Account) -> list[str]:
    with connected(account) as client, explained(account):
        return [name.decode(errors="replace") for name in client.capabilities()]


@contextmanager
def connect(account: Account) -> Iterator[MailSession]:
    with connected(account) as client:
        with explained(account):
            mailbox = Mailbox(client, account)
        yield ImapSession(mailbox, account)


@contextmanager
def writer(account: Account, kind: WriteKind) -> Iterator[Writer]:
    with connected(account) as client, explained(account):
        yield _WRITERS[kind](Mailbox(client, account))
