"""Parts that wrap others: signed S/MIME, and Outlook's `winmail.dat`. The signature is not checked."""

from datetime import UTC, datetime, tzinfo
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from mailday.mail import limits
from mailday.mail.headers import Headers
from mailday.mail.mime import Part, read_tree

_TNEF = b"\x78\x9f\x3e\x22"
_SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_METHODS = {"mtgreq": "REQUEST", "request": "REQUEST", "mtgcncl": "CANCEL", "canceled": "CANCEL"}
# From [MS-OXTNEF] and [MS-OXPROPS].
_CLASS, _SUBJECT, _LOCAL_START, _LOCAL_END = 0x8008, 0x8004, 0x0006, 0x0007
_START, _END, _LOCATION, _SEQUENCE, _MEETING_ID = 0x820D, 0x820E, 0x8208, 0x8201, 0x0023


def is_wrapper(media_type: str, content: bytes) -> bool:
    return media_type in _SMIME or content.startswith(_TNEF)


def unwrapped(part: Part, zone: tzinfo | None, depth: int = 0) -> Part:
    """The tree with what each wrapper holds in its place. One that is encrypted or damaged stays an attachment.

    `zone` is the writer's.
    """
    if part.children:
        return replace(part, children=tuple(unwrapped(child, zone, depth) for child in part.children))
    if not is_wrapper(part.type, part.content) or depth >= limits.WRAPPER_DEPTH:
        return part
    if len(part.content) > limits.WRAPPER_BYTES:
        return part
    try:
        inner = _signed(part.content) if part.type in _SMIME else _winmail(part.content, zone)
    except Exception:  # both libraries fail on damage in many ways, none of them documented
        return part
    return unwrapped(inner, zone, depth + 1) if inner else part


def _signed(data: bytes) -> Part | None:
    from asn1crypto.cms import ContentInfo

    envelope = ContentInfo.load(data)
    if envelope["content_type"].native != "signed_data":
        return None
    inner: bytes = envelope["content"]["encap_content_info"]["content"].native
    return read_tree(Headers(inner), inner)


def _winmail(data: bytes, zone: tzinfo | None) -> Part | None:
    from tnefparse import TNEF

    tnef = TNEF(data, do_checksum=False)
    parts = [Part("application/octet-stream", {}, one.long_filename(), True, one.data) for one in tnef.attachments]
    if body := tnef.htmlbody or tnef.body:
        text = (body.encode() if isinstance(body, str) else body).rstrip(b"\0")
        parts.append(Part("text/html" if tnef.htmlbody else "text/plain", {}, content=text))
    if meeting := _meeting(tnef, zone):
        parts.append(Part("text/calendar", {}, content=meeting))
    return Part("multipart/mixed", {}, children=tuple(parts)) if parts else None


def _meeting(tnef: Any, zone: tzinfo | None) -> bytes:
    """A request or a cancellation as iCalendar. The older fields are on the writer's clock."""
    fields = {one.name: one.data for one in tnef.msgprops}
    named = {one.guid_prop: one.data for one in tnef.mapiprops if one.guid_prop}
    method = _METHODS.get(str(fields.get(_CLASS)).rpartition(".")[2].lower())
    local = {
        name: fields[name].replace(tzinfo=zone).astimezone(UTC)
        for name in (_LOCAL_START, _LOCAL_END)
        if zone and name in fields
    }
    start, end = (
        named[universal].replace(tzinfo=UTC) if universal in named else local.get(older)
        for universal, older in ((_START, _LOCAL_START), (_END, _LOCAL_END))
    )
    if not method or not isinstance(start, datetime):
        return b""
    import icalendar

    title = fields.get(_SUBJECT, "")
    uid = sha256(repr(named.get(_MEETING_ID) or (title, start)).encode()).hexdigest()[:32]
    values = {"uid": uid, "summary": title, "dtstart": start, "dtend": end or start}
    calendar, event = icalendar.Calendar(method=method), icalendar.Event()
    for name, value in (values | {"location": named.get(_LOCATION, ""), "sequence": named.get(_SEQUENCE, 0)}).items():
        event.add(name, value)
    calendar.add_component(event)
    return bytes(calendar.to_ical())
