"""A known name that writes from a new address."""

from typing import ClassVar

from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.worksheet import State
from mailday.mail.addresses import firm_or_address
from mailday.text.names import full_name


class KnownName(State):
    """Where a person's name first wrote from. A later address is never added, or a forger's second mail would pass."""

    kind: ClassVar[str] = "name"

    name: str
    address: str


def _name_of(mail: ThreadedMail) -> str:
    name = full_name(mail.message.author).casefold() if mail.message.author.name else ""
    return name if " " in name and mail.message.origin == "person" else ""


def remember_name(ledger: Ledger, mail: ThreadedMail) -> None:
    if (name := _name_of(mail)) and mail.is_from_person and not ledger.get(KnownName, name):
        ledger.put(name, KnownName(name, mail.message.author.email))


def new_address(ledger: Ledger, mail: ThreadedMail) -> str:
    """A warning, or nothing. Another address at the same firm is not new."""
    author = mail.message.author
    known = ledger.get(KnownName, name) if (name := _name_of(mail)) else None
    if not known or firm_or_address(known.address) == firm_or_address(author.email):
        return ""
    return f"{full_name(author)} wrote from {known.address} before, and this is from {author.email}"
