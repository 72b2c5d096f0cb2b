"""What the name of a folder or label says about the mail in it."""

import binascii
import re
import unicodedata
from functools import lru_cache

from mailday.mail.message import Flag
from mailday.mail.wordlists import fold, words

_SECTIONS = {"sent": Flag.SENT, "deleted": Flag.DELETED, "junk": Flag.JUNK, "draft": Flag.DRAFT}
_ROLES = {name: role for section, role in _SECTIONS.items() for name in words("folders", section)}
_CONTAINER_SUFFIX = re.compile(r"\.(?:mbox|mbx|sbd|imapmbox|maildir)$")
_IMAP_UTF7 = re.compile(r"&([A-Za-z0-9+,]+)-")
_PERIOD = re.compile(r" (?:[a-z]{3} )?\d{4}(?: \d\d)?$")  # sent-mail-mar-2026


@lru_cache(maxsize=4096)
def role_of(name: str) -> Flag:
    """The role of `Sent Items`, `Trash.mbox`, `[Gmail]/Spam` or `.INBOX.Entw&APw-rfe`. A subfolder inherits roles."""
    name = fold(unicodedata.normalize("NFC", _IMAP_UTF7.sub(_from_utf7, name)))
    name = _CONTAINER_SUFFIX.sub("", name)
    if name.startswith((".", "inbox.", "[gmail].", "[google mail].")):
        name = name.replace(".", "/")
    role = Flag.NONE
    for level in name.split("/"):
        plain = " ".join(level.replace("_", " ").replace("-", " ").split())
        role |= _ROLES.get(_PERIOD.sub("", plain), Flag.NONE)
    return role


def _from_utf7(match: re.Match[str]) -> str:
    try:
        return binascii.a2b_base64(match[1].replace(",", "/") + "==").decode("utf-16-be")
    except ValueError:
        return match[0]
