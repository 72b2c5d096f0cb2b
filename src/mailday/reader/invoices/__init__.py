"""Reads the invoices that come attached to mail."""

from mailday.mail.message import Message
from mailday.text.facts import Billing, Context

_READ_KINDS = frozenset({"pdf", "xml", "jsonld", "microdata"})


def with_attachments(found: Billing | None, message: Message, context: Context) -> Billing | None:
    """Completes what the mail's text says from its attachments, or makes the Billing from them alone."""
    attachments = [attachment for attachment in message.attachments if attachment.kind in _READ_KINDS]
    if not attachments:
        return found
    from mailday.reader.invoices.merging import merge_attachments

    return merge_attachments(found, message, attachments, context)
