"""The state of a copy, as mail programs write it into its headers or its file name."""

import re
from functools import lru_cache

from mailday.core.charsets import decode
from mailday.mail.cleaning import one_line
from mailday.mail.folders import role_of
from mailday.mail.headers import decode_words
from mailday.mail.message import Flag
from mailday.mail.wordlists import fold, words

_MAILDIR_LETTERS = {"S": Flag.SEEN, "R": Flag.ANSWERED, "F": Flag.FLAGGED, "T": Flag.DELETED, "D": Flag.DRAFT}
_STATUS_LETTERS = {"R": Flag.SEEN, "A": Flag.ANSWERED, "F": Flag.FLAGGED, "D": Flag.DELETED, "T": Flag.DRAFT}
_MOZILLA_BITS = {
    b"x-mozilla-status": {0x1: Flag.SEEN, 0x2: Flag.ANSWERED, 0x4: Flag.FLAGGED, 0x8: Flag.DELETED},
    b"x-mozilla-status2": {0x200000: Flag.DELETED},
}
_LABELS = dict.fromkeys(words("folders", "flagged label"), Flag.FLAGGED) | dict.fromkeys(
    words("folders", "seen label"), Flag.SEEN
)
# Windows allows no colon in a name, so programs there use another mark.
_MAILDIR_INFO = re.compile(r"[:;!]2,([A-Za-z]*)$")
_STATE_FIELD = re.compile(
    rb"\n(status|x-(?:status|mozilla-status2?|gmail-labels|unsent)):(.*+(?:\n[ \t].*+)*+)", re.IGNORECASE
)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_LABEL = re.compile(r'"[^"]*+"|[^,]++')
_HEAD_BYTES = 2**16


def flags_in_name(file_name: str) -> Flag:
    info = _MAILDIR_INFO.search(file_name)
    return _maildir_flags(info[1]) if info else Flag.NONE


@lru_cache(maxsize=64)
def _maildir_flags(letters: str) -> Flag:
    return _lettered(letters, _MAILDIR_LETTERS)


def flags_in_headers(data: bytes) -> Flag:
    blank = _BLANK_LINE.search(data, 0, _HEAD_BYTES)
    head = b"\n" + data[: blank.start() if blank else _HEAD_BYTES]
    flags = Flag.NONE
    # The topmost field of a name is the mail program's; one further down came with the message.
    for name, raw in {name.lower(): raw for name, raw in reversed(_STATE_FIELD.findall(head))}.items():
        value = one_line(decode(raw))
        if name == b"x-gmail-labels":
            for label in _LABEL.findall(decode_words(value)):
                flags |= _LABELS.get(fold(label.strip())) or (Flag.NONE if "/" in label else role_of(label))
        elif name == b"x-unsent":
            flags |= Flag.DRAFT if value == "1" else Flag.NONE
        elif name in _MOZILLA_BITS:
            flags |= (
                flags_in_bits(int(value, 16), _MOZILLA_BITS[name]) if re.fullmatch(r"[0-9a-fA-F]{4,8}", value) else 0
            )
        elif re.fullmatch(r"[ROUNAFDT ]{1,8}", value):
            flags |= _lettered(value, _STATUS_LETTERS)
    return flags


def flags_in_bits(bits: int, meanings: dict[int, Flag]) -> Flag:
    return Flag(sum(flag for bit, flag in meanings.items() if bits & bit))


def _lettered(letters: str, meanings: dict[str, Flag]) -> Flag:
    return Flag(sum(flag for letter, flag in meanings.items() if letter in letters))
