"""Finds the messages and calendars in files and folders. A file is known by its content, never by its extension."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from mailday.core.charsets import decode
from mailday.core.records import Skipped
from mailday.mail import archives, limits, mbox
from mailday.mail.emlx import BYTE_COUNT, read_emlx
from mailday.mail.flags import flags_in_headers, flags_in_name
from mailday.mail.headers import starts_like_mail
from mailday.mail.message import CalendarFile, Copy, Unreadable
from mailday.mail.timestamps import epoch_time, header_time
from mailday.mail.walk import File, cannot_open, member_of, shown_path, walk

Found = Copy | CalendarFile | Skipped

_HEAD_BYTES = 2**16
_CALENDAR = re.compile(rb"(?:\xef\xbb\xbf)?\s*+BEGIN:VCALENDAR", re.IGNORECASE)
_ENVELOPE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+From (?![ \t]*+:)")
_ENVELOPE_TIME = re.compile(rb" (\w{3}) +(\d\d?) (\d\d?:\d\d(?::\d\d)?)(?: ([-+]\d{4}|[A-Z]{3,4}))? (\d{4})")
_MAILDIR_TIME = re.compile(r"(\d{9,10})[._]")
_MAIL_SUFFIXES = (".eml", ".emlx", ".msg", ".ics")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# The state of a folder, which UW-IMAP and Pine keep as its first message.
_FOLDER_STATE = b"\nX-IMAP: "
_OTHER_FORMATS = {
    b"!BDN": "it is an Outlook data file (.pst or .ost); convert it to mbox first, as with `readpst -r`",
    b"BZh": "it is compressed with bzip2; unpack it first",
    b"\xfd7zXZ": "it is compressed with xz; unpack it first",
    b"7z\xbc\xaf": "it is a 7-Zip archive; unpack it first",
    b"Rar!": "it is a RAR archive; unpack it first",
    b"%PDF-": "it is a PDF, which Mailday reads only as an attachment; give the message that it came with",
}
_NOT_MAIL = (
    "it is not mail or a calendar; Mailday reads .eml, mbox, Maildir, .emlx, .msg and .ics, also in .zip or .tgz"
)


def find(paths: Iterable[Path]) -> Iterator[Found]:
    """Everything under the paths, one item at a time. Raises `MaildayError` at once if a path does not exist."""
    files = walk(paths)
    return (found for file in files for found in ([file] if isinstance(file, Skipped) else _read(file)))


def total_size(paths: Iterable[Path]) -> int:
    """About how many bytes `find` will yield."""
    total = 0
    for file in walk(paths):
        if isinstance(file, File) and not file.is_housekeeping:
            with suppress(OSError):
                total += os.path.getsize(file.path)
    return total


def _read(file: File) -> Iterator[Found]:
    try:
        with open(file.path, "rb") as stream:
            head = stream.read(_HEAD_BYTES)
            if file.is_housekeeping or (not file.given and not head.strip()):
                return
            yield from _read_archive(file, stream) if archives.is_archive(head) else _read_open(file, head, stream)
    except archives.FAULTS as error:
        yield Skipped(shown_path(file.path), f"the archive is damaged or cut short ({error}); download it again")
    except OSError as error:
        yield cannot_open(file.path, error)
    except Unreadable as error:
        yield Skipped(shown_path(file.path), error.why)


def _read_open(file: File, head: bytes, stream: BinaryIO) -> Iterator[Found]:
    in_maildir = os.path.basename(os.path.dirname(file.path)) in ("cur", "new")
    if not in_maildir and _ENVELOPE.match(head) and starts_like_mail(head):
        yield from _read_mbox(file, head, stream)
    else:
        yield _read_single(file, head, stream)


def _read_archive(file: File, stream: BinaryIO) -> Iterator[Found]:
    """An export holds much beside mail and calendars. That is passed over in silence."""
    is_empty = True
    for name, wrappers, content in archives.members(stream):
        member = member_of(file, name, wrappers)
        head = content.read(_HEAD_BYTES)
        if archives.is_archive(head) and name.endswith((".zip", "gz", ".tar")):
            yield Skipped(shown_path(member.path), "it is an archive inside an archive; unpack the outer one first")
        elif not member.is_housekeeping and (
            starts_like_mail(head) or _CALENDAR.match(head) or name.lower().endswith(_MAIL_SUFFIXES)
        ):
            is_empty = False
            try:
                yield from _read_open(member, head, content)
            except archives.Overgrown:
                raise
            except Unreadable as error:
                yield Skipped(shown_path(member.path), error.why)
    if is_empty:
        raise Unreadable("it is an archive or an Office file, and holds no mail and no calendar")


def _read_mbox(file: File, head: bytes, stream: BinaryIO) -> Iterator[Found]:
    path, file_name = shown_path(file.path), os.path.basename(file.path)
    role = file.level.role_of(file_name)
    place = os.path.join(file.place, shown_path(file_name))
    for number, (envelope, data, is_last) in enumerate(mbox.messages(head, stream), 1):
        is_alone = number == 1 and is_last
        name = path if is_alone else f"{path}, message {number}"
        if data is None:
            yield Skipped(name, limits.TOO_LARGE)
        elif number > 1 or _FOLDER_STATE not in data[:1000] or b"FOLDER INTERNAL DATA" not in data[:1000]:
            time = _ENVELOPE_TIME.search(envelope)
            filed = header_time(time.expand(rb"\2 \1 \5 \3 \4").decode().strip()) if time else None
            yield Copy(data, place, name, role | flags_in_headers(data), filed)


def _read_single(file: File, head: bytes, stream: BinaryIO) -> Copy | CalendarFile:
    name, file_name = shown_path(file.path), os.path.basename(file.path)
    is_wide = head.startswith(_UTF16_MARKS)
    start = decode(head).encode() if is_wide else head if b"\n" in head else head.replace(b"\r", b"\n")
    if _CALENDAR.match(start):
        data = _whole(head, stream)
        return CalendarFile(decode(data).encode() if is_wide else data, name)
    if head.startswith(_COMPOUND_FILE):
        from mailday.mail.outlook import read_msg

        data, flags = read_msg(_whole(head, stream))
        return Copy(data, file.place, name, file.level.role | flags)
    if (count := BYTE_COUNT.match(head)) and starts_like_mail(head[count.end() :]):
        data, flags, filed = read_emlx(_whole(head, stream), Path(file.path))
        return Copy(data, file.place, name, file.level.role | flags, filed)
    if not starts_like_mail(start):
        known = (why for signature, why in _OTHER_FORMATS.items() if head.startswith(signature))
        raise Unreadable(next(known, _NOT_MAIL) if head.strip() else "it is empty")
    data = decode(_whole(head, stream)).encode() if is_wide else _whole(head, stream)
    delivered = _MAILDIR_TIME.match(file_name)
    flags = file.level.role | flags_in_name(file_name) | flags_in_headers(data)
    return Copy(data, file.place, name, flags, epoch_time(int(delivered[1])) if delivered else None)


def _whole(head: bytes, stream: BinaryIO) -> bytes:
    if len(head) < _HEAD_BYTES:
        return head
    data = head + stream.read(limits.MESSAGE_BYTES)
    if len(data) > limits.MESSAGE_BYTES:
        raise Unreadable(limits.TOO_LARGE)
    return data
