"""Message in, reading out."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mailday.calendars.entries import Entry
from mailday.core.codec import digest
from mailday.core.records import Contact, Skipped
from mailday.core.settings import Settings
from mailday.core.times import day_of
from mailday.mail.addresses import domain
from mailday.mail.message import SILENT_ORIGINS, Message
from mailday.mail.subjects import topic
from mailday.reader.acts.seat import SHORTEST_NICKNAME, Seat, seat_of
from mailday.reader.bills import read_billing, voided_invoices
from mailday.reader.bills.talk import billing_as_meant
from mailday.reader.bookings import from_markup
from mailday.reader.invoices import with_attachments
from mailday.reader.notices import may_bind, with_structure
from mailday.reader.passages import PassageReader
from mailday.reader.reading import Passage, Reading
from mailday.text.facts import Billing, Context, Mention
from mailday.text.locale import day_first, guess_language, users_day_first

# Raise this when a change makes stored readings out of date: those that still matter are then read again.
VERSION = 10

_SAMPLE = 1500  # characters that tell the writer's language and habits
_CLOCK_SKEW = timedelta(days=1)
_BARE_NOTE = 3  # words above a forward, with which its original speaks to the user


class Unread(Struct, frozen=True):
    message: Message
    at: datetime  # when it counts as written
    skim: bool = False


class Reader(Struct, frozen=True):
    """Reads messages for one user. A reading depends on its message and on these fields, never on other mail."""

    zone: tzinfo
    day_first: bool
    addresses: tuple[str, ...] = ()
    base_model: Path | None = None  # its folder, checked. With none, the built-in model reads
    recent: datetime | None = None  # older mail that names no day since then is history: no network reads it yet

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
        passages = [[writer.phrases() for writer in each] for each in writers]
        readings = list(map(self._reading, batch, writers, passages))
        return list(map(_for_storing, map(self._with_acts_if_due, readings, writers)))

    def finished(self, reading: Reading) -> Reading:
        """Of one that was put off. The built-in model reads its opening."""
        return self._with_acts(reading, self._writers(Unread(reading.message, reading.at)))

    def would_differ(self, reading: Reading) -> bool:
        """Of a reading with this stamp: whether it was made for other addresses, or by a lesser model than it needs."""
        if not reading.read_by or self._is_history(reading):
            return False
        is_lesser = reading.read_by != "encoder" if self.base_model else reading.read_by == "passed over"
        return is_lesser or reading.seat != _digest_of(seat_of(reading.message, self.addresses), reading.message)

    def _is_history(self, reading: Reading) -> bool:
        if self.recent is None or reading.at >= self.recent:
            return False
        return reading.last_day is None or reading.last_day < self.recent.date()

    def _writers(self, unread: Unread) -> list[PassageReader]:
        """The author and the writer of what they forward; nobody if the words need not be read."""
        message, forward = unread.message, unread.message.forward
        is_skimmed = unread.skim and all(one.kind != "calendar" for one in message.attachments)
        if message.origin in SILENT_ORIGINS or is_skimmed:
            return []
        context = self._context(message.author, message.text, unread.at)
        if not forward:
            return [PassageReader(message, context)]
        inner = replace(message, author=forward.sender, subject=topic(message.subject), text=forward.text, forward=None)
        original = PassageReader(
            replace(inner, history="", references=(), signature=""),
            self._context(forward.sender, forward.text, forward.date or unread.at),
        )
        return [PassageReader(message, context, original), original]

    def _with_acts_if_due(self, reading: Reading, writers: list[PassageReader]) -> Reading:
        message = reading.message
        if not writers or (message.origin == "bulk" and not may_bind(reading.own, message)):
            return reading
        if self.recent and reading.at < self.recent:
            marked = (day_of(one.dates[0].start, self.zone) for one in from_markup(message, writers[0].context))
            days = filter(None, (*marked, *(one.last_day() for one in writers)))
            reading = replace(reading, last_day=max(days, default=None))
        if self._is_history(reading) and not (message.origin == "person" and reading.billing):
            return replace(reading, read_by="passed over")
        return self._with_acts(reading, writers)

    def _with_acts(self, reading: Reading, writers: list[PassageReader]) -> Reading:
        message, is_history = reading.message, self._is_history(reading)
        base, seat = None if is_history else self.base_model, seat_of(message, self.addresses)
        own, forwarded = writers[0].with_acts(reading.own, base, seat, opening_only=is_history), reading.forwarded
        own = with_structure(own, message, writers[0].context)
        if forwarded and len(message.text.split()) <= _BARE_NOTE and len(reading.recipients) == 1:
            forwarded = writers[1].with_acts(forwarded, base, seat, opening_only=is_history)
        return replace(
            reading,
            own=own,
            billing=billing_as_meant(reading, own) if base else reading.billing,
            forwarded=forwarded,
            read_by="encoder" if base else "built-in",
            seat=_digest_of(seat, message),
        )

    def _reading(self, unread: Unread, writers: list[PassageReader], passages: list[Passage]) -> Reading:
        message, at, subject = unread.message, unread.at, topic(unread.message.subject)
        if not writers:
            return Reading(message, at, subject, Passage(), skimmed=message.origin not in SILENT_ORIGINS)
        entries, skipped = self._entries(message)
        billing = _billing(message, writers[-1].context)
        forwarded = passages[1] if message.forward else None
        voided = () if message.origin == "list" else voided_invoices(message.subject, message.text)
        return Reading(message, at, subject, passages[0], forwarded, billing, entries, skipped, voided)

    def dates_in(self, reading: Reading) -> list[Mention]:
        """Of its opening, or of that of the mail that it forwards."""
        return [one for writer in self._writers(Unread(reading.message, reading.at))[-1:] for one in writer.mentions]

    def context_of(self, reading: Reading) -> Context:
        return self._context(reading.message.author, reading.message.text, reading.at)

    def _context(self, writer: Contact, text: str, at: datetime) -> Context:
        at = at if at.tzinfo else at.replace(tzinfo=self.zone)
        here = at.astimezone(self.zone)
        same_zone = at.utcoffset() in (here.utcoffset(), timedelta())  # servers everywhere write UTC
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
                entries += (entry for entry in good if not entry.details.todo)  # its words say what is asked
                skipped += bad
        return tuple(dict.fromkeys(entries)), tuple(skipped)


def time_of(message: Message, filed: datetime | None, now: datetime, *, replay: bool) -> datetime:
    """When a message counts as written. Outside a replay, a Date after its arrival is wrong."""
    arrived = message.received or filed
    written = message.date or arrived or now
    if not replay and (written > now or (message.received and written > message.received + _CLOCK_SKEW)):
        return min(arrived or now, now).astimezone(written.tzinfo or UTC)
    return written


def _digest_of(seat: Seat, message: Message) -> int:
    """A name that the mail lacks changes nothing, so a further address does not have all mail read again."""
    text = f"{message.subject} {message.text} {message.forward.text if message.forward else message.history}".lower()
    present = [
        sorted(name for name in names if name[:SHORTEST_NICKNAME].lower() in text) for names in (seat.mine, seat.theirs)
    ]
    return digest(seat.place, seat.among_colleagues, present)


def _billing(message: Message, context: Context) -> Billing | None:
    if message.origin == "list":
        return None
    if forward := message.forward:
        found = read_billing(forward.subject or topic(message.subject), forward.text, forward.sender, context)
    else:
        found = read_billing(message.subject, message.text, message.author, context)
    return with_attachments(found, message, context) if message.attachments else found


def _for_storing(reading: Reading) -> Reading:
    message = reading.message
    if not (message.attachments or message.links):
        return reading
    attachments = tuple(replace(attachment, data=b"") for attachment in message.attachments)
    return replace(reading, message=replace(message, attachments=attachments, links=()))
