"""A read message in the form in which it is stored. Made in worker processes, so it does all the costly part."""

import re
from datetime import UTC, date, datetime, timedelta
from hashlib import blake2b

from isal import isal_zlib
from msgspec import Struct

from mailday.agenda.threads import links_of
from mailday.core.codec import digest, encode
from mailday.core.times import instant
from mailday.mail.cleaning import squeezed
from mailday.mail.message import Message
from mailday.reader.reading import Reading, topic_of

_FURTHEST_DATE = timedelta(days=730)
_MOST_RECIPIENTS = 10
_SEARCHED_CHARACTERS = 50_000
_TAG = re.compile(r"\[[^\[\]]{0,60}\]")


class MessageRow(Struct, frozen=True):
    id: str
    fingerprints: tuple[int, ...]
    preference: int
    at: datetime
    matters_until: float
    billing: bool
    author: str
    recipients: tuple[str, ...]
    delivered_to: str
    topic: int
    personal: bool
    links: tuple[int, ...]
    words: tuple[str, str, str, str]
    reader: str
    reading: bytes
    source: bytes


def bytes_fingerprint(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest(), "big") >> 1


def fingerprints(message: Message) -> tuple[int, ...]:
    """Messages that share one of these are copies of each other."""
    written = int(message.date.timestamp()) if message.date else message.id
    files = [attachment.name for attachment in message.attachments]
    text = squeezed(f"{message.text} {message.forward.text}" if message.forward else message.text)
    content = digest("content", message.sender.email, written, message.subject, text, *files)
    if message.date is None:
        return (content,)
    # Lists and servers add to the front of a subject, so its last word tells two uses of one id apart.
    return content, digest("id", message.id, written, _TAG.sub(" ", message.subject).lower().split()[-1:])


def _matters_until(reading: Reading) -> float:
    passages = [reading.own, *([reading.forwarded] if reading.forwarded else [])]
    dates = [date for passage in passages for intent in passage.intents for date in intent.dates]
    dates += [date for passage in passages for cue in passage.cues for date in cue.dates]
    named = [instant(d.end or d.start, UTC) for d in dates if 1900 < (d.end or d.start).year < 9000]
    # A better model, or another address, may find more. The encoder would have seen a trace, whomever it binds.
    may_hold_more = reading.read_by != "encoder" or any(passage.candidates for passage in passages)
    if may_hold_more and reading.last_day and reading.last_day.year < 9000:
        named.append(instant(reading.last_day, UTC))
    latest = min(max([reading.at, *named]), reading.at + _FURTHEST_DATE)
    days = [entry.last_day or date.max for entry in reading.entries if entry.start]
    return max([latest, *(instant(min(day, date(9000, 1, 1)), UTC) for day in days)]).timestamp()


def row_of(reading: Reading, reader: str, source: bytes) -> MessageRow:
    message, forward = reading.message, reading.message.forward
    body = [message.text, message.signature, *(attachment.name for attachment in message.attachments)]
    body += [forward.sender.name, forward.sender.email, forward.text] if forward else []
    people = (" ".join(f"{c.name} {c.email}" for c in group) for group in ([message.author], reading.recipients[:50]))
    # A direct copy beats one that came through a list; the rest is only to make the choice the same in any order.
    preference = ((message.origin == "list") << 62) | (bytes_fingerprint(source) >> 1)
    return MessageRow(
        message.id,
        fingerprints(message),
        preference,
        reading.at,
        _matters_until(reading),
        bool(reading.billing or reading.voided),
        message.author.email,
        tuple(contact.email for contact in reading.recipients[:_MOST_RECIPIENTS]) if message.origin != "list" else (),
        message.delivered_to,
        topic_of(reading),
        message.origin == "person",
        tuple(links_of(reading)),
        (message.subject, next(people), next(people), "\n".join(body)[:_SEARCHED_CHARACTERS]),
        reader,
        encode(reading),
        isal_zlib.compress(source, 1),  # zlib's format, five times as fast
    )
