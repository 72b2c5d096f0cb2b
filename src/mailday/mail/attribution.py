"""Whose mail a reply stands on, by the lines that open its quoted history."""

import re

from mailday.core.records import Contact
from mailday.mail.message import Message

_REACH = 200
_END = re.compile(r"\n\s*\n|\n[ \t>]*(?:To|An|À|Para|Aan) ?:|:\s*\n>")
_WORD = re.compile(r"[^\W\d_]{3,}")


def quotes_from(message: Message, person: Contact) -> bool:
    """By their address, or the longest word of their name. A forward answers nobody."""
    attribution = _END.split(message.history.strip()[:_REACH], maxsplit=1)[0].lower()
    if message.forward or not attribution:
        return False
    name = max(_WORD.findall((person.name or person.email.partition("@")[0]).lower()), key=len, default="")
    return bool(person.email and person.email in attribution) or name in _WORD.findall(attribution)
