"""One writer's words, cut into sentences, with what the network is told about them."""

import re
from typing import Literal

from msgspec import Struct

from mailday.mail.message import Message
from mailday.mail.subjects import reply_depth, topic
from mailday.reader.acts.seat import Seat
from mailday.text.facts import Context
from mailday.text.sentences import split_paragraphs

Relation = Literal["fresh", "reply", "forward"]

# Of a longer text, the middle is not read.
_HEAD, _TAIL = 12_000, 2_000
_SUBJECT, _QUOTED = 200, 400
_ROUTING = re.compile(
    r"^\W*(?:from|sent|to|cc|date|subject|importance|von|gesendet|an|betreff|de|envoyé|à|objet|para|asunto|van|aan"
    r"|verzonden|onderwerp|enviado)\s?:.*"
    r"|^.*(?:-{5}|_{5}|@|\d:\d\d [AP]M$|\b(?:wrote|schrieb|écrit|escribió|schreef)\b.*:$).*"
    r"|^[> \t]+",
    re.IGNORECASE | re.MULTILINE,
)


class Letter(Struct, frozen=True):
    sentences: tuple[str, ...]  # the subject is the first
    paragraphs: tuple[int, ...]  # the number of each sentence's
    quoted: str  # the start of the mail that it answers or forwards
    relation: Relation
    seat: Seat
    context: Context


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
    sentences, paragraphs = zip((topic(message.subject)[:_SUBJECT], 0), *numbered, strict=True)
    return Letter(sentences, paragraphs, " ".join(quoted.split())[:_QUOTED], relation, seat, context)
