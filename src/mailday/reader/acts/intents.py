"""The network's spans as intents, with their dates, people and titles."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from mailday.core.records import Contact
from mailday.mail.message import Message
from mailday.reader import titles
from mailday.reader.acts.letter import Letter
from mailday.reader.acts.seat import MOST_RECIPIENTS, is_called, is_first_name, names_in, with_nicknames
from mailday.reader.acts.spans import Gist, Span
from mailday.reader.acts.timing import LAPSES, Timing
from mailday.reader.acts.windows import SUBJECT
from mailday.reader.acts.wording import Wording
from mailday.text.cues import key_words
from mailday.text.facts import FAINT, LIKELY, MEANT, Intent, IntentKind, Mention
from mailday.text.names import first_name, full_name
from mailday.text.sentences import strip_bullet

_KINDS: dict[str, IntentKind] = {"question": "question", "promise": "promise", "propose": "proposal", "event": "event"}
_MOST_INTENTS = 12
_SURE_EVENT, _SURE_ASK = 0.6, 0.9
_ONLY_COPIED, _NOT_GREETED = 0.33, 0.45
_LONGEST_QUOTE = 600
_OPENING = re.compile(r"(?:\W*[^\W\d_]+){1,4}")
_GREETING = re.compile(
    r"(?:(?:Hi|Hello|Hey|Dear) )?(?!Thanks|Hello|Hey|Yes|Sorry|Great|Sure|Team)([A-Z][a-z]{2,})[,:]$"
)
_GREETED = re.compile(r"(?:(?:Hi|Hello|Hey|Dear) )?([A-Z][a-z]{2,})(?:[,:]| ?[-–—](?: |$)|$)")
_CALLED = re.compile(r"@?([^\W\d_]{2,})(?:,| [-–—]|:) (?![A-Z][a-z]+(?:,| and| &))")
_ANYONE = re.compile(r"\b(?:(?:any|some)(?:one|body)|one of you)\b", re.IGNORECASE)
# In a summary of who does what. "You'll have it tomorrow" is a promise all the same.
_YOU_WILL = re.compile(r"you(?:['’]ll| will) (?!have|get|receive|hear|see|find|be|know)", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"(?<![\d:.])\d+(?![\d:]|\.\d\d\b| ?(?:[ap]\.?m|uhr|uur|h\b))", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_NAME = r"(?P<name>[\w.+-]+@[\w.-]+\w|@?[A-ZÀ-Þ][a-zß-ÿ'-]+(?: [A-ZÀ-Þ][a-zß-ÿ'-]+)?)"
_PASSING = tuple(
    re.compile(pattern)
    for pattern in (
        rf"\b(?i:(?:forward|pass|hand|delegate|assign|reassign|route|escalate|refer)(?! me| us)"
        rf"|send (?:this|it|these))\b[^.?!]{{0,80}}? to {_NAME}",
        rf"\b(?i:ask|get|tell) {_NAME}(?: (?:in|from|at) \w+| \(.{{,60}}\))? to \w",
        rf"\b(?i:loop in|(?:you|please) have) {_NAME}",
    )
)


def intents_of(gist: Gist, letter: Letter, message: Message, forwarded: Sequence[Mention]) -> list[Intent]:
    """In the order of the text. `forwarded` are the dates of the mail that it forwards."""
    timing, kept = Timing(gist, letter, forwarded), dict[Intent, int]()
    for span in sorted(gist.spans, key=lambda span: -max(span.to_reader, span.to_writer)):
        intent = _intent(_as_asked(span, gist, letter), letter, message, timing)
        if intent.kind == "event" and not intent.dates:
            continue
        if same := next((other for other in kept if _is_same(intent, other, _names_its_own(span, letter))), None):
            dates = same.dates or (intent.dates if same.kind == intent.kind else ())
            kept[replace(same, dates=dates)] = kept.pop(same)
        elif len(kept) < _MOST_INTENTS:
            kept[intent] = span.core
    found = sorted(kept, key=kept.__getitem__)
    return [one for one in found if not _is_only_asked(one, found) and not _is_an_echo(one, found)]


def _as_asked(span: Span, gist: Gist, letter: Letter) -> Span:
    """A question states no meeting. Unless it is an ask of another kind, it proposes one."""
    if span.act != "event" or not letter.sentences[span.core].endswith("?") or span.core == SUBJECT:
        return span
    asks = (one for one in gist.spans if one.act != "event" and span.core in one.sentences)
    return span if any(one.to_reader >= LIKELY for one in asks) else span._replace(act="propose", deed="meet")


def _is_only_asked(event: Intent, intents: list[Intent]) -> bool:
    """The day in "Can you take him on Thursday?" is that of the ask, unless the reader is sure of an event too."""
    if event.kind != "event" or max(event.confidence, event.to_writer) >= _SURE_EVENT:
        return False
    asks = (one for one in intents if one.kind != "event" and one.dates and one.to_writer >= _SURE_ASK)
    return any(one.dates[0].start == event.dates[0].start for one in asks)


def _is_an_echo(event: Intent, intents: list[Intent]) -> bool:
    """ "The Tuesday meeting" beside "Tuesday, 27 November" is that one, and no other a week apart."""
    if event.kind != "event" or _DAY_NUMBER.search(event.dates[0].text):
        return False
    days = (one.dates[0] for one in intents if one.kind == "event" and _DAY_NUMBER.search(one.dates[0].text))
    return any(abs(_day(one) - _day(event.dates[0])) == timedelta(weeks=1) for one in days)


def _day(mention: Mention) -> date:
    return mention.start.date() if isinstance(mention.start, datetime) else mention.start


def _names_its_own(span: Span, letter: Letter) -> bool:
    """A statement with no deed and no day only leads up to an ask, unless it is an item of a list."""
    sentence = letter.sentences[span.core]
    if span.act == "ask" and not (span.clause or span.day or "?" in sentence) and strip_bullet(sentence) == sentence:
        return False
    return span.matter is not None and span.matter.sentence in span.sentences


def _is_same(intent: Intent, other: Intent, has_own_matter: bool) -> bool:
    """One matter is one intent, however many sentences speak of it."""
    if intent.kind != other.kind and not {"event", "promise"}.isdisjoint((intent.kind, other.kind)):
        return False
    if intent.kind == "event":
        one, two = intent.dates[0].start, other.dates[0].start
        are_timed = isinstance(one, datetime) and isinstance(two, datetime)
        return str(one)[:10] == str(two)[:10] and not (are_timed and one != two and intent.matter != other.matter)
    if intent.kind == other.kind == "proposal" or intent.title == other.title:
        return True
    if intent.addressees != other.addressees or (
        intent.dates and other.dates and intent.dates[0].start != other.dates[0].start
    ):
        return False
    ours, theirs = key_words(intent.matter), key_words(other.matter)
    return not has_own_matter or not ours or not theirs or ours <= theirs or theirs <= ours


def _intent(span: Span, letter: Letter, message: Message, timing: Timing) -> Intent:
    sentence, kind = letter.sentences[span.core], _KINDS.get(span.act, "ask")
    if kind == "proposal" and span.day and span.day[1].role == "deadline" and span.deed not in ("meet", "tell"):
        kind = "ask"  # nobody meets "by Friday"
    if kind == "promise" and _YOU_WILL.match(strip_bullet(sentence)):
        kind, span = "ask", span._replace(to_reader=span.to_writer)
    addressees = _addressees(span.core, letter, message)
    delegate = _delegate(sentence, message) if kind == "ask" else None
    recipient = next(iter(addressees), "") or next(map(first_name, message.to), "")
    wording, language = Wording(span, letter), letter.context.language
    matter, writer = wording.matter, first_name(message.author)
    if kind in ("event", "proposal"):
        title = titles.event(matter, language, is_named=kind == "event" or wording.names_a_meeting)
    else:
        title = wording.title(recipient if kind == "promise" else writer)
    if delegate and delegate.name and delegate.name not in title:
        title = titles.fitted(f"Pass {matter or 'this'} to {delegate.name} for {writer}")
    dates = timing.times(span) if kind in ("event", "proposal") else timing.deadline(span)
    return Intent(
        "delegate" if delegate else kind,
        sentence[:_LONGEST_QUOTE],
        title,
        matter,
        round(_to_reader(span, letter, message), 2),
        dates,
        addressees,
        span.to_anyone or _ANYONE.search(sentence) is not None,
        delegate,
        wants_reply=kind in ("question", "proposal") or span.to_writer >= MEANT,
        verb=wording.verb,
        to_writer=round(span.to_writer, 2),
        lapses=span.lapses > LAPSES,
        until=timing.until(span, dates),
        pays=span.act == "bill" or span.deed == "pay",
        bills=span.act == "bill",
        language=language,
        topic=wording.topic,
    )


def _to_reader(span: Span, letter: Letter, message: Message) -> float:
    """A name that opens an ask to several people settles whose it is, and being copied or passed over counts."""
    seat, called = letter.seat, _CALLED.match(letter.sentences[span.core])
    if span.act in ("promise", "event") or len(message.to + message.cc) < 2:
        return span.to_reader
    if called and is_called(called[1], seat.mine):
        return max(span.to_reader, span.to_writer)
    if called and is_called(called[1], seat.theirs):
        return min(span.to_reader, FAINT)
    words = (word for sentence in letter.sentences[1 : span.core + 1] for word in _WORD.findall(sentence))
    if any(is_called(word, seat.mine) for word in words):
        return span.to_reader
    if seat.place == "cc":
        return span.to_reader * _ONLY_COPIED
    return span.to_reader * (_NOT_GREETED if _greets_another(letter) else 1)


def _greets_another(letter: Letter) -> bool:
    """By a first name, which a bare address need not show."""
    greeting = _GREETED.match(letter.sentences[1]) if letter.sentences[1:] else None
    return greeting is not None and (is_called(greeting[1], letter.seat.theirs) or is_first_name(greeting[1]))


def _addressees(number: int, letter: Letter, message: Message) -> tuple[str, ...]:
    """The recipients named at the start of this sentence, or of the nearest one above that names any."""
    everyone = [
        (contact, with_nicknames(names_in([contact]))) for contact in (message.to + message.cc)[:MOST_RECIPIENTS]
    ]
    for sentence in letter.sentences[number:0:-1]:
        words = _WORD.findall(opening[0]) if (opening := _OPENING.match(sentence[:80])) else []
        if called := [one for one, names in everyone if any(is_called(word, names) for word in words)]:
            return tuple(map(first_name, called))
    # A greeting knows a name that the bare address does not.
    is_nameless = len(message.to) == 1 and not message.to[0].name
    greeting = _GREETING.match(letter.sentences[1]) if is_nameless and letter.sentences[1:] else None
    return (greeting[1],) if greeting and key_words(greeting[1]) else ()


def _delegate(sentence: str, message: Message) -> Contact | None:
    """The named person to whom the reader is to pass something."""
    if not (found := next(filter(None, (pattern.search(sentence[:_LONGEST_QUOTE]) for pattern in _PASSING)), None)):
        return None
    name = found["name"].lstrip("@")
    if "@" in name:
        return Contact("", name.lower())
    spoken = set(name.lower().split())
    if spoken <= names_in([message.author]):
        return None
    listed = (one.email for one in message.to + message.cc if spoken <= set(full_name(one).lower().split()))
    written = re.match(r"\W{1,3}([\w.+-]+@[\w.-]+\w)", sentence[found.end("name") :])
    return Contact(name, written[1].lower() if written else next(listed, ""))
