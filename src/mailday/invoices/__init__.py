"""Reads the invoices that come attached to mail."""

from mailday.language.facts import Billing, Context
from mailday.mail.message import Message


def with_attachments(found: Billing | None, message: Message, context: Context) -> Billing | None:
    """Completes what the mail's text says from its attachments."""
    return found
