"""Reading one writer's words: first their cues, then their asks and promises."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from msgspec.structs import replace

from mailday.core.records import Contact
from mailday.mail.message import Message
from mailday.mail.subjects import reply_depth
from mailday.reader.intents import find_intents
from mailday.reader.proposals import with_proposal
from mailday.reader.reading import Passage
from mailday.text.cues import Cue, cue_names, find_cues, words
from mailday.text.dates import find_mentions
from mailday.text.dates.shifts import with_hours_marked
from mailday.text.facts import Context, Intent
from mailday.text.sentences import split_sentences
from mailday.text.signs import weigh

_CUE_REACH = 1500
_SIGNATURE_REACH = 400
_DATED_CUES = frozenset({"accept", "cancel", "choice", "confirm", "decline", "move", "new_deadline", "awaits_you"})
_COUNTED_CUES = ("commerce", "activity")  # their sentences need not be stored
_FAILURES = frozenset({"failure", "trouble"})
# These words are everywhere, so a reading keeps them only beside a failure.
_SIGNS_OF_FAILURE = frozenset({"system", "scope", "harm", "onset", "plea", "calm"})
_LONGEST_WEIGHED = 1200  # a longer text has some of every weak sign
_BARE_TIME = 4  # words
_SIGN_OFF = 3  # words
_SHORT_NOTE = 4  # sentences
_FLEETING = timedelta(hours=1)


class PassageReader:
    """`heading` is the subject where it speaks for this writer, else empty."""

    def __init__(
        self, message: Message, writer: Contact, text: str, context: Context, subject: str, heading: str
    ) -> None:
        self.context = context
        self._message, self._writer, self._text = message, writer, text
        self._subject, self._heading = subject, heading
        self._is_reply = bool(message.references or reply_depth(message.subject))
        self._is_short_letter = message.origin == "person" and len(text) <= _LONGEST_WEIGHED
        self._sentences = split_sentences(text[:_CUE_REACH])

    def cues(self) -> Passage:
        """The passage without its intents."""
        message, text, heading, sentences = self._message, self._text, self._heading, self._sentences
        cues = find_cues(sentences) + [Cue("move", sentence) for sentence in sentences if _is_bare_time(sentence)]
        if "?" in text and not text.strip("?! \n"):  # nothing but question marks
            cues.append(Cue("chase", text.strip()))
        if _FAILURES.isdisjoint([cue.name for cue in cues]) and _FAILURES.isdisjoint(cue_names(heading)):
            cues = [cue for cue in cues if cue.name not in _SIGNS_OF_FAILURE]
        cues = [_as_kept(cue, self.context) for cue in cues]
        # A reply repeats its subject, so the subject speaks only for the mail that began with it.
        if not self._is_reply or message.origin != "person":
            cues += [Cue(f"subject {name}", heading) for name in cue_names(heading)]
        if heading and message.signature:
            cues += [cue for cue in find_cues(self._footer()) if cue.name in ("sales", "mailing")]
        return Passage(cues=tuple(cues), weights=self._weights() if self._is_short_letter else ())

    def intents(self) -> tuple[Intent, ...]:
        message, writer, subject, context = self._message, self._writer, self._subject, self.context
        if message.origin == "bulk":
            return ()
        is_reply = self._is_reply or not self._heading
        found = find_intents(
            self._text, context, subject=subject, author=writer, recipients=message.to, is_reply=is_reply
        )
        intents = list(_in_earnest(found))
        if message.origin == "robot":
            intents = [intent for intent in intents if not _lapses_at_once(intent, context.now)]
        if self._is_short_letter:
            intents = with_proposal(
                _closing_question(intents, self._sentences), self._sentences, subject, writer, context
            )
        return tuple(intents)

    def _footer(self) -> list[str]:
        return self._message.signature[:_SIGNATURE_REACH].splitlines()

    def _weights(self) -> tuple[tuple[str, int], ...]:
        message, heading, sentences = self._message, self._heading, self._sentences
        said = weigh(sentences if self._is_reply else [heading, *sentences])
        frame = [heading, *self._footer()] if heading else []
        # A seller's second mail is a line or two above the first.
        history = message.history[:_LONGEST_WEIGHED]
        if heading and said["pitch"] > 0 and not any(contact.email in history for contact in message.to):
            frame += split_sentences(history.replace(">", " "))
        whole = said if frame == [heading] and not self._is_reply else weigh(sentences + frame)
        weights = {"chase": said["chase"], "pitch": whole["pitch"], "scam": whole["scam"]}
        return tuple([(scale, weight) for scale, weight in weights.items() if weight])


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


def _as_kept(cue: Cue, context: Context) -> Cue:
    if cue.name in _COUNTED_CUES:
        return Cue(cue.name, "")
    if cue.name not in _DATED_CUES:
        return cue
    text = with_hours_marked(cue.sentence) if cue.name in ("move", "accept") else cue.sentence
    dates = tuple(date for date in find_mentions(text, context) if date.role != "past")
    return replace(cue, dates=dates)
