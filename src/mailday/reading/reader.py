"""Running the language layer over one message."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from mailday.calendars.entries import Entry
from mailday.invoices import with_attachments
from mailday.language.billing import read_billing
from mailday.language.cues import Cue, cue_names, find_cues, words
from mailday.language.dates import find_mentions
from mailday.language.dates.shifts import with_hours_marked
from mailday.language.facts import Billing, Context, Intent
from mailday.language.intents import find_intents
from mailday.language.locale import day_first, guess_language, zone_is_day_first
from mailday.language.sentences import split_sentences
from mailday.language.signs import weigh
from mailday.mail.addresses import domain
from mailday.mail.message import Message
from mailday.mail.subjects import reply_depth, topic
from mailday.reading.proposals import with_proposal
from mailday.reading.reading import Passage, Reading
from mailday.records import Contact, Skipped
from mailday.settings import Settings

# Raise this when a change makes stored readings out of date: those that still matter are then read again.
VERSION = 3

_CUE_REACH = 1500
_SIGNATURE_REACH = 400
_DATED_CUES = frozenset({"accept", "cancel", "choice", "confirm", "decline", "move", "new_deadline", "awaits_you"})
_FAILURES = frozenset({"failure", "trouble"})
# These words are everywhere, so a reading keeps them only beside a failure.
_SIGNS_OF_FAILURE = frozenset({"system", "scope", "harm", "onset", "plea", "calm"})
_LONGEST_WEIGHED = 1200  # a longer text has some of every weak sign
_BARE_TIME = 4  # words
_SIGN_OFF = 3  # words
_SHORT_NOTE = 4  # sentences
_FLEETING = timedelta(hours=1)
_CLOCK_SKEW = timedelta(days=1)
_SILENT_ORIGINS = ("auto_reply", "bounce", "read_receipt")


class Reader(Struct, frozen=True):
    """Reads messages for a user in one place. It holds nothing else about the user."""

    zone: tzinfo
    day_first: bool

    @classmethod
    def of(cls, settings: Settings) -> "Reader":
        order = settings.date_order
        return cls(settings.tz, zone_is_day_first(str(settings.tz)) if order == "auto" else order == "day-first")

    @property
    def stamp(self) -> str:
        return f"{VERSION} {self.zone} {self.day_first}"

    def read(self, message: Message, at: datetime, *, skim: bool = False) -> Reading:
        subject, forward = topic(message.subject), message.forward
        if message.origin in _SILENT_ORIGINS:
            return Reading(_without_bytes(message), at, subject, Passage())
        if skim and not forward and not message.attachments:
            return Reading(message, at, subject, Passage(), skimmed=True)
        context = self._context(message.author, message.text, at)
        # A forward's subject is the original's, and says nothing of what the forwarder wants.
        own = _passage(message, message.author, subject, message.text, context, heading="" if forward else subject)
        forwarded = None
        if forward:
            context = self._context(forward.sender, forward.text, forward.date or at)
            forwarded = _passage(message, forward.sender, subject, forward.text, context, heading=subject)
        entries, skipped = self._entries(message)
        billing = _billing(message, context)
        return Reading(_without_bytes(message), at, subject, own, forwarded, billing, entries, skipped)

    def context_of(self, reading: Reading) -> Context:
        return self._context(reading.message.author, reading.message.text, reading.at)

    def _context(self, writer: Contact, text: str, at: datetime) -> Context:
        at = at if at.tzinfo else at.replace(tzinfo=self.zone)
        here = at.astimezone(self.zone)
        same_zone = here.utcoffset() == at.utcoffset()
        sample = text[:_CUE_REACH]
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


def _passage(message: Message, writer: Contact, subject: str, text: str, context: Context, heading: str) -> Passage:
    sentences = split_sentences(text[:_CUE_REACH])
    cues = find_cues(sentences) + [Cue("move", sentence) for sentence in sentences if _is_bare_time(sentence)]
    if text.strip() and not text.strip("?! \n") and "?" in text:  # nothing but question marks
        cues.append(Cue("chase", text.strip()))
    if _FAILURES.isdisjoint([*(cue.name for cue in cues), *cue_names(heading)]):
        cues = [cue for cue in cues if cue.name not in _SIGNS_OF_FAILURE]
    # These are only counted, so their sentences need not be stored.
    cues = [Cue(cue.name, "") if cue.name in ("commerce", "activity") else cue for cue in cues]
    cues = [_dated(cue, context) if cue.name in _DATED_CUES else cue for cue in cues]
    # A reply repeats its subject, so the subject speaks only for the mail that began with it.
    is_reply = bool(message.references or reply_depth(message.subject))
    if not is_reply or message.origin != "person":
        cues += [Cue(f"subject {name}", heading) for name in cue_names(heading)]
    if heading:
        footer = message.signature[:_SIGNATURE_REACH]
        cues += [cue for cue in find_cues(footer.splitlines()) if cue.name in ("sales", "mailing")]
    if message.origin == "bulk":
        return Passage(cues=tuple(cues))
    intents = find_intents(
        text, context, subject=subject, author=writer, recipients=message.to, is_reply=is_reply or not heading
    )
    intents = list(_in_earnest(intents))
    if message.origin == "robot":
        intents = [intent for intent in intents if not _lapses_at_once(intent, context.now)]
    if message.origin != "person" or len(text) > _LONGEST_WEIGHED:
        return Passage(tuple(intents), tuple(cues))
    intents = with_proposal(_closing_question(intents, sentences), sentences, subject, writer, context)
    return Passage(tuple(intents), tuple(cues), _weights(message, sentences, heading, is_reply))


def _weights(message: Message, sentences: list[str], heading: str, is_reply: bool) -> tuple[tuple[str, int], ...]:
    said = weigh(sentences if is_reply else [heading, *sentences])
    frame = [heading, *message.signature[:_SIGNATURE_REACH].splitlines()] if heading else []
    # A seller's second mail is a line or two above the first.
    history = message.history[:_LONGEST_WEIGHED]
    if heading and said["pitch"] > 0 and not any(contact.email in history for contact in message.to):
        frame += split_sentences(history.replace(">", " "))
    whole = weigh(sentences + frame)
    weights = {"chase": said["chase"], "pitch": whole["pitch"], "scam": whole["scam"]}
    return tuple((scale, weight) for scale, weight in weights.items() if weight)


def _is_bare_time(sentence: str) -> bool:
    """ "3pm?" offers another time, if the thread has a meeting."""
    return sentence.endswith("?") and sentence.count(" ") < _BARE_TIME and any(map(str.isdigit, sentence))


def _in_earnest(intents: list[Intent]) -> Iterator[Intent]:
    """Small talk and a stray question mark ask nothing, and an offer need not be taken up."""
    for intent in intents:
        names = cue_names(intent.sentence)
        if "courtesy" in names and not intent.sentence.endswith("?"):
            continue
        if words(intent.sentence) and ("small_talk" not in names or (intent.firm and intent.kind == "ask")):
            yield replace(intent, firm=False) if "offer" in names else intent


def _lapses_at_once(intent: Intent, written: datetime) -> bool:
    """ "Enter this code within 5 minutes" is over before any plan is read."""
    return any(isinstance(date.start, datetime) and date.start <= written + _FLEETING for date in intent.dates)


def _closing_question(intents: list[Intent], sentences: list[str]) -> list[Intent]:
    """Whatever its form, the question that ends a short note is what the note was written for."""
    if len(intents) != 1 or len(sentences) > _SHORT_NOTE or intents[0].kind != "question":
        return intents
    last = next((sentence for sentence in reversed(sentences) if len(words(sentence)) > _SIGN_OFF), "")
    return [replace(intents[0], firm=True)] if last == intents[0].sentence and last.endswith("?") else intents


def _dated(cue: Cue, context: Context) -> Cue:
    text = with_hours_marked(cue.sentence) if cue.name in ("move", "accept") else cue.sentence
    dates = tuple(date for date in find_mentions(text, context) if date.role != "past")
    return replace(cue, dates=dates)


def _billing(message: Message, context: Context) -> Billing | None:
    if message.origin == "list":
        return None
    if forward := message.forward:
        found = read_billing(forward.subject or topic(message.subject), forward.text, forward.sender, context)
    else:
        found = read_billing(message.subject, message.text, message.author, context)
    return with_attachments(found, message, context) if message.attachments else found


def _without_bytes(message: Message) -> Message:
    return replace(message, attachments=tuple(replace(attachment, data=b"") for attachment in message.attachments))
