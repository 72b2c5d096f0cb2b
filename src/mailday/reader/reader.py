"""Running the language layer over messages."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from mailday.calendars.entries import Entry
from mailday.core.records import Contact, Skipped
from mailday.core.settings import Settings
from mailday.mail.addresses import domain
from mailday.mail.message import Message
from mailday.mail.subjects import topic
from mailday.reader.bills import read_billing, voided_invoices
from mailday.reader.invoices import with_attachments
from mailday.reader.passages import PassageReader
from mailday.reader.reading import Passage, Reading
from mailday.text.facts import Billing, Context
from mailday.text.locale import day_first, guess_language, users_day_first

# Raise this when a change makes stored readings out of date: those that still matter are then read again.
VERSION = 5

_SAMPLE = 1500  # characters that tell the writer's language and habits
_CLOCK_SKEW = timedelta(days=1)
_SILENT_ORIGINS = ("auto_reply", "bounce", "read_receipt")


class Unread(Struct, frozen=True):
    message: Message
    at: datetime  # when it counts as written
    skim: bool = False


class Reader(Struct, frozen=True):
    """Reads messages for a user in one place. It holds nothing else about the user."""

    zone: tzinfo
    day_first: bool

    @classmethod
    def of(cls, settings: Settings) -> "Reader":
        return cls(settings.tz, users_day_first(settings.date_order, settings.tz))

    @property
    def stamp(self) -> str:
        return f"{VERSION} {self.zone} {self.day_first}"

    def read(self, message: Message, at: datetime, *, skim: bool = False) -> Reading:
        return self.read_all([Unread(message, at, skim)])[0]

    def read_all(self, batch: Sequence[Unread]) -> list[Reading]:
        """One stage for all, then the next: its tables stay in the processor's cache."""
        writers = [self._writers(unread) for unread in batch]
        cues = [[writer.cues() for writer in each] for each in writers]
        passages = [
            [replace(passage, intents=writer.intents()) for writer, passage in zip(each, found, strict=True)]
            for each, found in zip(writers, cues, strict=True)
        ]
        return list(map(self._reading, batch, writers, passages))

    def _writers(self, unread: Unread) -> list[PassageReader]:
        """The author and the writer of what they forward; nobody if the words need not be read."""
        message, forward = unread.message, unread.message.forward
        if message.origin in _SILENT_ORIGINS or (unread.skim and not forward and not message.attachments):
            return []
        subject, context = topic(message.subject), self._context(message.author, message.text, unread.at)
        # A forward's subject is the original's, and says nothing of what the forwarder wants.
        writers = [PassageReader(message, message.author, message.text, context, subject, "" if forward else subject)]
        if forward:
            context = self._context(forward.sender, forward.text, forward.date or unread.at)
            writers.append(PassageReader(message, forward.sender, forward.text, context, subject, subject))
        return writers

    def _reading(self, unread: Unread, writers: list[PassageReader], passages: list[Passage]) -> Reading:
        message, at, subject = unread.message, unread.at, topic(unread.message.subject)
        if not writers:
            return Reading(
                _without_bytes(message), at, subject, Passage(), skimmed=message.origin not in _SILENT_ORIGINS
            )
        entries, skipped = self._entries(message)
        billing = _billing(message, writers[-1].context)
        forwarded = passages[1] if message.forward else None
        voided = () if message.origin == "list" else voided_invoices(message.subject, message.text)
        return Reading(_without_bytes(message), at, subject, passages[0], forwarded, billing, entries, skipped, voided)

    def context_of(self, reading: Reading) -> Context:
        return self._context(reading.message.author, reading.message.text, reading.at)

    def _context(self, writer: Contact, text: str, at: datetime) -> Context:
        at = at if at.tzinfo else at.replace(tzinfo=self.zone)
        here = at.astimezone(self.zone)
        same_zone = here.utcoffset() == at.utcoffset()
        sample = text[:_SAMPLE]
        language = guess_language(sample)
        order = day_first(language, domain(writer.email), sample, None if same_zone else at.utcoffset(), self.day_first)
        return Context(here if same_zone else at, self.zone, order, language)

    def _entries(self, message: Message) -> tuple[tuple[Entry, ...], tuple[Skipped, ...]]:
        entries: list[Entry] = []
        skipped: list[Skipped] = []
        for attachment in message.attachments:
            if attachment.kind == "calendar":
                from mailday.calendars.read import read_calendar

                good, bad = read_calendar(attachment.data, f"the calendar in {message.id}", self.zone)
                entries += good
                skipped += bad
        return tuple(dict.fromkeys(entries)), tuple(skipped)


def time_of(message: Message, filed: datetime | None, now: datetime, *, replay: bool) -> datetime:
    """When a message counts as written. Outside a replay, a Date after its arrival is wrong."""
    arrived = message.received or filed
    written = message.date or arrived or now
    if not replay and (written > now or (message.received and written > message.received + _CLOCK_SKEW)):
        return min(arrived or now, now).astimezone(written.tzinfo or UTC)
    return written


def _billing(message: Message, context: Context) -> Billing | None:
    if message.origin == "list":
        return None
    if forward := message.forward:
        found = read_billing(forward.subject or topic(message.subject), forward.text, forward.sender, context)
    else:
        found = read_billing(message.subject, message.text, message.author, context)
    return with_attachments(found, message, context) if message.attachments else found


def _without_bytes(message: Message) -> Message:
    if not message.attachments:
        return message
    return replace(message, attachments=tuple(replace(attachment, data=b"") for attachment in message.attachments))
