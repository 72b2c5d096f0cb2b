"""Finding and showing stored mail."""

import re
from contextlib import suppress
from datetime import datetime

from msgspec import Struct

from mailday.app.queries.lookup import mail_id
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import shorten
from mailday.core.records import Contact
from mailday.core.settings import Settings
from mailday.core.times import DAY, instant, local
from mailday.mail.message import Flag, Unreadable
from mailday.reader.reading import Mail
from mailday.store import messages
from mailday.text.names import plain_words
from mailday.text.word_forms import forms, spellings

_TERM = re.compile(r'(?:(from|to|subject|after|before|on):)?(?:"([^"]*)"|(\S+))', re.IGNORECASE)
_COLUMNS = {"": "", "from": "sender", "to": "recipients", "subject": "subject"}
_EXCERPT = 140


class SearchHit(Struct, frozen=True):
    id: str
    short_id: str
    date: datetime
    sender: Contact
    subject: str
    excerpt: str


class Letter(Struct, frozen=True):
    id: str
    short_id: str
    date: datetime
    sender: Contact
    to: tuple[Contact, ...]
    cc: tuple[Contact, ...]
    subject: str
    text: str
    attachments: tuple[str, ...]


def _bounds(name: str, text: str, settings: Settings) -> tuple[float, float]:
    from mailday.app.queries.typed_dates import read_past_day

    day = read_past_day(text, settings)
    start, end = (instant(one, settings.tz).timestamp() for one in (day, day + DAY))
    return {"after": (start, 1e18), "before": (-1e18, start), "on": (start, end)}[name]


def _forms(text: str, *, is_phrase: bool, of_a_person: bool) -> list[str]:
    """A word in any form and as the start of another. A phrase as it stands, but for its accents."""
    if is_phrase or not text.rstrip("*").isalnum():
        return [text, " ".join(plain_words(text)) + "*" * text.endswith("*")]
    return [f"{one}*" for one in spellings(text.rstrip("*"))] if of_a_person else forms(text.rstrip("*"), starts=True)


def _read_query(query: str, settings: Settings) -> tuple[list[tuple[str, list[str]]], float, float]:
    terms, after, before = [], -1e18, 1e18
    for name, quoted, bare in _TERM.findall(query.translate(str.maketrans("“”", '""'))):
        name, text = name.lower(), quoted or bare
        if name not in _COLUMNS:
            first, last = _bounds(name, text, settings)
            after, before = max(after, first), min(before, last)
        elif any(letter.isalnum() for letter in text):
            found = _forms(text, is_phrase=bool(quoted), of_a_person=name in ("from", "to"))
            terms.append((_COLUMNS[name], found + [text] * text.endswith("*")))
    if not terms and (after, before) == (-1e18, 1e18):
        raise MaildayError("There is nothing to search for", "Give words, from:NAME or after:2026-03-01")
    return terms, after, before


def count(workspace: Workspace, query: str) -> int:
    return messages.count_found(workspace.database(), *_read_query(query, workspace.settings))


def search(workspace: Workspace, query: str, limit: int = 20, skip: int = 0) -> list[SearchHit]:
    """Newest first. Every word must be there; `after:` includes its day and `before:` does not."""
    settings = workspace.settings
    terms, after, before = _read_query(query, settings)
    mails = workspace.messages().as_stored(messages.search(workspace.database(), terms, after, before, limit, skip))
    words = [form.rstrip("*") for column, found in terms if not column for form in found]
    return [
        SearchHit(
            m.message.id,
            mail_id(m.key),
            local(m.reading.at, settings.tz),
            m.message.author,
            m.message.subject,
            _excerpt(m, words),
        )
        for m in reversed(mails)
    ]


def _excerpt(mail: Mail, words: list[str]) -> str:
    message = mail.message
    text = " ".join([*message.text.split(), *(message.forward.text.split() if message.forward else [])])
    place = min(
        (found.start() for word in words if (found := re.search(re.escape(word), text, re.IGNORECASE))), default=0
    )
    start = text.rfind(" ", 0, max(0, place - _EXCERPT // 3)) + 1
    return "…" * bool(start) + shorten(text[start:], _EXCERPT)


def letter(workspace: Workspace, key: int) -> Letter:
    return _letter(workspace.messages().as_stored([key])[0], workspace.settings, with_history=True)


def link_of(workspace: Workspace, key: int) -> str:
    """Where the message asks its reader to go. It is from the mail, so untrusted."""
    from mailday.mail.links import action_link
    from mailday.mail.parse import parse

    with suppress(Unreadable):
        return action_link(parse(messages.source(workspace.database(), key)))
    return ""


def thread(workspace: Workspace, key: int) -> list[Letter]:
    """Oldest first, sent mail included. Only the first shows what it quotes, since the others quote those above."""
    from mailday.agenda.threads import threads_of

    linked = workspace.messages().as_stored(messages.whole_threads(workspace.database(), {key}))
    mails = [mail for mail in linked if mail.key == key or Flag.DRAFT not in mail.flags]
    threads = dict(zip((mail.key for mail in mails), threads_of(mails), strict=True))
    mails = [mail for mail in mails if threads[mail.key] == threads[key]]
    return [_letter(mail, workspace.settings, with_history=mail is mails[0]) for mail in mails]


def _letter(mail: Mail, settings: Settings, *, with_history: bool) -> Letter:
    message, parts = mail.message, [mail.message.text, mail.message.signature]
    if forward := message.forward:
        parts += [f"Forwarded from {forward.sender.name} <{forward.sender.email}>: {forward.subject}", forward.text]
    elif message.history and with_history:
        parts.append("\n".join(line if line.startswith(">") else f"> {line}" for line in message.history.splitlines()))
    return Letter(
        message.id,
        mail_id(mail.key),
        local(mail.reading.at, settings.tz),
        message.author,
        message.to,
        message.cc,
        message.subject,
        "\n\n".join(part.strip("\n") for part in parts if part.strip()),
        tuple(attachment.name for attachment in message.attachments if attachment.name),
    )
