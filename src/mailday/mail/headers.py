"""The header block, read from the raw bytes.

MIME libraries decode encoded words before addresses can be split, and stop at the first broken line.
"""

import binascii
import re
from itertools import groupby

from mailday.core.charsets import decode
from mailday.mail import limits
from mailday.mail.cleaning import one_line
from mailday.mail.message import Unreadable

_NAME = rb"[!-9;-~]{1,100}+[ \t]{0,20}+:"
_LEAD_IN = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:>?From (?![ \t]*+:).*+\n)*+")
_FIELDS = re.compile(rb"(?:" + _NAME + rb".*+(?:\n[ \t].*+)*+\n?)*+")
_FIELD = re.compile(r"\n([!-9;-~]++)[ \t]*+:(.*+(?:\n[ \t].*+)*+)")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_STARTS_WITH_FIELD = re.compile(_NAME)
_MAIL_FIELD = re.compile(
    rb"^(?:from|to|cc|subject|received|return-path|delivered-to|message-id|mime-version|reply-to|in-reply-to"
    rb"|content-(?:type|transfer-encoding|disposition))[ \t]*+:",
    re.IGNORECASE | re.MULTILINE,
)
_ENCODED_WORD = re.compile(r"=\?([^?\s]{0,60}+)\?([bBqQ])\?([^?]*+)\?=")
_PARAMETER = re.compile(r"""[;\s]([\w*-]++)\s*+=\s*+(?:"([^"]*+)"?|([^;\s]*+(?: [^;\s=(]++(?!=))*+))""")
_MEDIA_TYPE = re.compile(r"\s*+([\w.+-]++/[\w.+-]++)")


class Headers:
    """A message's fields by lower-case name, and where its body starts."""

    def __init__(self, data: bytes) -> None:
        start = _end_of(_LEAD_IN, data, 0)
        end, self.body_start = _block_end(data, start)
        if end - start > limits.HEADER_BYTES:
            raise Unreadable(f"its headers are over the limit of {limits.HEADER_BYTES // 2**20} MB")
        # Latin-1 keeps every byte, so that only the fields that are asked for need decoding.
        pieces = _FIELD.split("\n" + data[start:end].decode("latin-1"))
        self._names, self._values = "\n".join(pieces[1::3]).lower().split(), pieces[2::3]
        self._first = dict(zip(reversed(self._names), reversed(self._values), strict=True))
        self.names = self._first.keys()

    def raw(self, name: str) -> str:
        """The topmost field of that name on one line, with its encoded words as they are."""
        if (value := self._first.get(name)) is None:
            return ""
        line = value.strip()
        return line if value.isascii() and line.isprintable() and "  " not in line else self._unfolded(value)

    def text(self, name: str) -> str:
        return decode_words(self.raw(name))

    def every(self, name: str) -> list[str]:
        if self._names.count(name) == 1:
            return [self.raw(name)]
        return [self._unfolded(value) for key, value in zip(self._names, self._values, strict=True) if key == name]

    def _unfolded(self, value: str) -> str:
        if value.isascii() and (line := " ".join(value.split())).isprintable():
            return line
        charset = parameters(self._first.get("content-type", "")).get("charset", "")
        return one_line(decode(value.encode("latin-1"), charset))


def starts_like_mail(data: bytes) -> bool:
    """Whether the bytes open with a block of fields, among them one that only mail has."""
    start = _end_of(_LEAD_IN, data, 0)
    if not _STARTS_WITH_FIELD.match(data, start):
        return False
    return bool(_MAIL_FIELD.match(data, start) or _MAIL_FIELD.search(data[start : _block_end(data, start)[0]]))


def decode_words(value: str) -> str:
    """Decode RFC 2047 words. Neighbours are joined first, since senders split them in the middle of a character."""
    if "=?" not in value:
        return value
    pieces: list[tuple[str, bytes]] = []
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        between = value[position : word.start()]
        if between.strip():
            pieces.append(("", between.encode()))
        encoded = word[3].encode()
        content = from_base64(encoded) if word[2] in "bB" else binascii.a2b_qp(encoded, header=True)
        pieces.append((word[1].partition("*")[0].lower(), content))
        position = word.end()
    pieces.append(("", value[position:].encode()))
    runs = groupby(pieces, key=lambda piece: piece[0])
    return one_line("".join(decode(b"".join(content for _, content in run), charset) for charset, run in runs))


def from_base64(data: bytes) -> bytes:
    """Decode what can be: padding may be missing, and the last character may be cut."""
    try:
        return binascii.a2b_base64(data + b"==")
    except binascii.Error:
        return binascii.a2b_base64(re.sub(rb"[^A-Za-z0-9+/]", b"", data)[:-1] + b"==")


def media_type(content_type: str) -> str:
    found = _MEDIA_TYPE.match(content_type)
    return found[1].lower() if found else "text/plain"


def parameters(value: str) -> dict[str, str]:
    return {name.lower(): quoted or bare for name, quoted, bare in reversed(_PARAMETER.findall(value))}


def _end_of(pattern: re.Pattern[bytes], data: bytes, start: int) -> int:
    found = pattern.match(data, start)
    return found.end() if found else start


def _block_end(data: bytes, start: int) -> tuple[int, int]:
    """Where the fields end and the body starts. A stray line starts the body only if no mail field follows it."""
    stray = _end_of(_FIELDS, data, start)
    blank = _BLANK_LINE.search(data, max(stray - 1, start))
    end, body = (blank.start() + 1, blank.end()) if blank else (len(data), len(data))
    if stray < end and not _MAIL_FIELD.search(data, stray, end):
        return stray, stray
    return end, body
