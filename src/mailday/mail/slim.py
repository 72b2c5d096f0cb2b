"""A message without the weight of the attachments that Mailday never reads."""

import re

from mailday.mail.content import SNIFFED_BYTES, kind_of
from mailday.mail.headers import Headers, from_base64, media_type, parameters
from mailday.mail.limits import MIME_DEPTH
from mailday.mail.message import Unreadable
from mailday.mail.wrapped import is_wrapper

_SMALL = 100 * 1024
_SMALL_PART = 1024
_NO_HEADERS = (b"\n", b"\r\n")


def slim(data: bytes) -> bytes:
    """Empty the images, archives and office files of a large message. It parses to the same `Message`."""
    if len(data) <= _SMALL:
        return data
    try:
        return _slimmed(data, 0)
    except Unreadable:
        return data


def _slimmed(part: bytes, depth: int) -> bytes:
    if len(part) < _SMALL_PART or depth > MIME_DEPTH or part.startswith(_NO_HEADERS):
        return part
    headers = Headers(part)
    head, body = part[: headers.body_start], part[headers.body_start :]
    content_type = headers.raw("content-type")
    kind = media_type(content_type)
    encoding = headers.raw("content-transfer-encoding").lower()
    if kind.startswith("multipart/") and (boundary := parameters(content_type).get("boundary")):
        pieces = re.split(rb"(\r?\n--%s(?:--)?[ \t]*+(?:\r?\n|\Z))" % re.escape(boundary.encode()), b"\n" + body)
        pieces[2::2] = [_slimmed(piece, depth + 1) for piece in pieces[2::2]]
        return head + b"".join(pieces)[1:]
    if kind == "message/rfc822" and encoding in ("", "7bit", "8bit", "binary"):
        return head + _slimmed(body, depth + 1)
    if encoding != "base64" or kind.startswith(("text/", "message/", "multipart/")) or b"\n--" in body:
        return part
    start = from_base64(body[: 4 * SNIFFED_BYTES])
    return head if kind_of(kind, start) == "other" and not is_wrapper(kind, start) else part
