"""Apple Mail's `.emlx`: a byte count, the message, then a property list."""

import email
import email.message
import re
from base64 import encodebytes
from datetime import datetime
from pathlib import Path

from mailday.mail import limits
from mailday.mail.content import kind_of
from mailday.mail.flags import flags_in_bits
from mailday.mail.message import Flag
from mailday.mail.timestamps import epoch_time

BYTE_COUNT = re.compile(rb"(\d{1,12})[ \t]*+\r?\n")
_BITS = {1: Flag.SEEN, 2: Flag.DELETED, 4: Flag.ANSWERED, 16: Flag.FLAGGED, 64: Flag.DRAFT, 2**24: Flag.JUNK}
_NUMBER_PROPERTY = re.compile(rb"<key>(flags|date-received)</key>\s*+<(?:integer|real)>(\d{1,20})")


def read_emlx(data: bytes, path: Path) -> tuple[bytes, Flag, datetime | None]:
    """The message, its flags and its time of receipt."""
    count, _, rest = data.partition(b"\n")
    message, plist = rest[: int(count)], rest[int(count) :]
    properties = {key: int(value) for key, value in _NUMBER_PROPERTY.findall(plist)}
    folder = path.parent.parent / "Attachments" / path.name.partition(".")[0]
    if path.name.endswith(".partial.emlx") and folder.is_dir():
        message = _with_attachments(message, folder)
    return message, flags_in_bits(properties.get(b"flags", 0), _BITS), epoch_time(properties.get(b"date-received", 0))


def _with_attachments(data: bytes, folder: Path) -> bytes:
    """Put back the attachments that Mailday reads. Apple keeps each in a folder named by its IMAP part number."""
    try:
        message = email.message_from_bytes(data)
        return message.as_bytes() if _restore(message, folder, "") else data
    except (RecursionError, OSError, ValueError):
        return data


def _restore(part: email.message.Message, folder: Path, number: str) -> bool:
    if part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, email.message.Message)]
        restored = [_restore(child, folder, f"{number}.{n}".lstrip(".")) for n, child in enumerate(children, 1)]
        return any(restored)
    if "X-Apple-Content-Length" not in part:
        return False
    for file in sorted((folder / (number or "1")).glob("*")):
        content = file.read_bytes() if file.is_file() and file.stat().st_size < limits.MESSAGE_BYTES // 2 else b""
        if kind_of(part.get_content_type(), content) != "other":
            del part["Content-Transfer-Encoding"]
            part["Content-Transfer-Encoding"] = "base64"
            part.set_payload(encodebytes(content).decode())
            return True
    return False
