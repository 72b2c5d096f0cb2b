"""Mail as a list: the last week's by priority, or what a search finds."""

from datetime import datetime

from msgspec import Struct

from mailday.app.mail.inspecting import triaged
from mailday.app.queries import searching
from mailday.app.queries.lookup import find_message, mail_id
from mailday.app.workspace import Workspace
from mailday.core.records import Triage
from mailday.core.times import local
from mailday.text.names import full_name


class Row(Struct, frozen=True):
    short_id: str
    date: datetime
    sender: str
    subject: str
    triage: Triage | None  # None for the user's own mail
    excerpt: str = ""


def recent(workspace: Workspace) -> list[Row]:
    notes = sorted(workspace.agenda().recent, key=lambda note: (-note.priority, -note.at.timestamp()))
    return [
        Row(
            mail_id(note.key),
            local(note.at, workspace.settings.tz),
            note.sender,
            note.subject,
            Triage(note.id, note.category, note.needs_reply, note.priority, note.reason),
        )
        for note in notes
    ]


def found(workspace: Workspace, query: str, limit: int, skip: int = 0) -> list[Row]:
    """Newest first, sent mail included."""
    hits = searching.search(workspace, query, limit, skip)
    mails = workspace.messages().mails(find_message(workspace, hit.short_id) for hit in hits)
    triages = {mail_id(mail.key): triage for mail, triage in triaged(workspace.judge(), mails)}
    return [
        Row(hit.short_id, hit.date, full_name(hit.sender), hit.subject, triages.get(hit.short_id), hit.excerpt)
        for hit in hits
    ]
