"""Who fills the mailbox and is never answered, and whom a rule's names stand for."""

import re
from collections import Counter
from collections.abc import Iterable
from email.parser import BytesHeaderParser

from msgspec import Struct

from mailday.app.workspace import Workspace
from mailday.core.records import Contact
from mailday.core.times import DAY
from mailday.mail.links import is_web_address
from mailday.reader.reading import Mail
from mailday.store import messages, people
from mailday.triage.rules.loose_conditions import Sender

DAYS = 90
_LEAST_MESSAGES = 2
_MAILTO = re.compile(r"mailto:[!-~]{3,500}", re.IGNORECASE)


class SenderLoad(Struct, frozen=True):
    address: str
    name: str
    messages: int
    bytes: int  # as stored, compressed
    subject: str  # of the latest
    unsubscribe: str  # from the mail, so untrusted
    muted: bool


class Named(Struct, frozen=True):
    """Those in the stored mail whom a name in a rule matches, the most frequent first."""

    name: str
    people: tuple[Contact, ...]
    at_firm: tuple[Contact, ...]


def unanswered(workspace: Workspace, limit: int) -> list[SenderLoad]:
    """Those to whom the user has never written, by how much they sent lately."""
    database, now, judge = workspace.database(), workspace.settings.clock(), workspace.judge()
    period = (now - DAYS * DAY).timestamp(), now.timestamp()
    rows = people.never_answered(database, workspace.addresses(), *period, _LEAST_MESSAGES, limit)
    latest = {mail.key: mail for mail in workspace.messages().mails([row[3] for row in rows])}
    return [
        SenderLoad(
            address,
            latest[key].message.author.name,
            number,
            size,
            latest[key].message.subject,
            _way_out(messages.source(database, key)),
            judge.assess(latest[key]).muted,
        )
        for address, number, size, key in rows
    ]


def _way_out(source: bytes) -> str:
    """From List-Unsubscribe: a web address if there is one."""
    header = str(BytesHeaderParser().parsebytes(source).get("List-Unsubscribe", ""))
    links = ["".join(link.split()) for link in re.findall(r"<([^<>]*)>", header)]
    return next(filter(is_web_address, links), "") or next(filter(_MAILTO.fullmatch, links), "")


def matched_by(name: str, mails: Iterable[Mail]) -> Named:
    sender, named, at_firm = Sender(name), Counter[str](), Counter[str]()
    contacts: dict[str, Contact] = {}
    for mail in mails:
        one = contacts.setdefault(mail.reading.original_sender.email, mail.reading.original_sender)
        if sender.is_firm(one.email, mail.message.signature):
            at_firm[one.email] += 1
        elif sender.is_named(one.name, one.email):
            named[one.email] += 1
    return Named(name, *(tuple(contacts[address] for address, _ in some.most_common()) for some in (named, at_firm)))
