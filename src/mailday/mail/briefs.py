"""Knowing a brief that Mailday put in a mailbox, which must never be read as mail."""

import re

HEADER = "X-Mailday-Brief"

_MARK = f"\n{HEADER.lower()}:".encode()
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_REACH = 8192


def is_brief(data: bytes) -> bool:
    end = _END_OF_HEADERS.search(data, 0, _REACH)
    return _MARK in b"\n" + data[: end.start() if end else _REACH].lower()
