"""A message together with the facts found in it."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from mailday.calendars.entries import Entry
from mailday.core.codec import digest
from mailday.core.records import Contact, Skipped
from mailday.mail.message import Flag, Message
from mailday.text.cues import Cue
from mailday.text.facts import Billing, Intent, Voided

_BY_A_TOOL = 0.7
INVITING = ("REQUEST", "ADD")


class Passage(Struct, frozen=True, omit_defaults=True):
    """What one writer said."""

    intents: tuple[Intent, ...] = ()
    doubts: tuple[Intent, ...] = ()  # the reader is less sure of these
    cues: tuple[Cue, ...] = ()
    genres: tuple[tuple[str, float], ...] = ()  # the likelier ones, each with its chance
    replies: tuple[tuple[str, float], ...] = ()  # the same, of what it does to an earlier ask
    reference: str = ""  # that a booking system gives
    scam: int = 0  # the weight of the weak signs

    @property
    def candidates(self) -> tuple[Intent, ...]:
        return self.intents + self.doubts

    def chance_of(self, *genres: str) -> float:
        return sum(chance for genre, chance in self.genres if genre in genres)

    @property
    def is_by_a_tool(self) -> bool:
        """By its words, whatever its headers say."""
        return self.chance_of("robot") > _BY_A_TOOL

    def chance_that(self, *does: str) -> float:
        return sum(chance for name, chance in self.replies if name in does)

    def cue(self, *names: str) -> Cue | None:
        for cue in self.cues:
            if cue.name in names:
                return cue
        return None

    def said(self, name: str) -> list[Cue]:
        return [cue for cue in self.cues if cue.name == name]

    def count(self, name: str) -> int:
        return len(self.said(name))

    def of_kind(self, *kinds: str) -> list[Intent]:
        return [intent for intent in self.intents if intent.kind in kinds]


class Reading(Struct, frozen=True, omit_defaults=True):
    message: Message  # without the bytes of its attachments
    at: datetime  # when it counts as written, with the writer's offset
    topic: str
    own: Passage
    forwarded: Passage | None = None
    billing: Billing | None = None
    entries: tuple[Entry, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    voided: tuple[Voided, ...] = ()
    skimmed: bool = False  # its words were not read, since nothing in them could concern the user
    read_by: Literal["", "passed over", "built-in", "encoder"] = ""  # no network reads bulk mail
    seat: int = 0  # a digest of the user's place in it, as the network was told
    last_day: date | None = None  # the latest that old mail names

    @property
    def is_put_off(self) -> bool:
        """A person's old mail, which a network is to read once something judges it."""
        return self.read_by == "passed over" and self.message.origin == "person"

    @property
    def main(self) -> Passage:
        """For a forward, the original's words."""
        return self.forwarded or self.own

    @property
    def original_sender(self) -> Contact:
        return self.message.forward.sender if self.message.forward else self.message.sender

    @property
    def recipients(self) -> tuple[Contact, ...]:
        return self.message.to + self.message.cc

    @property
    def invitation(self) -> Entry | None:
        """The event that this message invites to. Cancellations and answers invite to none."""
        return next(
            (entry for entry in self.entries if entry.method in INVITING and entry.details.status != "cancelled"), None
        )

    @property
    def confirms_booking(self) -> bool:
        """Its calendar file is for something that the user arranged, and so wants no answer."""
        return self.invitation is not None and self.own.cue("booked", "subject booked") is not None


class Mail(Struct, frozen=True):
    """A reading, with what is known from all the copies of its message."""

    reading: Reading
    flags: Flag = Flag.NONE
    key: int = 0  # its row in the store
    first_import: datetime | None = None  # of the files or the account that it came from
    ids: tuple[str, ...] = ()  # further Message-IDs under which it arrived

    @property
    def message(self) -> Message:
        return self.reading.message


def anchor_of(reading: Reading, *what: object) -> int:
    """Every copy of a message has the same author and date, whatever became of its id and bytes."""
    message = reading.message
    return digest(message.author.email, int(message.date.timestamp()) if message.date else message.id, *what)


def topic_of(reading: Reading) -> int:
    return digest(*reading.topic.casefold().split())
