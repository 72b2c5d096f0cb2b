"""Which messages form a conversation: by reply headers, then Thread-Index, then subject with the same people."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta

from mailday.agenda.versions import NEWEST
from mailday.core.codec import digest
from mailday.core.records import Contact
from mailday.mail.addresses import organisation
from mailday.mail.ids import is_placeholder
from mailday.mail.subjects import is_forward, reply_depth
from mailday.reader.reading import Mail, Reading
from mailday.text.cues import words

_SUBJECT_MEMORY = timedelta(days=45)
_NO_SUBJECT_MEMORY = timedelta(days=7)
_NO_CONVERSATION = ("bulk", "robot")
_MOST_REFERENCES = 20
_MOST_RECIPIENTS = 20
_QUOTED_REACH = 300
_QUOTED_WORDS = 12
_LEAST_QUOTED_WORDS = 5
_CONVERSATION_PREFIX = 29  # base64 characters that hold nothing but the conversation's 22 bytes


def _firm_links(reading: Reading, more_ids: Sequence[str] = ()) -> Iterator[str]:
    message = reading.message
    references = (*message.references[:1], *message.references[-_MOST_REFERENCES:])
    yield from (f"id {name}" for name in (message.id, *more_ids, *references) if not is_placeholder(name))
    yield from (f"uid {entry.uid}" for entry in reading.entries)
    if len(message.thread_index) >= _CONVERSATION_PREFIX:
        yield f"index {message.thread_index[:_CONVERSATION_PREFIX]}"


def _needs_subject(reading: Reading) -> bool:
    message = reading.message
    continues = reply_depth(message.subject) or is_forward(message.subject) or message.origin == "auto_reply"
    return bool(continues) and not message.references


def _subject(reading: Reading) -> str:
    return " ".join(reading.topic.casefold().split())


def _parties(reply: Reading) -> list[Contact]:
    """All who may have written the mail that this one continues."""
    forward = reply.message.forward
    return [reply.message.author, *reply.recipients[:_MOST_RECIPIENTS], *([forward.sender] if forward else [])]


def links_of(reading: Reading) -> set[int]:
    """Two messages of one thread are always joined by a chain of these. The store uses them to find whole threads."""
    links = set(_firm_links(reading))
    if reading.message.origin not in _NO_CONVERSATION:
        # The period keeps ten years of mail called "Hello" from being one chain.
        period = int(reading.at.timestamp() // _SUBJECT_MEMORY.total_seconds())
        people, periods = [reading.message.author], [period]
        if _needs_subject(reading):
            people, periods = _parties(reading), [period, period - 1]
        links.update(f"subject {_subject(reading)} {person.email} {when}" for person in people for when in periods)
    return {digest(link) for link in links}


def link_of_series(uid: str) -> int:
    """The link that every message with this iCalendar UID has."""
    return digest(f"uid {uid}")


def _continues(reply: Reading, earlier: Reading) -> bool:
    if reply.at - earlier.at > (_SUBJECT_MEMORY if reply.topic else _NO_SUBJECT_MEMORY):
        return False
    author, recipients = earlier.message.author.email, {c.email for c in reply.recipients[:_MOST_RECIPIENTS]}
    if reply.message.forward and reply.message.forward.sender.email == author:
        return True
    if reply.message.author.email == author:
        return not recipients.isdisjoint(contact.email for contact in earlier.recipients)
    return author in recipients and _was_reached(reply, earlier)


def _was_reached(reply: Reading, earlier: Reading) -> bool:
    """Whether the one who replies had the earlier mail: they or their firm got it, or they quote it."""
    address = reply.message.author.email
    reached = {contact.email for contact in earlier.recipients}
    if address in reached or quotes(reply, earlier.message.text):
        return True
    firms = {organisation(other) for other in reached} - {""}
    return bool(reply.topic) and (not reached or organisation(address) in firms)


def quotes(reply: Reading, text: str) -> bool:
    opening = words(text[:_QUOTED_REACH])[:_QUOTED_WORDS]
    return len(opening) >= _LEAST_QUOTED_WORDS and " ".join(opening) in " ".join(words(reply.message.history))


def threads_of(mails: Sequence[Mail]) -> list[int]:
    """For mail in date order: each message's thread, as the key of the thread's first message."""
    parents = list(range(len(mails)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    def join(one: int, other: int) -> None:
        low, high = sorted((root(one), root(other)))
        parents[high] = low

    first_with: dict[str, int] = {}
    by_subject: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, mail in enumerate(mails):
        reading = mail.reading
        for link in _firm_links(reading, mail.ids):
            join(index, first_with.setdefault(link, index))
        if reading.message.origin in _NO_CONVERSATION:
            continue
        subject = _subject(reading)
        if _needs_subject(reading) and root(index) == index:
            alike = {other for person in _parties(reading) for other in by_subject[subject, person.email][-NEWEST:]}
            continued = (other for other in sorted(alike, reverse=True) if _continues(reading, mails[other].reading))
            join(index, next(continued, index))
        by_subject[subject, reading.message.author.email].append(index)
    return [mails[root(index)].key for index in range(len(mails))]
