"""Asks, questions, proposals and promises in a message's own words."""

from mailday.language.facts import Context, Intent
from mailday.records import Contact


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
    from mailday.language.intents.gather import gather  # its import reads the word lists

    return gather(text, context, subject, author, recipients, is_reply=is_reply)
