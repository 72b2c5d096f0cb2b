"""Handing a task to somebody: a drafted forward, and a follow-up in the task's place."""

from typing import Any

from mailday.agenda.decisions import Target
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.app.decisions import approving, deciding, drafts
from mailday.app.queries import contacts
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series, shorten
from mailday.core.records import Contact, Suggestion, When
from mailday.core.times import full_words, localised
from mailday.mail.message import Message
from mailday.planner.replies import letter
from mailday.text.names import first_name, full_name


def delegate(
    workspace: Workspace, tracked: TrackedTask, name: str, due: When | None = None, note: str = ""
) -> deciding.Outcome:
    """Not journalled yet. `due` is when the answer is wanted; by default, when the task is due."""
    deciding.check_open(workspace, tracked, "handed over")
    task, who, settings = tracked.record, contacts.one_named(workspace, name), workspace.settings
    if who.email in workspace.addresses():
        raise MaildayError(f"{who.email} is your own address", "Name somebody else")
    if task.repeat:
        raise MaildayError(f"{task.id} repeats", f"End that first: `mailday tasks edit {task.id} --repeat none`")
    due = due or (None if tracked.due_inferred else task.due)
    ask = f"Could you take this over{f' by {full_words(localised(due, settings.tz))}' if due else ''}?"
    mails = workspace.messages().mails(tracked.messages[:1])
    what = f"> {tracked.quote}" if mails and tracked.quote else task.title
    body = letter([who], *filter(None, [ask, what, note.strip(), *(_forwarded(mail.message) for mail in mails)]))
    subject = f"Fwd: {mails[0].reading.topic or task.title}" if mails else task.title
    if files := [file.name for mail in mails for file in mail.message.attachments if file.name]:
        workspace.warn(f"The draft does not carry {series(files[:5])}. Attach what {first_name(who)} needs.")
    references = tuple(name for mail in mails for name in (*mail.message.references, mail.message.id))
    forward = Suggestion(task.id, "compose_reply", subject, body, to=(who,), subject=subject)
    message = drafts.compose(forward, drafts.sender_of(workspace, tracked), references, settings.clock())
    values: dict[str, Any] = {
        "wait_for": who.email,
        "title": shorten(f"Waiting for {first_name(who)}: {tracked.matter or task.title}", 80),
        "due": due,
        "reply_by": None,
        "pinned_to": None,
        "minutes": None,
        "status": "open",
        "note": f"handed over on {full_words(settings.clock().date())}",
    }
    handed = Target("handover", tracked.anchors, {"name": who.name, "email": who.email, "references": references})
    more = [handed, approving.draft_target(workspace, tracked, message)]
    decision, records = deciding.prepare(workspace, "delegate", [(tracked, values)], more=more)
    return deciding.retold(decision, f"handed “{shorten(task.title, 60)}” to {full_name(who)} <{who.email}>"), records


def _named(contact: Contact) -> str:
    return f"{contact.name} <{contact.email}>" if contact.name else contact.email


def _forwarded(message: Message) -> str:
    head = [
        "---------- Forwarded message ----------",
        f"From: {_named(message.author)}",
        *([f"Date: {full_words(message.date)}"] if message.date else []),
        f"Subject: {message.subject}",
        f"To: {', '.join(map(_named, message.to))}",
    ]
    parts = ["\n".join(head), message.text, message.signature, message.forward.text if message.forward else ""]
    return "\n\n".join(part.strip("\n") for part in parts if part.strip())
