"""The network says which day a span means. This finds the hour that goes with it, and a proposal's other times."""

from collections.abc import Sequence
from datetime import date, datetime

from msgspec.structs import replace

from mailday.core.times import day_of
from mailday.reader.acts.letter import Letter
from mailday.reader.acts.spans import Gist, Span
from mailday.reader.acts.windows import SUBJECT
from mailday.text.cues import cue_names
from mailday.text.facts import Mention

_NEARBY = (0, 1, -1, 2, -2, 3)  # sentences from the day, in which its hour may stand
_MOST_TIMES = 6
LAPSES, _LAPSES_WITH_ITS_EVENT = 0.4, 0.15
_BARE_LINE = 25  # characters beside its date, in a line that only offers a time


class Timing:
    def __init__(self, gist: Gist, letter: Letter, forwarded: Sequence[Mention]) -> None:
        """`forwarded` are the dates of the mail that the letter forwards."""
        self._mentions, self._letter = letter.mentions, letter
        self._forwarded = [one for one in forwarded if one.role in ("plain", "deadline") and not self._is_over(one)]
        events = [span for span in gist.spans if span.act == "event" and span.day]
        self._occasion = max(events, key=lambda span: span.to_reader).day if events else None

    def deadline(self, span: Span) -> tuple[Mention, ...]:
        """What is tied to a moment and names none ("will you come?") has that of the mail's event."""
        stated = ((span.core, one) for one in self._mentions[span.core] if one.role == "deadline")
        day = (
            span.day
            or next(stated, None)
            or self._allowed_after(span)
            or (self._occasion if span.lapses > LAPSES else None)
        )
        if (
            day and day[1].role != "deadline" and (span.lapses > LAPSES or span.act == "question")
        ):  # "Can he come? I need to know by Friday."
            after = ((n, one) for n in (span.sentences[-1] + 1,) for one in self._mentions[n] if one.role == "deadline")
            day = next((each for each in after if str(each[1].start) < str(day[1].start)), day)
        if not day and span.act in ("ask", "handover"):  # "Meg - yours pls" is due when the original is
            return tuple(one for one in self._forwarded if one.role == "deadline")[:1]
        if not day or self._is_over(day[1]):
            return ()
        return (replace(self._with_hour(*day, reach=1), role="deadline"),)

    def _allowed_after(self, span: Span) -> tuple[int, Mention] | None:
        """A short sentence that follows the ask only to say when: "No hurry, next week is fine"."""
        following = range(span.core + 1, span.sentences[-1] + 2)
        days = ((n, one) for n in following for one in self._mentions[n] if one.role in ("plain", "deadline"))
        return next((day for day in days if "allowance" in cue_names(self._letter.sentences[day[0]])), None)

    def until(self, span: Span, dates: tuple[Mention, ...]) -> date | None:
        """The last day on which it makes sense, if it is tied to a moment that the mail names."""
        occasion = [self._occasion[1]] if self._occasion and not self._is_over(self._occasion[1]) else []
        if span.lapses <= (_LAPSES_WITH_ITS_EVENT if occasion else LAPSES):
            return None
        context = self._letter.context
        named = [*dates, *occasion, *(span.day or ())[1:]] or [
            one for n in (*span.sentences, SUBJECT) for one in self._mentions[n]
        ]
        named = named or self._forwarded[:1]
        days = (day_of(one.end or one.start, context.zone) for one in named if not self._is_over(one))
        return max(days, default=None)

    def times(self, span: Span) -> tuple[Mention, ...]:
        """An event's time, or each that a proposal offers."""
        chosen = [span.day] if span.day else []
        if span.act != "event":
            listed = span.sentences[-1]
            while self._only_offers(listed + 1):
                listed += 1
            offered = [(n, one) for n in range(span.sentences[0], listed + 1) for one in self._mentions[n]]
            chosen = [(n, one) for n, one in offered if one.role in ("plain", "deadline")] or chosen
            if not chosen and self._letter.relation == "fresh":  # "Got ten minutes today?"
                chosen = [(SUBJECT, one) for one in self._mentions[SUBJECT] if one.role == "plain"][:1]
        is_one_time = len(chosen) == 1 or sorted(one.has_day for _, one in chosen) == [False, True]
        times = [self._with_hour(*each, reach=len(_NEARBY) if is_one_time else 1) for each in chosen]
        ahead = {(one.start, one.end): replace(one, role="plain") for one in times if not self._is_over(one)}
        days = [one for one in ahead.values() if one.has_day] or list(ahead.values())
        return tuple([one for one in days if one.exact] or days)[:_MOST_TIMES]

    def _only_offers(self, number: int) -> bool:
        said = sum(len(one.text) for one in self._mentions[number])
        return bool(said) and len(self._letter.sentences[number]) - said < _BARE_LINE

    def _is_over(self, mention: Mention) -> bool:
        last, now = mention.end or mention.start, self._letter.context.now
        return (last.astimezone(now.tzinfo).date() if isinstance(last, datetime) else last) < now.date()

    def _with_hour(self, number: int, mention: Mention, reach: int) -> Mention:
        """ "Date: 5 March" and "Time: 2pm" are one time, whichever of them was chosen."""
        near = [one for step in _NEARBY[:reach] for one in self._mentions[number + step]]
        days = (one for one in [mention, *near] if one.has_day and not self._is_over(one))
        hours = (one for one in [mention, *near] if one.exact)
        day, hour = next(days, None), next(hours, None)
        if day is None or hour is None or not isinstance(hour.start, datetime):
            return mention
        if day.exact:
            return day
        if hour.has_day or day.end or isinstance(day.start, datetime):
            return hour if str(hour.start)[:10] == str(day.start)[:10] else mention
        context = self._letter.context
        there = hour.start.astimezone(context.now.tzinfo)
        start = datetime.combine(day.start, there.timetz()).astimezone(context.zone)
        end = start + (hour.end - hour.start) if isinstance(hour.end, datetime) else None
        return replace(day, text=f"{day.text}, {hour.text}", start=start, end=end, exact=True)
