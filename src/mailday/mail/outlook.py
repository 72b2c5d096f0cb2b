"""Outlook's `.msg` files, rewritten as MIME."""

import re
from base64 import b64encode, encodebytes
from email.utils import format_datetime

from oxmsg import Message as OutlookMessage
from oxmsg.properties import Properties

from mailday.core.charsets import decode
from mailday.mail.cleaning import one_line
from mailday.mail.flags import flags_in_bits
from mailday.mail.headers import media_type
from mailday.mail.message import Flag, Unreadable

# MAPI property ids, from [MS-OXPROPS].
_TRANSPORT_HEADERS, _IMPORTANCE, _CONVERSATION_INDEX = 0x007D, 0x0017, 0x0071
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_SMTP, _RECIPIENT_TYPE = 0x0C1A, 0x0C1F, 0x5D01, 0x0C15
_DELIVERY_TIME, _MESSAGE_FLAGS, _LAST_VERB, _HTML = 0x0E06, 0x0E07, 0x1081, 0x1013
_THREAD_FIELDS = {"Message-ID": 0x1035, "In-Reply-To": 0x1042, "References": 0x1039}
_BITS = {0x1: Flag.SEEN, 0x8: Flag.DRAFT}
_REPLY_VERBS = (102, 103)
_HIGH = 2

_FIELD = re.compile(r"^([!-9;-~]++):(.*+(?:\n[ \t].*+)*+)", re.MULTILINE)


def read_msg(data: bytes) -> tuple[bytes, Flag]:
    """The message as MIME, and its flags."""
    try:
        message = OutlookMessage.load(data)
        if message.message_class.startswith(("IPM.Contact", "IPM.Task", "IPM.Appointment", "IPM.StickyNote")):
            raise Unreadable("it is an Outlook item, but not mail; save appointments as .ics")
        return (_header_block(message) + _body(message)).encode(errors="replace"), _flags(message.properties)
    except Unreadable:
        raise
    except Exception as error:  # a damaged compound file fails in many ways, none of them documented
        raise Unreadable("it is an Office file or a damaged Outlook message; save the message as .eml") from error


def _flags(properties: Properties) -> Flag:
    flags = flags_in_bits(properties.int_prop_value(_MESSAGE_FLAGS) or 0, _BITS)
    return flags | Flag.ANSWERED if properties.int_prop_value(_LAST_VERB) in _REPLY_VERBS else flags


def _header_block(message: OutlookMessage) -> str:
    """The headers that the message came with, filled up from its properties. Sent mail has only the latter."""
    original = _FIELD.findall(message.properties.str_prop_value(_TRANSPORT_HEADERS) or "")
    fields = [(name, value) for name, value in original if not name.lower().startswith(("content-", "mime-"))]
    present = {name.lower() for name, _ in fields}
    fields += [
        (name, value) for name, value in _property_fields(message).items() if value and name.lower() not in present
    ]
    return "".join(f"{name}: {one_line(value)}\n" for name, value in fields)


def _property_fields(message: OutlookMessage) -> dict[str, str | None]:
    properties = message.properties
    address = properties.str_prop_value(_SENDER_SMTP) or properties.str_prop_value(_SENDER_ADDRESS)
    date = message.sent_date or properties.date_prop_value(_DELIVERY_TIME)
    return {
        "From": _mailbox(properties.str_prop_value(_SENDER_NAME) or "", address or ""),
        "To": _recipients(message, 1),
        "Cc": _recipients(message, 2),
        "Subject": message.subject or " ",
        "Date": format_datetime(date) if date else None,
        "Thread-Index": b64encode(properties.binary_prop_value(_CONVERSATION_INDEX) or b"").decode(),
        "Importance": "high" if properties.int_prop_value(_IMPORTANCE) == _HIGH else None,
    } | {name: properties.str_prop_value(property_id) for name, property_id in _THREAD_FIELDS.items()}


def _recipients(message: OutlookMessage, kind: int) -> str:
    chosen = [
        person for person in message.recipients if (person.properties.int_prop_value(_RECIPIENT_TYPE) or 1) == kind
    ]
    return ", ".join(_mailbox(person.name, person.email_address) for person in chosen if "@" in person.email_address)


def _mailbox(name: str, address: str) -> str:
    quoted = '"{}"'.format(re.sub(r'["\\]', "", name)) if name else ""
    return f"{quoted} <{address}>" if "@" in address else quoted


def _body(message: OutlookMessage) -> str:
    try:
        html = message.html_body
    except (ValueError, LookupError):
        html = decode(message.properties.binary_prop_value(_HTML) or b"")
    texts = {"plain": message.body, "html": html}
    versions = [
        _leaf(f"text/{kind}; charset=utf-8", text.rstrip("\0").encode(errors="replace"))
        for kind, text in texts.items()
        if text
    ]
    parts = [_multipart("alternative", versions)] if versions else []
    for attachment in message.attachments:
        name = re.sub(r'["\\]', "", one_line(attachment.file_name or ""))
        leaf = _leaf(media_type(attachment.mime_type or ""), attachment.file_bytes or b"")
        parts.append(f'Content-Disposition: attachment; filename="{name}"\n{leaf}')
    return _multipart("mixed", parts) if parts else "\n"


def _leaf(content_type: str, content: bytes) -> str:
    return f"Content-Type: {content_type}\nContent-Transfer-Encoding: base64\n\n{encodebytes(content).decode()}"


def _multipart(subtype: str, parts: list[str]) -> str:
    """Base64 has no hyphens, so a fixed boundary is safe."""
    body = "".join(f"--{subtype}\n{part}\n" for part in parts)
    return f'Content-Type: multipart/{subtype}; boundary="{subtype}"\n\n{body}--{subtype}--\n'
