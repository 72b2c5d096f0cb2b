"""Message ids in headers, and which of them can tie messages together."""

import re
from collections.abc import Collection

from mailday.mail.headers import Headers

_BRACKETED = re.compile(r"<([^<>]++)>")
_SERIAL = re.compile(r"(?<!-)[1-9]|[^\W_]{20}")
_NOTHING = re.compile(r"[\W_]*+(?:null|nil|none|nan|undefined|unknown|empty|false|message[-_ ]?id)?[\W_]*+", re.I)


def ids_in(value: str) -> list[str]:
    """The ids in a header, without their brackets. Placeholders are among them."""
    if "<" in value:
        return [found.replace(" ", "") for found in _BRACKETED.findall(value) or [value.strip("<>")] if found.strip()]
    return [word for word in value.split() if "@" in word or word == value]


def is_placeholder(message_id: str) -> bool:
    """Whether a program wrote this for want of an id (`null`, `0`, `@host`, `${id}`), so that strangers share it."""
    unique, at, host = message_id.rpartition("@")
    if not at:
        return not _SERIAL.search(message_id)
    return bool(_NOTHING.fullmatch(unique) or (_NOTHING.fullmatch(host.strip("0")) and is_placeholder(unique)))


def references_of(headers: Headers, addresses: Collection[str]) -> tuple[str, ...]:
    """The messages that this one continues, the parent last. `addresses` are its people's: those are no ids."""

    def named(value: str) -> list[str]:
        return [found for found in ids_in(value) if not is_placeholder(found) and found.lower() not in addresses]

    in_reply_to = headers.raw("in-reply-to")
    replied = named(in_reply_to)
    # Old programs write "Message from Kim <kim@x.example> of Monday <the-id@x.example>".
    parent = replied[:1] if in_reply_to.startswith("<") else replied[-1:]
    return tuple([found for found in dict.fromkeys(named(headers.raw("references"))) if found not in parent] + parent)


def thread_index_of(headers: Headers) -> str:
    """Outlook's mark of a conversation, unless it is all zeros."""
    index = headers.raw("thread-index").replace(" ", "")
    return index if index.strip("A=") else ""
