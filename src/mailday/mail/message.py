"""A message as it is found, and as it is read."""

from datetime import datetime
from enum import IntFlag
from typing import Literal

from msgspec import Struct

from mailday.core.records import Contact

# Who wrote it, by headers, address and form: `list` is a person writing through a discussion list,
# `bulk` a mass mailing, `robot` any other automatic mail.
Origin = Literal["person", "list", "bulk", "robot", "auto_reply", "bounce", "read_receipt"]
SILENT_ORIGINS = ("auto_reply", "bounce", "read_receipt")  # whatever their words, they ask and answer nothing


class Flag(IntFlag):
    """What a mail program knows about one copy. The values are stored: never renumber them."""

    NONE = 0
    SEEN = 1
    ANSWERED = 2
    FLAGGED = 4
    DRAFT = 8
    DELETED = 16
    JUNK = 32
    SENT = 64


# No record depends on whether a message was read or starred.
FOLDED_FLAGS = ~(Flag.SEEN | Flag.FLAGGED)


class Copy(Struct, frozen=True):
    """One message's bytes and where they were found."""

    data: bytes
    place: str  # the mbox, Maildir or folder: it outlives a change of flags
    name: str  # how to point the user to this message
    flags: Flag = Flag.NONE
    filed: datetime | None = None  # the container's own time of receipt, for mail with no date at all


class CalendarFile(Struct, frozen=True):
    """An iCalendar file found among the mail."""

    data: bytes
    name: str


class Unreadable(Exception):
    """Nothing can be had from a message, or it is past a limit."""

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self.why = why


class Attachment(Struct, frozen=True):
    name: str
    kind: Literal["pdf", "xml", "calendar", "jsonld", "microdata", "other"]
    data: bytes = b""  # empty for the kinds that Mailday does not read


class Link(Struct, frozen=True):
    caption: str
    url: str


class Forward(Struct, frozen=True):
    """The original inside a forward."""

    sender: Contact
    subject: str
    text: str
    date: datetime | None = None


class Message(Struct, frozen=True, omit_defaults=True):
    id: str
    date: datetime | None  # with the sender's offset
    sender: Contact  # the From header, or the person behind a form or a relay: what rules match
    author: Contact  # the sender, or the person behind a list that put its own address in From
    subject: str = ""
    text: str = ""  # the author's own words: no quoted history, hidden text, signature or footer
    signature: str = ""  # sign-off, signature, disclaimers and footers
    history: str = ""  # the start of the quoted history
    forward: Forward | None = None
    to: tuple[Contact, ...] = ()
    cc: tuple[Contact, ...] = ()
    reply_to: Contact | None = None
    delivered_to: str = ""
    received: datetime | None = None  # the topmost Received header
    references: tuple[str, ...] = ()  # oldest first, the parent last
    thread_index: str = ""
    origin: Origin = "person"
    through_form: bool = False
    failed_recipient: str = ""  # of a bounce
    marked_spam: bool = False
    failed_dmarc: bool = False
    important: bool = False  # the sender's Importance or X-Priority
    attachments: tuple[Attachment, ...] = ()
    links: tuple[Link, ...] = ()  # the first of its HTML. They are not stored
