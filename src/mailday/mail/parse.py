"""One message's bytes to a `Message`."""

import hashlib
from contextlib import suppress
from datetime import datetime

from mailday.core.records import Contact
from mailday.mail import limits, marks, subjects
from mailday.mail.banners import split_banner
from mailday.mail.contacts import author_of, contacts, delivered_to, recipients, sender_of
from mailday.mail.content import Content
from mailday.mail.headers import Headers
from mailday.mail.ids import ids_in, references_of, thread_index_of
from mailday.mail.intermediaries import is_relayed, person_behind, split_form
from mailday.mail.message import Attachment, Forward, Message, Unreadable
from mailday.mail.mime import read_tree
from mailday.mail.origin import origin_of
from mailday.mail.quoting import split_layers
from mailday.mail.reports import is_mail_system, report_of
from mailday.mail.signatures import split_signature
from mailday.mail.timestamps import header_time, received_time
from mailday.mail.wrapped import unwrapped

_IDENTIFYING_FIELDS = ("from", "to", "cc", "date", "subject", "received")


def parse(data: bytes) -> Message:
    """Read as much of a message as can be read. Raises `Unreadable` if that is nothing, or past a limit."""
    return _parse(data, 0)


def parse_addresses(data: bytes) -> tuple[Contact, tuple[Contact, ...], str]:
    """The author, To and Cc (none on a discussion list), and Delivered-To. All are empty if it is unreadable."""
    try:
        headers = Headers(_with_line_feeds(data))
    except Unreadable:
        return Contact(), (), ""
    sender = sender_of(headers)
    subject = headers.text("subject")[: limits.SUBJECT_CHARS]
    on_list = origin_of(headers, sender, subject, "") == "list"
    named = () if on_list else recipients(headers, "to") + recipients(headers, "cc")
    return (
        person_behind(headers, sender, named, subject, "") or author_of(headers, sender),
        named,
        delivered_to(headers),
    )


def _parse(data: bytes, depth: int) -> Message:
    if len(data) > limits.MESSAGE_BYTES:
        raise Unreadable(limits.TOO_LARGE)
    data = _with_line_feeds(data)
    headers = Headers(data)
    if not headers.names:
        raise Unreadable("it has no mail headers")
    sender = sender_of(headers)
    subject = headers.text("subject")[: limits.SUBJECT_CHARS]
    received = _received(headers)
    date = header_time(headers.raw("date")) or received
    root = unwrapped(read_tree(headers, data), date.tzinfo if date else None)
    content = Content(root)
    to, cc = recipients(headers, "to"), recipients(headers, "cc")
    references = references_of(headers, {contact.email for contact in (sender, *to, *cc)})

    banner, body = split_banner(content.text)
    person = person_behind(headers, sender, to, subject, body)
    is_form = person is not None and not is_relayed(headers)
    banner, body = split_form(body) if is_form else (banner, body)
    layers = split_layers(body, subject, date, is_reply=bool(references))
    report = report_of(headers, root, sender, subject, body)
    origin = report.origin if report else origin_of(headers, sender, subject, layers.own)
    if person and not report and origin != "auto_reply" and (is_form or headers.raw("precedence").lower() != "bulk"):
        origin = "person"
    sender, author = person or sender, person or author_of(headers, sender)
    if is_relayed(headers) and len(to) == 1 and (own := delivered_to(headers)):
        to = (Contact(email=own),)  # in place of the alias
    text, signature = split_signature(layers.own, origin in ("person", "list"), author.name)
    forward, attachments = layers.forward, tuple(content.attachments)
    if report or origin == "auto_reply":
        forward = None  # what these enclose is the user's own mail
    elif not forward and (attached := _attached_message(content, subject, depth)):
        forward = attached.forward or Forward(attached.sender, attached.subject, attached.text, attached.date)
        attachments += attached.attachments
    if forward and is_mail_system(forward.sender):
        forward = None  # a bounce that somebody passes on is their mail

    return Message(
        id=next(iter(ids_in(headers.raw("message-id"))), "") or _content_hash(headers, content.text, attachments),
        date=date,
        sender=sender,
        author=author,
        subject=subject,
        text=text,
        signature=f"{signature}\n\n{banner}".strip(),
        history=layers.history,
        forward=forward,
        to=to,
        cc=cc,
        reply_to=next((contact for contact in contacts(headers.raw("reply-to")) if contact.email), None),
        delivered_to=delivered_to(headers),
        received=received,
        references=references,
        thread_index=thread_index_of(headers),
        origin=origin,
        through_form=is_form,
        failed_recipient=report.failed_recipient if report else "",
        marked_spam=marks.marked_spam(headers, subject),
        failed_dmarc=marks.failed_dmarc(headers),
        important=marks.is_important(headers),
        attachments=attachments,
        links=tuple(content.links),
    )


def _with_line_feeds(data: bytes) -> bytes:
    """Old Macs ended lines with a carriage return alone."""
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _received(headers: Headers) -> datetime | None:
    return received_time(headers.raw("received")) or next(
        filter(None, map(received_time, headers.every("received"))), None
    )


def _attached_message(content: Content, subject: str, depth: int) -> Message | None:
    """The original of a forward made by attaching it. A message attached to a reply is only an exhibit."""
    if not content.messages or depth >= limits.FORWARD_DEPTH:
        return None
    if subjects.is_forward(subject) or not subjects.reply_depth(subject):
        with suppress(Unreadable):
            return _parse(content.messages[0], depth + 1)
    return None


def _content_hash(headers: Headers, text: str, attachments: tuple[Attachment, ...]) -> str:
    """Made from what was read, so it outlasts a change of line endings, of flags, or of unread attachments."""
    fields = [headers.raw(field) for field in _IDENTIFYING_FIELDS if field != "received" or "date" not in headers.names]
    digest = hashlib.sha256("\0".join([*fields, *text.split()]).encode())
    for attachment in attachments:
        digest.update(attachment.name.encode() + attachment.data.replace(b"\r", b"").strip())
    return digest.hexdigest()[:32]
