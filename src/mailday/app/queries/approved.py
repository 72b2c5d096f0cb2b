"""Where each approved draft is."""

from email import message_from_string, policy

from msgspec import Struct

from mailday.agenda.decisions import Target
from mailday.app.workspace import Workspace
from mailday.store import accounts, journal


class Draft(Struct, frozen=True):
    name: str  # the id of what it was made for
    subject: str
    where: str  # as a sentence
    waits: bool
    message: str


def _draft(workspace: Workspace, target: Target) -> Draft:
    database, name, message = workspace.database(), target.values["name"], target.values["message"]
    subject = str(message_from_string(message, policy=policy.default)["Subject"])
    if not (account := target.values.get("account")):
        where = "No connected account holds its thread, so it is kept as a file, to download and send."
        return Draft(name, subject, where, False, message)
    written = (one for one in accounts.writes(database) if one.account == account and one.data == message.encode())
    if any(one.state != "begun" for one in written):
        return Draft(name, subject, f"It is in the Drafts of {account}. Send it from there.", False, message)
    where = f"It waits, and goes to the Drafts of {account} at the next sync that works."
    return Draft(name, subject, f"{where} {accounts.writing_fault(database, account)}".strip(), True, message)


def drafts(workspace: Workspace, limit: int) -> list[Draft]:
    """The latest first."""
    return [_draft(workspace, target) for target in journal.targets(workspace.database(), "draft")[::-1][:limit]]
