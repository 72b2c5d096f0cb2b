"""What could be said in answer: each sentence of a source, and how each of its records stands."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any, Literal

from msgspec import Struct

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.tracked import PENDING, Tracked
from mailday.assistant.recall.finding import Found, MailIndex, Source, coverage, roots_of
from mailday.core.phrasing import money, shorten
from mailday.core.records import Bill, Event, Task, When
from mailday.core.times import day_of, full_words, localised
from mailday.reader.reading import Mail
from mailday.text.dates import find_mentions
from mailday.text.sentences import split_paragraphs, split_sentences, strip_bullet

LONGEST = 230  # characters
_RULED = re.compile(r"[-_=*]{5,}")
_READ = 12_000
_MOST_OF_A_MAIL, _MOST_OF_A_SIGNATURE = 16, 5


class Excerpt(Struct, eq=False):
    source: Source
    kind: Literal["text", "subject", "signature", "record"]
    text: str
    place: int = 0
    times: tuple[When, ...] = ()
    under: date | None = None  # the last day that was named above it
    before: str = ""
    record: Tracked[Any] | None = None


def excerpts_of(found: Found, index: MailIndex, agenda: Agenda) -> list[Excerpt]:
    excerpts: list[Excerpt] = []
    for source in found.sources:
        excerpts += _of_mail(source, source.mail, found, index) if source.mail else ()
        excerpts += (_of_record(source, tracked, agenda) for tracked in source.records)
    return excerpts


def _sentences(mail: Mail) -> list[str]:
    message = mail.message
    details = (entry.details for entry in mail.reading.entries[:1])
    texts = [message.text, message.forward.text if message.forward else "", *(one.description for one in details)]
    found = (
        one for text in texts for paragraph in split_paragraphs(_RULED.sub("\n\n", text[:_READ])) for one in paragraph
    )
    return list(dict.fromkeys(piece for one in found for piece in _pieces(strip_bullet(one)) if piece))


def _pieces(sentence: str) -> Iterator[str]:
    while len(sentence) > LONGEST:
        cut = max(sentence.rfind(mark, LONGEST // 3, LONGEST) for mark in (", ", "; ", " - "))
        cut = cut + 1 if cut > 0 else max(sentence.rfind(" ", 0, LONGEST), LONGEST // 2)
        yield sentence[:cut]
        sentence = sentence[cut:].strip()
    yield sentence


def _of_mail(source: Source, mail: Mail, found: Found, index: MailIndex) -> list[Excerpt]:
    sentences, context = _sentences(mail), index.context_of(mail.reading)
    # Of a long mail: the sentences with the question's words and those after them, then its opening.
    hits = [coverage(roots_of(one), found.weights) for one in sentences]
    places = sorted(range(len(sentences)), key=lambda at: (-max(hits[at], 0.7 * hits[at - 1] * bool(at)), at))
    excerpts, under = [], None
    for at in sorted(places[:_MOST_OF_A_MAIL]):
        times = [one for one in find_mentions(sentences[at], context) if one.role != "passing"]
        days = [day_of(one.start, context.zone) for one in times if one.has_day]
        stated = tuple(
            one.start if one.has_day or not (days or under) else _on(one.start, days[0] if days else under)
            for one in times
            if one.has_day or days or under
        )
        under = days[-1] if days else under
        excerpts.append(Excerpt(source, "text", sentences[at], at, stated, under, sentences[at - 1] * bool(at)))
    signature = split_sentences(mail.message.signature[: 2 * LONGEST])[:_MOST_OF_A_SIGNATURE]
    excerpts += [Excerpt(source, "signature", shorten(one, LONGEST), _READ + at) for at, one in enumerate(signature)]
    subject = Excerpt(source, "subject", shorten(mail.reading.topic, LONGEST), -1)
    return [subject] * bool(subject.text) + excerpts


def _on(time: When, day: date | None) -> When:
    return datetime.combine(day, time.timetz()) if day and isinstance(time, datetime) else time


def _of_record(source: Source, tracked: Tracked[Any], agenda: Agenda) -> Excerpt:
    record, zone = tracked.record, agenda.settings.tz
    when = record.start if isinstance(record, Event) else record.due
    when = when and localised(when, zone)
    words = full_words(when) if when else ""
    ended = f" on {full_words(day_of(tracked.closed.at, zone))}" if tracked.closed else ""
    match record:
        case Event():
            text = f"{shorten(record.title, 70)} is {'cancelled' if record.status == 'cancelled' else f'on {words}'}"
            text += f"-{localised(record.end, zone):%H:%M}" * isinstance(record.end, datetime) if record.end else ""
            text += f", at {shorten(record.location, 70)}" * (record.location not in record.title)
        case Bill():
            states = {"open": f"is open, due {words}", "autopay": f"is on autopay, {words}", "paid": f"was paid{ended}"}
            state = states.get(record.status, "is dismissed")
            text = f"{record.payee}'s bill, {money(record.amount, record.currency)}, {state}"
        case _:
            assert isinstance(tracked, TrackedTask)
            text = _task_words(tracked.as_of(agenda.now), words, ended)
    return Excerpt(source, "record", f"{text}.", times=(when,) if when else (), record=tracked)


def _task_words(task: Task, due: str, ended: str) -> str:
    title = shorten(task.title.partition(" (")[0], 70)
    if task.status not in PENDING:
        return f"{'Answered' if task.wait_for and task.status == 'done' else task.status.capitalize()}{ended}: {title}"
    if task.wait_for:
        return f"Still open: {title}" + f", expected {due}" * bool(due)
    return f"Still open: {title}" + f", due {due}" * bool(due)
