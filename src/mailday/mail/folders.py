"""What the name of a folder or label says about the mail in it.

A name counts only at the top of a mailbox: `Drafts` is the mail program's, `Contracts/Drafts` is the user's own.
"""

import binascii
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from operator import or_

from msgspec import Struct

from mailday.mail.message import Flag
from mailday.mail.wordlists import fold, words

_SECTIONS = {"sent": Flag.SENT, "deleted": Flag.DELETED, "junk": Flag.JUNK, "draft": Flag.DRAFT}
_ROLES = {name: role for section, role in _SECTIONS.items() for name in words("folders", section)}
_INBOXES = frozenset(words("folders", "inbox"))
_PREFIXES = _INBOXES | {"[gmail]", "[google mail]"}  # some servers keep the special folders in these
_CONTAINER_SUFFIX = re.compile(r"\.(?:mbox|mbx|sbd|imapmbox|maildir)$")
_IMAP_UTF7 = re.compile(r"&([A-Za-z0-9+,]+)-")
_PERIOD = re.compile(r" (?:[a-z]{3} )?\d{4}(?: \d\d)?$")  # sent-mail-mar-2026


class Level(Struct, frozen=True):
    """A folder's place in a tree of files, where nothing says outright where a mailbox starts."""

    role: Flag = Flag.NONE  # of the mail in it
    names_count: bool = True  # whether a name in it can give a role
    in_mailbox: bool = False

    def holding(self, names: Collection[str]) -> "Level":
        """With what its entries show: an inbox lies at the top of a mailbox, and so does the outermost trash."""
        is_top = any(map(_is_inbox, names)) or (not self.in_mailbox and Flag.DELETED in _roles_among(names))
        return Level(self.role, names_count=True, in_mailbox=True) if is_top else self

    def role_of(self, name: str) -> Flag:
        """Of an mbox or a folder in it. A Maildir++ name starts with a dot, and is a whole path from the top."""
        return self.role | role_of(name) if self.names_count or name.startswith(".") else self.role

    def below(self, name: str) -> "Level":
        return Level(self.role_of(name), self.names_count and _is_prefix(name), self.in_mailbox)


def is_plainly_a_mailbox(names: Collection[str]) -> bool:
    """For a folder that the user did not name. One sign is not enough: a home folder may hold `Inbox` or `.Trash`."""
    roles, has_inbox = _roles_among(names), any(map(_is_inbox, names))
    return (has_inbox or Flag.DELETED in roles) and has_inbox + roles.bit_count() > 1


def role_of(name: str) -> Flag:
    """Of a path from the top of a mailbox: `Sent Items`, `Trash/2025`, `[Gmail]/Spam`, `.INBOX.Entw&APw-rfe`."""
    levels = _levels(name)
    return _named(levels[1] if len(levels) > 1 and levels[0] in _PREFIXES else levels[0])


def roles_on_server(marks: Mapping[tuple[str, ...], Flag]) -> dict[tuple[str, ...], Flag]:
    """The role of each folder of one mailbox, given its path and the server's mark. Subfolders inherit a role.

    A role goes to the folders marked with it; failing that, to top-level names; failing that, to those under a prefix.
    """
    given = {path: mark for path, mark in marks.items() if mark}
    top = {path[:1] for path in marks}
    prefixed = {path[:2] for path in marks if _is_prefix(path[0])}
    for paths in (top, prefixed):
        taken = _union(given.values())
        given |= {path: _named(_plain(path[-1])) & ~taken for path in paths if not given.get(path)}
    return {path: _union(given.get(path[: end + 1], Flag.NONE) for end in range(len(path))) for path in marks}


def _union(roles: Iterable[Flag]) -> Flag:
    return reduce(or_, roles, Flag.NONE)


def _roles_among(names: Iterable[str]) -> Flag:
    return _union(map(role_of, names))


def _is_inbox(name: str) -> bool:
    return _plain(name) in _INBOXES


def _is_prefix(name: str) -> bool:
    return _plain(name) in _PREFIXES


def _named(level: str) -> Flag:
    spaced = " ".join(level.replace("_", " ").replace("-", " ").split())
    return _ROLES.get(_PERIOD.sub("", spaced), Flag.NONE)


def _levels(name: str) -> Sequence[str]:
    """On disk a dot parts levels only where the name starts with one, or with a prefix."""
    name = _plain(name)
    is_dotted = name.startswith(".") or name.partition(".")[0] in _PREFIXES
    return (name.removeprefix(".").replace(".", "/") if is_dotted else name).split("/")


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return _CONTAINER_SUFFIX.sub("", fold(unicodedata.normalize("NFC", _IMAP_UTF7.sub(_from_utf7, name))))


def _from_utf7(match: re.Match[str]) -> str:
    try:
        return binascii.a2b_base64(match[1].replace(",", "/") + "==").decode("utf-16-be")
    except ValueError:
        return match[0]
