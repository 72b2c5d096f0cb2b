"""A message as the fold meets it: with its thread, and with the user's side in it."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec import Struct

from mailday.agenda.identity import Claim
from mailday.core.codec import digest
from mailday.core.phrasing import shorten
from mailday.core.records import Contact
from mailday.mail.message import Flag, Message
from mailday.planner.extract import Found
from mailday.reader.reading import Mail, Passage, Reading, anchor_of
from mailday.text.facts import Billing
from mailday.text.invoice_numbers import bare_number
from mailday.text.names import full_name
from mailday.triage.identity import Me

ARCHIVE_AGE = timedelta(days=14)
_QUOTED_OPENING = 300
_CHAT = 0.5


class ThreadedMail(Struct, frozen=True):
    stored: Mail
    thread: int  # the key of its thread's first message
    me: Me
    sent: bool

    @property
    def key(self) -> int:
        return self.stored.key

    @property
    def opens(self) -> bool:
        """False for deleted mail, which still closes, moves and flags."""
        return Flag.DELETED not in self.stored.flags

    @property
    def is_from_person(self) -> bool:
        """And not forged."""
        return self.message.origin in ("person", "list") and not self.message.failed_dmarc

    @property
    def is_unproven(self) -> bool:
        """Anybody could have put its sender's address there, so it settles nothing of that sender's."""
        return self.message.failed_dmarc or self.message.through_form

    @property
    def is_notice(self) -> bool:
        """A tool wrote it, whatever its headers say."""
        return self.message.origin in ("robot", "bulk") or self.own.is_by_a_tool

    @property
    def is_chat(self) -> bool:
        return self.own.chance_of("chat") >= _CHAT

    @property
    def first_import(self) -> datetime:
        return self.stored.first_import or self.at

    @property
    def archived(self) -> bool:
        """Already old at the first import."""
        return self.at < self.first_import - ARCHIVE_AGE

    @property
    def reading(self) -> Reading:
        return self.stored.reading

    @property
    def message(self) -> Message:
        return self.stored.reading.message

    @property
    def own(self) -> Passage:
        return self.stored.reading.own

    @property
    def at(self) -> datetime:
        return self.stored.reading.at

    @property
    def writer(self) -> str:
        return "you" if self.sent else full_name(self.message.author)

    @property
    def mine(self) -> str:
        """The user's address that it came to or from, if it shows one."""
        named = [self.message.author] if self.sent else self.reading.recipients
        return next((one.email for one in (*named, Contact(email=self.message.delivered_to)) if one in self.me), "")

    @property
    def source(self) -> str:
        """How a plan names this message."""
        subject = f"“{shorten(self.reading.topic, 50)}”" if self.reading.topic else ""
        return ", ".join(filter(None, [f"from {self.writer}", subject]))

    @property
    def delivers(self) -> bool:
        attached = any(file.name and file.kind != "calendar" for file in self.message.attachments)
        return self.own.cue("deliver") is not None or (attached and not self.own.cue("holding"))

    @property
    def reply_chain(self) -> tuple[str, ...]:
        """The References of a reply to this message."""
        return (*self.message.references, self.message.id)

    @property
    def stands_on(self) -> int:
        """A digest of the start of what it quotes."""
        return digest(self.message.history[:_QUOTED_OPENING])

    def reaches(self, addresses: Iterable[str]) -> bool:
        return not {contact.email for contact in self.reading.recipients}.isdisjoint(addresses)

    def claim(self, sentence: str, label: str = "") -> Claim:
        """For the one record of its kind that a message can make: its follow-up, or its meeting."""
        return Claim(self.key, anchor_of(self.reading, sentence), sentence, label, whole=True)

    def claim_action(self, found: Found) -> Claim:
        return Claim(self.key, found.anchor, found.action.description, whole=found.role in ("reply", "invitation"))

    def claim_invoice(self, notice: Billing, read_as: int | None = None) -> Claim:
        read_as = read_as or anchor_of(self.reading, "bill", notice.key or self.reading.topic)
        return Claim(self.key, read_as, notice.sentence, bare_number(notice.number), whole=True)
