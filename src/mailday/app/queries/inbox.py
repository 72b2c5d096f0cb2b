"""Received mail by priority."""

from datetime import datetime, timedelta

from msgspec import Struct

from mailday.app.mail.inspecting import stored_mails, triaged
from mailday.app.queries import searching
from mailday.app.queries.lookup import find_message, mail_id
from mailday.app.workspace import Workspace
from mailday.core.records import Triage
from mailday.core.times import local
from mailday.text.names import full_name

_RECENT = timedelta(days=7)
_MOST_HITS = 100


class Row(Struct, frozen=True):
    short_id: str
    date: datetime
    sender: str
    subject: str
    triage: Triage


def inbox(workspace: Workspace, query: str = "") -> list[Row]:
    """The last week's, or whatever the query finds."""
    now, zone = workspace.settings.clock(), workspace.settings.tz
    if query.strip():
        hits = searching.search(workspace, query, _MOST_HITS)
        mails = workspace.messages().mails(find_message(workspace, hit.short_id) for hit in hits)
    else:
        mails = [mail for mail in stored_mails(workspace, now - _RECENT) if mail.reading.at <= now]
    rows = (
        Row(
            mail_id(mail.key),
            local(mail.reading.at, zone),
            full_name(mail.message.author),
            mail.message.subject,
            triage,
        )
        for mail, triage in triaged(workspace.judge(), mails)
    )
    return sorted(rows, key=lambda row: (-row.triage.priority, -row.date.timestamp()))
