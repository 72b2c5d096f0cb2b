"""What mail servers send back: bounces, notices of delay, read receipts and abuse reports."""

import re

from msgspec import Struct

from mailday.core.records import Contact
from mailday.mail import subjects
from mailday.mail.contacts import ADDRESS, recipients
from mailday.mail.headers import Headers
from mailday.mail.message import Origin
from mailday.mail.mime import Part
from mailday.mail.wordlists import Phrases, fold, words

_MAIL_SYSTEMS = frozenset(words("origin", "mail system"))
_ADMINISTRATORS = frozenset(words("origin", "mail administrator"))
_BOUNCE_PREFIXES = frozenset(words("origin", "bounce prefix"))
_BOUNCE_SUBJECT = Phrases("origin", "bounce subject")
_BOUNCE_TEXT = Phrases("origin", "bounce text")
_REACTION = Phrases("origin", "reaction")
_REACTION_PART, _REACTION_CHARS = "text/vnd.google.email-reaction+json", 150
_READ_PREFIXES = frozenset(words("origin", "read prefix"))
_READ_TEXT = Phrases("origin", "read text")
_DELAY = Phrases("origin", "delay")

_STATUS_FIELD = re.compile(r"^(action|final-recipient|original-recipient)[ \t]*+:(.*)", re.IGNORECASE | re.MULTILINE)
_SMTP_ERROR = re.compile(r"\b[45]\d\d[ -]#?[45]\.\d\.\d|\bsmtp\b|\b55\d[ -][a-z<]|diagnostic-code")
_ABUSE_SUBJECT = re.compile(r"complaint about message from|(?:email )?(?:abuse|feedback) report for")
_NOTICE_CHARS = 3_000


class Report(Struct, frozen=True):
    """Only a failure is a `bounce`. A delay, a success, a complaint or an emoji reaction is an `auto_reply`."""

    origin: Origin
    failed_recipient: str = ""


def _is_reaction(opening: str) -> bool:
    """The phrase ends its line, which it seldom does in a person's own sentence."""
    found = _REACTION.search(opening)
    return found is not None and not any(map(str.isalpha, opening[found.end() :].partition("\n")[0].partition("<")[0]))


def report_of(headers: Headers, root: Part, sender: Contact, subject: str, text: str) -> Report | None:
    parts = {part.type.replace("global-", ""): part for part in root.walk()} if root.children else {}
    declared = root.parameters.get("report-type", "").lower()
    if "message/disposition-notification" in parts or declared == "disposition-notification":
        return Report("read_receipt")
    if fold(subject.partition(":")[0].strip()) in _READ_PREFIXES and _READ_TEXT.search(fold(text[:_NOTICE_CHARS])):
        return Report("read_receipt")
    if _REACTION_PART in parts or (subjects.reply_depth(subject) and _is_reaction(fold(text[:_REACTION_CHARS]))):
        return Report("auto_reply")
    if subjects.is_forward(subject) and not declared and not is_mail_system(sender):
        return None  # a person passes a report on
    if "message/feedback-report" in parts or declared == "feedback-report":
        return Report("auto_reply")
    status = parts.get("message/delivery-status")
    if status and (report := _from_status(status.content.decode("utf-8", "ignore"))):
        return report
    notice = text[:_NOTICE_CHARS]
    if status or declared == "delivery-status" or _is_free_form_bounce(headers, sender, subject, notice):
        # The words after a colon are the user's own subject.
        if _DELAY.search(fold(subject).partition(":")[0] + ":") or "warning message only" in notice.lower():
            return Report("auto_reply")
        return Report("bounce", _named_recipient(headers, sender, notice))
    return Report("auto_reply") if "message/rfc822" in parts and _ABUSE_SUBJECT.match(subject.lower()) else None


def _from_status(status: str) -> Report | None:
    """Read RFC 3464 fields: a group for each recipient."""
    actions = []
    for group in status.replace("\r", "").split("\n\n"):
        fields = {name.lower(): value for name, value in _STATUS_FIELD.findall(group)}
        action = fields.get("action", "").strip().lower()
        if action.startswith(("fail", "expired")):
            address = ADDRESS.search(f"{fields.get('original-recipient', '')} {fields.get('final-recipient', '')}")
            return Report("bounce", address[0].lower() if address else "")
        actions.append(action)
    return Report("auto_reply") if any(actions) else None


def _is_free_form_bounce(headers: Headers, sender: Contact, subject: str, notice: str) -> bool:
    names = _names_of(sender)
    if "x-failed-recipients" in headers.names or is_mail_system(sender):
        return True
    is_system = not _ADMINISTRATORS.isdisjoint(names) or headers.raw("return-path").lower() in ("<>", "<mailer-daemon>")
    folded = fold(subject)
    if not _BOUNCE_SUBJECT.search(folded):
        return is_system and bool(_BOUNCE_TEXT.search(fold(notice)))
    if is_system:
        return True
    if subjects.is_forward(subject) or subjects.reply_depth(subject):
        return False  # a person passes a bounce on, or answers about one
    # A parcel can be undeliverable too, so the text must be a mail server's.
    notice = fold(notice)
    is_titled = folded.partition(":")[0].strip() in _BOUNCE_PREFIXES
    signs = (is_titled, _SMTP_ERROR.search(notice), _BOUNCE_TEXT.search(notice) and ADDRESS.search(notice))
    return sum(map(bool, signs)) >= 2


def is_mail_system(sender: Contact) -> bool:
    return not _MAIL_SYSTEMS.isdisjoint(_names_of(sender))


def _names_of(sender: Contact) -> list[str]:
    """Its mailbox and its display name, each run together."""
    return [re.sub(r"[ ._-]", "", name) for name in (sender.email.partition("@")[0], sender.name.lower())]


def _named_recipient(headers: Headers, sender: Contact, notice: str) -> str:
    """The first address in the notice that is neither the user's nor the server's."""
    known = {sender.email, *(contact.email for contact in recipients(headers, "to"))}
    addresses = (
        found.lower().strip("'") for found in ADDRESS.findall(f"{headers.raw('x-failed-recipients')} {notice}")
    )
    return next((found for found in addresses if found not in known and not found.startswith("postmaster@")), "")
