"""Asks, questions, proposals and promises in a message's own words."""

from mailday.core.records import Contact
from mailday.text.facts import Context, Intent


def find_intents(
    text: str,
    context: Context,
    *,
    subject: str,
    author: Contact,
    recipients: tuple[Contact, ...],
    is_reply: bool = False,
) -> list[Intent]:
    """What the author asks, proposes or promises, in text order.

    `text` holds no quoted history or signature, and `subject` no "Re:". A reply's subject asks nothing: its
    author did not write it. Promises are titled for the author, everything else for the reader.
    """
    from mailday.reader.intents.gather import gather

    return gather(text, context, subject, author, recipients, is_reply=is_reply)
