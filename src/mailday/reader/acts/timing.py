"""The network says which day a span means. This finds the hour that goes with it, and a proposal's other times."""

from datetime import datetime

from msgspec.structs import replace

from mailday.reader.acts.letter import Letter
from mailday.reader.acts.spans import Gist, Span
from mailday.text.facts import Mention

_NEARBY = (0, 1, -1, 2, -2, 3)  # sentences from the day, in which its hour may stand
_MOST_TIMES = 6
_BARE_LINE = 25  # characters beside its date, in a line that only offers a time


class Timing:
    def __init__(self, gist: Gist, letter: Letter) -> None:
        self.mentions, self._letter = gist.mentions, letter
        events = [span for span in gist.spans if span.act == "event" and span.day]
        self._occasion = max(events, key=lambda span: span.to_reader).day if events else None

    def deadline(self, span: Span) -> tuple[Mention, ...]:
        """What is tied to a moment and names none ("will you come?") has that of the mail's event."""
        stated = ((span.core, one) for one in self.mentions.get(span.core, ()) if one.role == "deadline")
        day = span.day or next(stated, None) or (self._occasion if span.lapses else None)
        if not day or self._is_over(day[1]):
            return ()
        return (replace(self._with_hour(*day, reach=1), role="deadline"),)

    def times(self, span: Span) -> tuple[Mention, ...]:
        """An event's time, or each that a proposal offers."""
        chosen = [span.day] if span.day else []
        if span.act != "event":
            listed = span.sentences[-1]
            while self._only_offers(listed + 1):
                listed += 1
            offered = [(n, one) for n in range(span.sentences[0], listed + 1) for one in self.mentions.get(n, ())]
            chosen = [(n, one) for n, one in offered if one.role in ("plain", "deadline")] or chosen
        is_one_time = len(chosen) == 1 or sorted(one.has_day for _, one in chosen) == [False, True]
        times = [self._with_hour(*each, reach=len(_NEARBY) if is_one_time else 1) for each in chosen]
        ahead = {(one.start, one.end): replace(one, role="plain") for one in times if not self._is_over(one)}
        days = [one for one in ahead.values() if one.has_day] or list(ahead.values())
        return tuple([one for one in days if one.exact] or days)[:_MOST_TIMES]

    def _only_offers(self, number: int) -> bool:
        said = sum(len(one.text) for one in self.mentions.get(number, ()))
        return bool(said) and len(self._letter.sentences[number]) - said < _BARE_LINE

    def _is_over(self, mention: Mention) -> bool:
        last, now = mention.end or mention.start, self._letter.context.now
        return (last.astimezone(now.tzinfo).date() if isinstance(last, datetime) else last) < now.date()

    def _with_hour(self, number: int, mention: Mention, reach: int) -> Mention:
        """ "Date: 5 March" and "Time: 2pm" are one time, whichever of them was chosen."""
        near = [one for step in _NEARBY[:reach] for one in self.mentions.get(number + step, ())]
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
