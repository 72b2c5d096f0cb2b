"""Reading one writer's words: their phrases by a list, and their acts by a trained network."""

from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mailday.core.times import day_of
from mailday.mail.attribution import quotes_from
from mailday.mail.message import Message
from mailday.mail.subjects import topic
from mailday.reader.acts.letter import Letter, is_reply, letter_of
from mailday.reader.acts.seat import Seat
from mailday.reader.notices import SIGNS
from mailday.reader.reading import Passage
from mailday.text.cues import Cue, cue_names, find_cues
from mailday.text.dates import find_mentions
from mailday.text.dates.shifts import with_hours_marked
from mailday.text.facts import LIKELY, MEANT, Context, Mention
from mailday.text.scam_signs import weigh
from mailday.text.sentences import split_sentences

if TYPE_CHECKING:
    from mailday.reader.acts.spans import Gist

_CUE_REACH = 1500
_DATE_REACH = 4000
_SIGNATURE_REACH = 400
_DATED_CUES = frozenset(
    {"accept", "cancel", "choice", "confirm", "decline", "move", "new_deadline", "holding"}
    | {"booking_cancelled", "trial_ends", "answer_by", "kept_until", "window_closes"}
)
_COUNTED_CUES = ("commerce", "activity")  # their sentences need not be stored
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
_WITHOUT_A_THREAD = ("delivered", "withdrawn", "chased")
_WORTH_KEEPING = 0.1
_SURE_OF_REPLY = 0.55
_BUILT_IN_SURE_OF_REPLY = 0.85  # it is wrong about half of all replies


class PassageReader:
    """For the words of a message's author. A forwarded original is read as a message of its own."""

    def __init__(self, message: Message, context: Context, original: "PassageReader | None" = None) -> None:
        self.context, self._message, self._original = context, message, original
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

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_mentions(f"{self._heading}\n\n{self._message.text[:_DATE_REACH]}", self.context)

    def phrases(self) -> Passage:
        """The passage, without what takes a network to find."""
        message, text, heading, sentences = self._message, self._message.text, self._heading, self._sentences
        cues = find_cues(sentences) + [Cue("move", sentence) for sentence in sentences if _is_bare_time(sentence)]
        if "?" in text and not text.strip("?! \n"):  # nothing but question marks
            cues.append(Cue("chase", text.strip()))
        cues = [_as_kept(cue, self.context) for cue in cues]
        # A reply repeats its subject, so the subject speaks only for the mail that began with it.
        if not self._is_reply or message.origin != "person":
            cues += [Cue(f"subject {name}", heading) for name in cue_names(heading)]
        footer = message.signature[:_SIGNATURE_REACH].splitlines() if heading else []
        cues += [cue for cue in find_cues(footer) if cue.name in ("sales", "mailing")]
        is_weighed = message.origin == "person" and len(text) <= _LONGEST_WEIGHED
        return Passage(cues=tuple(cues), scam=weigh([*sentences, heading, *footer]) if is_weighed else 0)

    def with_acts(self, passage: Passage, base_model: Path | None, seat: Seat, *, opening_only: bool) -> Passage:
        """With no folder of the base model, the built-in network reads."""
        from mailday.reader.acts.intents import intents_of
        from mailday.reader.acts.networks import network
        from mailday.reader.acts.spans import gist_of, needs_no_second_look

        letter = letter_of(self._message, seat, self.context)
        # The encoder costs twenty times as much, so the built-in network has a first look at automatic mail.
        is_screened = base_model and self._message.origin != "person" and not self._is_reply and not passage.cue(*SIGNS)
        gist = gist_of(letter, network(None), network(None), opening_only=True) if is_screened else None
        if gist is None or not needs_no_second_look(gist, seat):
            gist = gist_of(letter, network(base_model), network(None), opening_only=opening_only)
        found = intents_of(
            gist, letter, self._message, self._original.mentions if self._original and gist.spans else ()
        )
        if base_model is None and max(gist.replies.values()) < _BUILT_IN_SURE_OF_REPLY:
            gist = gist._replace(replies={"none": 1.0})
        likely = [one for one in found if one.confidence >= LIKELY or one.to_writer >= MEANT]
        return replace(
            passage,
            intents=tuple(likely),
            doubts=tuple(one for one in found if one not in likely),
            cues=(*passage.cues, *self._reply_cues(gist, letter, passage)),
            genres=_likelier(gist.genres),
            replies=_likelier(gist.replies),
        )

    def _reply_cues(self, gist: "Gist", letter: Letter, passage: Passage) -> list[Cue]:
        does = max(gist.replies, key=gist.replies.__getitem__)
        is_possible = letter.relation != "fresh" or does in _WITHOUT_A_THREAD
        if not is_possible or not gist.replying or gist.replies[does] < _SURE_OF_REPLY:
            return []
        # A chase stands on its writer's own mail, and a new ask with a day of its own moves nothing.
        is_new_ask = any(span.act == "ask" and span.core == gist.replying and span.clause for span in gist.spans)
        may_chase = gist.spans and (not self._message.history or quotes_from(self._message, self._message.author))
        if (does == "chased" and not may_chase) or (does == "moved" and is_new_ask):
            return []
        cues = (Cue(name, letter.sentences[gist.replying][:_CUE_REACH]) for name in _REPLY_CUES.get(does, ()))
        return [_as_kept(cue, self.context) for cue in cues if not passage.cue(cue.name)]


def _likelier(chances: dict[str, float]) -> tuple[tuple[str, float], ...]:
    return tuple((name, round(chance, 2)) for name, chance in chances.items() if chance >= _WORTH_KEEPING)


def _is_bare_time(sentence: str) -> bool:
    """ "3pm?" offers another time, if the thread has a meeting."""
    return sentence.endswith("?") and sentence.count(" ") < _BARE_TIME and any(map(str.isdigit, sentence))


def _as_kept(cue: Cue, context: Context) -> Cue:
    if cue.name in _COUNTED_CUES:
        return Cue(cue.name, "")
    if cue.name not in _DATED_CUES and not cue.name.startswith("awaits_"):
        return cue
    text = with_hours_marked(cue.sentence) if cue.name in ("move", "accept") else cue.sentence
    dates = tuple(date for date in find_mentions(text, context) if date.role != "past")
    return replace(cue, dates=dates)
