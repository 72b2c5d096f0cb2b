"""One writer's words, cut into sentences, with what the network is told about them."""

import re
from typing import Literal

from msgspec import Struct

from mailday.mail.message import Message
from mailday.mail.subjects import reply_depth, topic
from mailday.reader.acts.seat import Seat
from mailday.text.dates import find_mentions
from mailday.text.facts import Context, Mention
from mailday.text.sentences import split_paragraphs

Relation = Literal["fresh", "reply", "forward"]

# Of a longer text, the middle is not read.
_HEAD, _TAIL = 12_000, 2_000
LONGEST_SENTENCE = 1200
_SUBJECT, _QUOTED = 200, 400
_ROUTING = re.compile(
    r"^\W*(?:from|sent|to|cc|date|subject|importance|von|gesendet|an|betreff|de|envoyé|à|objet|para|asunto|van|aan"
    r"|verzonden|onderwerp|enviado)\s?:.*"
    r"|^.*(?:-{5}|_{5}|@|\d:\d\d [AP]M$|\b(?:wrote|schrieb|écrit|escribió|schreef)\b.*:$).*"
    r"|^[> \t]+",
    re.IGNORECASE | re.MULTILINE,
)


class Mentions(dict[int, list[Mention]]):
    """The dates of each sentence, by its number. Finding them is slow, so it waits until they are wanted."""

    def __init__(self, sentences: tuple[str, ...], context: Context) -> None:
        self._sentences, self._context = sentences, context

    def __missing__(self, number: int) -> list[Mention]:
        text = self._sentences[number] if 0 <= number < len(self._sentences) else ""
        return self.setdefault(number, find_mentions(text[:LONGEST_SENTENCE], self._context))


class Letter(Struct, frozen=True):
    sentences: tuple[str, ...]  # the subject is the first
    paragraphs: tuple[int, ...]  # the number of each sentence's
    quoted: str  # the start of the mail that it answers or forwards
    relation: Relation
    seat: Seat
    context: Context
    mentions: Mentions


def is_reply(message: Message) -> bool:
    return bool(message.references or reply_depth(message.subject))


def letter_of(message: Message, seat: Seat, context: Context) -> Letter:
    relation: Relation = "forward" if message.forward else "reply" if is_reply(message) else "fresh"
    lines = "\n".join(line[:_QUOTED] for line in message.history.splitlines())
    quoted = (message.forward.text if message.forward else _ROUTING.sub("", lines))[: _QUOTED * 4]
    text = message.text
    if len(text) > _HEAD + _TAIL:
        text = f"{text[:_HEAD]}\n\n{text[-_TAIL:]}"
    numbered = [(sentence, number) for number, each in enumerate(split_paragraphs(text), 1) for sentence in each]
    subject = "" if message.through_form else topic(message.subject)[:_SUBJECT]  # a form's is not the visitor's
    sentences, paragraphs = zip((subject, 0), *numbered, strict=True)
    quoted = " ".join(quoted.split())[:_QUOTED]
    return Letter(sentences, paragraphs, quoted, relation, seat, context, Mentions(sentences, context))
