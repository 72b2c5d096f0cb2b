"""Cuts an mbox into its messages, holding one at a time."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from mailday.mail import limits
from mailday.mail.headers import starts_like_mail

_CHUNK = 2**18
_LOOK_AROUND = 4096
_START = b"\nFrom "
_DATED_ENVELOPE = re.compile(
    rb"From .{0,200}? (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? [ \w]{5,12} \d\d?:\d\d.{0,40}+\n>?(?:From |[!-9;-~]++:)"
)
_BARE_ENVELOPE = re.compile(rb"From (?:-|\S++@\S++|MAILER-DAEMON)?(?: .{0,60}+)?\r?\n")
_ATTACHED_MESSAGE = re.compile(
    rb"\n--.++\n(?:.{2,}+\n){0,5}?content-type: *+message/rfc822.*+\n(?:.{2,}+\n){0,5}\r?\n\Z", re.I
)
_ESCAPED = re.compile(rb"\n>(>*+From )")


def messages(head: bytes, file: BinaryIO) -> Iterator[tuple[bytes, bytes | None, bool]]:
    """Each message's `From ` line, its bytes (None past the size limit), and whether it is the last.

    `head` is what was already read of the file.
    """
    buffer = bytearray(head.removeprefix(b"\xef\xbb\xbf").lstrip())
    searched, too_large, ended = 0, False, False
    while buffer:
        horizon = len(buffer) if ended else max(len(buffer) - _LOOK_AROUND, 0)
        found = buffer.find(_START, searched, horizon + len(_START))
        if found >= 0 and not _is_separator(buffer, found + 1):
            searched = found + 1
        elif found >= 0 or ended:
            end = found + 1 if found >= 0 else len(buffer)
            envelope, _, data = bytes(buffer[:end]).partition(b"\n")
            yield envelope, None if too_large else _unescaped(data), found < 0
            del buffer[:end]
            searched, too_large = 0, False
        else:
            searched = max(searched, horizon)
            if len(buffer) > limits.MESSAGE_BYTES + _CHUNK:
                del buffer[:searched]
                searched, too_large = 0, True
            chunk = file.read(_CHUNK)
            buffer += chunk
            ended = not chunk


def _is_separator(buffer: bytearray, start: int) -> bool:
    """Not every writer escapes `From ` in a body, so the line must be an envelope with headers under it."""
    before, after = bytes(buffer[max(start - 500, 0) : start]), bytes(buffer[start : start + _LOOK_AROUND])
    if b"/rfc822" in before.lower() and _ATTACHED_MESSAGE.search(before):
        return False
    if _DATED_ENVELOPE.match(after):
        return True
    return before.endswith((b"\n\n", b"\n\r\n")) and bool(_BARE_ENVELOPE.match(after)) and starts_like_mail(after)


def _unescaped(data: bytes) -> bytes:
    """Undo what the mbox added: a `>` before `From `, and a blank line at the end."""
    if b">From " in data:
        data = _ESCAPED.sub(rb"\n\1", data)
    if data.endswith(b"\r\n\r\n"):
        return data[:-2]
    return data[:-1] if data.endswith(b"\n\n") else data
