"""Reading one writer's words: their phrases by a list, and their acts by a trained network."""

from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mailday.core.times import day_of
from mailday.mail.attribution import quotes_from
from mailday.mail.message import Message
from mailday.mail.subjects import topic
from mailday.reader.acts.letter import Letter, is_reply, letter_of
from mailday.reader.acts.seat import Seat
from mailday.reader.reading import Passage
from mailday.text.cues import Cue, cue_names, find_cues
from mailday.text.dates import find_mentions
from mailday.text.dates.shifts import with_hours_marked
from mailday.text.facts import LIKELY, MEANT, Context, Mention
from mailday.text.scam_signs import weigh
from mailday.text.sentences import split_sentences

if TYPE_CHECKING:
    from mailday.reader.acts.networks import Network
    from mailday.reader.acts.spans import Gist

_CUE_REACH = 1500
_DATE_REACH = 4000
_SIGNATURE_REACH = 400
_DATED_CUES = frozenset(
    {"accept", "cancel", "choice", "confirm", "decline", "move", "new_deadline", "awaits_you", "holding"}
)
_COUNTED_CUES = ("commerce", "activity")  # their sentences need not be stored
_FAILURES = frozenset({"failure", "trouble"})
# These words are everywhere, so a reading keeps them only beside a failure.
_SIGNS_OF_FAILURE = frozenset({"system", "scope", "harm", "onset", "plea", "calm"})
_LONGEST_WEIGHED = 1200  # a longer text has some of every weak sign
_BARE_TIME = 4  # words
# What a reply does, as the cues that a phrase would give for it.
_REPLY_CUES = {
    "answered": ("answer",),
    "delivered": ("deliver",),
    "holding": ("holding",),
    "handed": ("hand_over",),
    "withdrawn": ("withdraw",),
    "chased": ("chase",),
    "accepted": ("accept",),
    "declined": ("decline",),
    "moved": ("move", "new_deadline"),
    "cancelled": ("cancel",),
    "unrelated": ("unrelated",),
}
_SURE_OF_REPLY = 0.55


class PassageReader:
    """For the words of a message's author. A forwarded original is read as a message of its own."""

    def __init__(self, message: Message, context: Context) -> None:
        self.context, self._message = context, message
        # A forward's subject is the original's, and says nothing of what the forwarder wants.
        self._heading = "" if message.forward else topic(message.subject)
        self._is_reply = is_reply(message)
        self._sentences = split_sentences(message.text[:_CUE_REACH])

    def last_day(self) -> date | None:
        """The latest that the opening names."""
        days = (
            day_of(one.end or one.start, self.context.zone)
            for one in self.mentions
            if one.role in ("plain", "deadline")
        )
        return max(days, default=None)

    def deadline(self) -> tuple[Mention, ...]:
        """The first that the opening sets, if any."""
        return tuple(one for one in self.mentions if one.role == "deadline")[:1]

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_mentions(f"{self._heading}\n\n{self._message.text[:_DATE_REACH]}", self.context)

    def phrases(self) -> Passage:
        """The passage, without what takes a network to find."""
        message, text, heading, sentences = self._message, self._message.text, self._heading, self._sentences
        cues = find_cues(sentences) + [Cue("move", sentence) for sentence in sentences if _is_bare_time(sentence)]
        if "?" in text and not text.strip("?! \n"):  # nothing but question marks
            cues.append(Cue("chase", text.strip()))
        if _FAILURES.isdisjoint([cue.name for cue in cues]) and _FAILURES.isdisjoint(cue_names(heading)):
            cues = [cue for cue in cues if cue.name not in _SIGNS_OF_FAILURE]
        cues = [_as_kept(cue, self.context) for cue in cues]
        # A reply repeats its subject, so the subject speaks only for the mail that began with it.
        if not self._is_reply or message.origin != "person":
            cues += [Cue(f"subject {name}", heading) for name in cue_names(heading)]
        footer = message.signature[:_SIGNATURE_REACH].splitlines() if heading else []
        cues += [cue for cue in find_cues(footer) if cue.name in ("sales", "mailing")]
        is_weighed = message.origin == "person" and len(text) <= _LONGEST_WEIGHED
        return Passage(cues=tuple(cues), scam=weigh([*sentences, heading, *footer]) if is_weighed else 0)

    def with_acts(self, passage: Passage, network: "Network", seat: Seat, *, opening_only: bool) -> Passage:
        from mailday.reader.acts.intents import intents_of
        from mailday.reader.acts.spans import gist_of

        letter = letter_of(self._message, seat, self.context)
        gist = gist_of(letter, network, opening_only=opening_only)
        found = intents_of(gist, letter, self._message)
        likely = [one for one in found if one.confidence >= LIKELY or one.to_writer >= MEANT]
        return replace(
            passage,
            intents=tuple(likely),
            doubts=tuple(one for one in found if one not in likely),
            cues=(*passage.cues, *self._reply_cues(gist, letter, passage)),
            genres=tuple((genre, round(share, 2)) for genre, share in gist.genres.items() if share >= 0.1),
        )

    def _reply_cues(self, gist: "Gist", letter: Letter, passage: Passage) -> list[Cue]:
        does = max(gist.replies, key=gist.replies.__getitem__)
        if letter.relation == "fresh" or not gist.replying or gist.replies[does] < _SURE_OF_REPLY:
            return []
        # A chase stands on its writer's own mail, and a new ask with a day of its own moves nothing.
        is_new_ask = any(span.act == "ask" and span.core == gist.replying and span.clause for span in gist.spans)
        may_chase = gist.spans and quotes_from(self._message, self._message.author)
        if (does == "chased" and not may_chase) or (does == "moved" and is_new_ask):
            return []
        cues = (Cue(name, letter.sentences[gist.replying][:_CUE_REACH]) for name in _REPLY_CUES.get(does, ()))
        return [_as_kept(cue, self.context) for cue in cues if not passage.cue(cue.name)]


def _is_bare_time(sentence: str) -> bool:
    """ "3pm?" offers another time, if the thread has a meeting."""
    return sentence.endswith("?") and sentence.count(" ") < _BARE_TIME and any(map(str.isdigit, sentence))


def _as_kept(cue: Cue, context: Context) -> Cue:
    if cue.name in _COUNTED_CUES:
        return Cue(cue.name, "")
    if cue.name not in _DATED_CUES:
        return cue
    text = with_hours_marked(cue.sentence) if cue.name in ("move", "accept") else cue.sentence
    dates = tuple(date for date in find_mentions(text, context) if date.role != "past")
    return replace(cue, dates=dates)
