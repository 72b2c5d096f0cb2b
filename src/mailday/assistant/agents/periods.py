"""The stretch of time that a question is about."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from msgspec import Struct

from mailday.core.settings import Settings
from mailday.core.times import DAY, MONTHS, WEEKDAYS, day_of, full_words, instant, local, span
from mailday.text.dates import find_mentions
from mailday.text.facts import Context, Mention
from mailday.text.locale import users_day_first

_WEEK = 7 * DAY
_LONGEST = 366 * DAY
_PREPOSITIONS = frozenset({"on", "at", "in", "by", "before", "until", "till", "after", "since", "from", "for"})
_YEARS = range(1971, 3000)


class AskedPeriod(Struct, frozen=True):
    start: datetime
    end: datetime  # just after its last instant
    words: str  # as the answer says it: "on Thursday 12 March"
    exact: bool = False  # the user gave a clock time

    @property
    def days(self) -> list[date]:
        first, last = self.start.date(), (self.end - timedelta(seconds=1)).date()
        return [first + offset * DAY for offset in range(max(0, (last - first).days) + 1)]

    @property
    def due_words(self) -> str:
        return f"due {self.words.replace('up to', 'by')}"

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return start < self.end and self.start < end


def days_from(first: date, length: int, words: str, settings: Settings) -> AskedPeriod:
    return AskedPeriod(instant(first, settings.tz), instant(first + length * DAY, settings.tz), words)


def coming(length: int, settings: Settings) -> AskedPeriod:
    return days_from(settings.clock().date(), length, f"in the next {length} days" if length > 1 else "today", settings)


def mentions_in(text: str, settings: Settings) -> list[Mention]:
    day_first = users_day_first(settings.date_order, settings.tz)
    found = find_mentions(text, Context(settings.clock(), settings.tz, day_first))
    return [mention for mention in found if mention.start.year in _YEARS]


def names_weekday(mention: Mention) -> bool:
    """With nothing to say which: "friday 3pm", but not "next friday" or "friday 13 March"."""
    words = [word[:3] for word in mention.text.title().split()]
    others = {"Nex", "Las", "Wee", *(month[:3] for month in MONTHS)}
    return any(name[:3] in words for name in WEEKDAYS) and others.isdisjoint(words)


def periods_in(
    text: str, mentions: Sequence[Mention], settings: Settings, *, past: bool = False, bounds: bool = True
) -> list[AskedPeriod]:
    """With `past`, "Friday" is the last one. Without `bounds`, "by Friday" and "until Friday" are Friday itself."""
    before = ("".join(text[: mention.at].lower().split()[-1:]) for mention in mentions)
    leads = [word if word in _PREPOSITIONS else "" for word in before]
    # A question's tense misleads: "what have I got on Friday" is not about last Friday.
    plain = [
        next(iter(mentions_in(f"meet {lead} {m.text}", settings)), m) for lead, m in zip(leads, mentions, strict=True)
    ]
    days = [mention for mention in plain if mention.has_day]
    # A bare clock time goes with the one day that is named beside it.
    shared = len(days) == 1 < len(plain) and not isinstance(days[0].start, datetime) and days[0].end is None
    periods = []
    for lead, mention in zip(leads, plain, strict=True):
        if not (shared and mention.has_day):
            period = _period(mention, _day(days[0] if shared else mention, settings, past), settings, past)
            periods.append(_bounded(period, mention, lead, settings) if bounds else period)
    return periods


def _day(mention: Mention, settings: Settings, past: bool) -> date:
    today, day = settings.clock().date(), day_of(mention.start, settings.tz)
    if not mention.has_day:
        return today
    if names_weekday(mention) and (day == today + _WEEK or (past and day > today)):
        return day - _WEEK
    if past and day > today + _WEEK and str(day.year) not in mention.text and "next" not in mention.text.lower():
        return date(day.year - 1, day.month, 1) + (day.day - 1) * DAY
    return day


def _period(mention: Mention, day: date, settings: Settings, past: bool) -> AskedPeriod:
    zone, today = settings.tz, settings.clock().date()
    shift = day - day_of(mention.start, zone)
    start, end = (local((at + shift).replace(tzinfo=None), zone) for at in span(mention.start, mention.end, zone))
    end = min(end, start + _LONGEST)
    if isinstance(mention.start, datetime):
        hours = f"from {start:%H:%M} to {end:%H:%M}" if mention.end else f"at {start:%H:%M}"
        return AskedPeriod(start, end, f"{_on(day, today)} {hours}", mention.exact)
    last = end.date() - DAY
    if day <= today < last and not past:
        return AskedPeriod(instant(today, zone), end, f"up to {full_words(last)}")
    return AskedPeriod(start, end, _on(day, today) if last == day else _between(day, last))


def _bounded(period: AskedPeriod, mention: Mention, lead: str, settings: Settings) -> AskedPeriod:
    zone, now, last = settings.tz, settings.clock(), period.days[-1]
    today, timed = now.date(), isinstance(mention.start, datetime)
    if lead == "since" and period.start <= now:
        words = f"since {full_words(period.start if timed else period.start.date())}"
        return AskedPeriod(period.start, instant(today + DAY, zone), words)
    if mention.role != "deadline" or period.end <= now:
        return period
    if timed:
        close = period.end if mention.end else period.start
        return AskedPeriod(instant(last, zone), close, f"{_on(last, today)} before {close:%H:%M}")
    return AskedPeriod(instant(today, zone), min(period.end, now + _LONGEST), f"by {full_words(last)}")


def _on(day: date, today: date) -> str:
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
    return near.get((day - today).days) or f"on {full_words(day)}" + f" {day.year}" * (day.year != today.year)


def _between(first: date, last: date) -> str:
    start = f"{first.day} {MONTHS[first.month - 1]}" if first.month != last.month else first.day
    return f"from {start} to {last.day} {MONTHS[last.month - 1]}"
