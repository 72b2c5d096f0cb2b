"""Suggested replies as mail drafts."""

import re
from collections.abc import Sequence
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from pathlib import Path
from typing import Any

from mailday.agenda.decisions import Decision
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.tracked import Tracked
from mailday.app.queries.suggesting import as_of_now
from mailday.app.workspace import Workspace
from mailday.core.codec import digest
from mailday.core.errors import MaildayError
from mailday.core.records import Contact, Suggestion
from mailday.core.textfiles import write_private
from mailday.triage.identity import Me

_PLAIN_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z0-9.-]+", re.ASCII)
_MESSAGE_ID = re.compile(r"[!-;=?-~]{1,900}")
_MOST_REFERENCES = 20
_POLICY = SMTP.clone(max_line_length=998)


def _line(text: str) -> str:
    """One line that no mail program will decode again."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).replace("=?", "= ?").split())


def _addresses(contacts: Sequence[Contact]) -> list[Address]:
    sound = (contact for contact in contacts if _PLAIN_ADDRESS.fullmatch(contact.email) and "=?" not in contact.email)
    return [Address(_line(contact.name), *contact.email.split("@")) for contact in sound]


def compose(suggestion: Suggestion, sender: Contact, references: Sequence[str], at: datetime) -> bytes:
    draft = EmailMessage(_POLICY)
    for name, addresses in (("From", _addresses([sender])), ("To", _addresses(suggestion.to))):
        if addresses:
            draft[name] = addresses
    draft["Subject"] = _line(suggestion.subject)
    draft["Date"] = format_datetime(at)
    draft["Message-ID"] = (
        f"<{digest(suggestion.id, at, suggestion.body):x}@{sender.email.partition('@')[2] or 'invalid'}>"
    )
    if parents := [f"<{name}>" for name in references[-_MOST_REFERENCES:] if _MESSAGE_ID.fullmatch(name)]:
        draft["In-Reply-To"] = parents[-1]
        draft["References"] = " ".join(parents)
    draft["X-Unsent"] = "1"  # Outlook and Apple Mail then open it ready to send
    draft.set_content(suggestion.body)
    return draft.as_bytes()


def sender_of(workspace: Workspace, tracked: Tracked[Any]) -> Contact:
    """The address of the user's that this thread uses."""
    me = Me(workspace.addresses())
    for mail in reversed(workspace.messages().mails(tracked.messages)):
        for contact in (mail.message.author, *mail.reading.recipients):
            if contact in me and _addresses([contact]):
                return contact
    return Contact(email=next((address for address in me.addresses if _PLAIN_ADDRESS.fullmatch(address)), ""))


def draft_of(workspace: Workspace, tracked: TrackedSuggestion, suggestion: Suggestion | None = None) -> bytes:
    suggestion = suggestion or as_of_now(tracked, workspace.agenda(), workspace.settings)
    if suggestion.kind != "compose_reply":
        raise MaildayError(f"{suggestion.id} is a notice, not a reply", "`mailday suggestions dismiss` clears it")
    return compose(suggestion, sender_of(workspace, tracked), tracked.in_reply_to, workspace.settings.clock())


def files_of(workspace: Workspace, decision: Decision) -> list[tuple[Path, bytes]]:
    """The approved drafts that have no account to go to."""
    folder = workspace.path.parent / "drafts"
    drafts = (target.values for target in decision.targets if target.kind == "draft" and "account" not in target.values)
    return [(folder / f"{draft['name']}-{decision.number}.eml", draft["message"].encode()) for draft in drafts]


def save(workspace: Workspace, decision: Decision) -> None:
    for path, data in files_of(workspace, decision):
        write_private(path, data)


def withdraw(workspace: Workspace, decision: Decision) -> None:
    """A draft that the user has changed is theirs, and stays."""
    for path, data in files_of(workspace, decision):
        if path.is_file() and path.read_bytes() == data:
            path.unlink()
