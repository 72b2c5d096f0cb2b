"""A message's MIME tree, as the standard library's `email` splits it."""

import binascii
import email.message
import email.parser
import re
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from msgspec import Struct

from mailday.core.charsets import decode
from mailday.mail import limits
from mailday.mail.cleaning import one_line
from mailday.mail.headers import Headers, decode_words, from_base64, media_type, parameters
from mailday.mail.message import Unreadable

MEDIA = ("image/", "audio/", "video/")  # never decoded
_BASE64_LINES = re.compile(rb"\s*+(?:[A-Za-z0-9+/]++={0,2}[ \t]*+(?:\r?\n|\Z)\s*+)*+")
_DELIMITER = re.compile(rb"^--(\S{1,200}+)[ \t]*+\r?\ncontent-", re.MULTILINE | re.IGNORECASE)
_TOO_DEEP = f"its MIME parts are nested deeper than the limit of {limits.MIME_DEPTH}"
_TOO_MANY = f"it has more MIME parts than the limit of {limits.MIME_PARTS}"


class Part(Struct, frozen=True):
    """An attached message is a leaf: its bytes are its content."""

    type: str
    parameters: dict[str, str]
    name: str = ""
    attached: bool = False
    content: bytes = b""
    children: tuple["Part", ...] = ()

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.walk()


def read_tree(headers: Headers, data: bytes) -> Part:
    content_type, disposition = headers.raw("content-type"), headers.raw("content-disposition")
    body = data[headers.body_start :]
    encoding = headers.raw("content-transfer-encoding").lower()
    if not media_type(content_type).startswith("multipart/"):
        return _part(content_type, disposition, _transfer_decoded(body, encoding))
    if b"--" not in body:
        body = _transfer_decoded(body, encoding)
    children = _split(body, content_type)
    return _part(content_type, disposition, b"" if children else body, children)


def _split(body: bytes, content_type: str) -> tuple[Part, ...]:
    boundary = parameters(content_type).get("boundary", "").encode()
    if not boundary or b"--" + boundary not in body:
        first = _DELIMITER.search(body)
        if not first:
            return ()
        boundary = first[1]
    if body.count(b"\n--") > limits.MIME_PARTS and len(_DELIMITER.findall(body)) > limits.MIME_PARTS:
        raise Unreadable(_TOO_MANY)
    if body.count(b"\n--" + boundary) > limits.MIME_PARTS:
        raise Unreadable(_TOO_MANY)
    # A header of our own, since `email` gives up on a broken one.
    data = b'Content-Type: multipart/mixed; boundary="%s"\r\n\r\n%s' % (boundary, body)
    try:
        return _tree(email.parser.BytesParser(_ShallowMessage).parsebytes(data), 0).children
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None


class _ShallowMessage(email.message.Message):
    """Keeps `email` from taking an attached message apart."""

    def get_content_type(self) -> str:
        found = super().get_content_type()
        return "application/octet-stream" if found.startswith("message/") else found


def _tree(node: email.message.Message, depth: int) -> Part:
    if depth > limits.MIME_DEPTH:
        raise Unreadable(_TOO_DEEP)
    fields = {
        name.lower(): decode(value.encode("utf-8", "surrogateescape"))
        for name, value in reversed(list(node.raw_items()))
    }
    content_type, disposition = fields.get("content-type", ""), fields.get("content-disposition", "")
    if node.is_multipart():
        parts = [child for child in node.get_payload() if isinstance(child, email.message.Message)]
        return _part(content_type, disposition, b"", tuple(_tree(child, depth + 1) for child in parts))
    del node["content-transfer-encoding"]  # `email` gives up on base64 that can be mended
    body = node.get_payload(decode=True)
    if not isinstance(body, bytes) or media_type(content_type).startswith(MEDIA):
        body = b""
    encoding = fields.get("content-transfer-encoding", "").lower()
    return _part(content_type, disposition, _transfer_decoded(body, encoding))


def _part(content_type: str, disposition: str, content: bytes, children: tuple[Part, ...] = ()) -> Part:
    kind, given = media_type(content_type), parameters(content_type)
    if kind.startswith("multipart/") and not children:
        kind = "text/plain"
    name = _file_name(disposition, "filename") or _file_name(content_type, "name")
    return Part(kind, given, name, disposition.lstrip().lower().startswith("attachment"), content, children)


def _file_name(field: str, key: str) -> str:
    """A parameter that may be in encoded words, or in the numbered and escaped pieces of RFC 2231."""
    if key not in field.lower():
        return ""
    given = parameters(decode_words(one_line(field)))
    pieces = [given[f"{key}*"]] if f"{key}*" in given else []
    while piece := given.get(f"{key}*{len(pieces)}*") or given.get(f"{key}*{len(pieces)}"):
        pieces.append(piece)
    name = "".join(pieces) or given.get(key, "")
    if (f"{key}*" in given or f"{key}*0*" in given) and name.count("'") >= 2:
        charset, _, escaped = name.split("'", 2)
        name = decode(unquote_to_bytes(escaped), charset)
    return one_line(name)


def _transfer_decoded(body: bytes, encoding: str) -> bytes:
    if "quoted" in encoding:
        return binascii.a2b_qp(body)
    if "base64" in encoding and (encoded := _BASE64_LINES.match(body)):
        # A list may add a plain footer below the base64, and some senders only claim to use it.
        return from_base64(encoded[0]) if encoded.end() > 60 or encoded.end() == len(body) else body
    return body
