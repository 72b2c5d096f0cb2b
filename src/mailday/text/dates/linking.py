"""Lets the dates of one sentence complete each other: alternatives, and a day and a time that stand apart."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from mailday.text.dates.chart import Item
from mailday.text.dates.periods import Period, day_of_month, relative
from mailday.text.dates.phrases import Phrase
from mailday.text.dates.plausible import NEEDS_DAY, counts_something, is_free_standing, is_in_code
from mailday.text.dates.times import Hours, Moment
from mailday.text.dates.tokens import DateTokens

_LINKS = frozenset({"or", "and", "comma", "slash"})
_BETWEEN_ALTERNATIVES = _LINKS | {"on", "the", "hedge"}
_NAMED_DAYS = ("weekday", "placed", "date", "full", "named")
_SHIFTED = ("week", "weekend", "month", "quarter", "year")
_APART_IN_FORM = 30  # tokens between a day and the line "Time: ..."
_APART = 10  # tokens between a day and its time


def add_bare_alternatives(tokens: DateTokens, chart: Sequence[Sequence[Item]], phrases: list[Phrase]) -> list[Phrase]:
    """A bare number counts when it is offered beside a date or time: "at 10 or 2", "3, 4 or 5 May"."""
    found: list[Phrase] = []
    for phrase, limit in zip(phrases, [*(later.start for later in phrases[1:]), len(tokens)], strict=True):
        found += _bare_before(tokens, chart, phrase, found[-1].end if found else 0)
        found.append(phrase)
        found += _unit_left_out(tokens, chart, phrase, limit)
        while (end := found[-1].end) + 1 < limit and (_offers(tokens, end) or _lists(tokens, end)):
            if not (bare := _bare_at(tokens, chart, end + 1, limit, _closing_kind(found[-1].moment))):
                break
            found += bare
    return found


def _bare_before(tokens: DateTokens, chart: Sequence[Sequence[Item]], phrase: Phrase, limit: int) -> list[Phrase]:
    link = phrase.start - 1
    if link <= limit or not _offers(tokens, link) or "digits" not in tokens.tags[phrase.start]:
        return []
    moment, found = phrase.moment, []
    kind = _closing_kind(moment if moment.time_first or not moment.period else Moment(moment.period))
    link -= "comma" in tokens.tags[link - 1]
    while link > limit:
        start = link - 1 - ("ordinal_suffix" in tokens.tags[link - 1])
        if start < limit or not (bare := _bare_at(tokens, chart, start, link, kind)):
            break
        found += bare
        link = start - 1 if "comma" in tokens.tags_at(start - 1) else limit
    return found[::-1]


def _unit_left_out(tokens: DateTokens, chart: Sequence[Sequence[Item]], phrase: Phrase, limit: int) -> list[Phrase]:
    """ "This week or next"."""
    period, place = phrase.moment.period, phrase.end + 1 + ("the" in tokens.tags_at(phrase.end + 1))
    if place >= limit or not period or period.unit not in _SHIFTED or "shift" not in tokens.tags[phrase.start]:
        return []
    if not _offers(tokens, phrase.end) or not is_free_standing(tokens, place + 1):
        return []
    counts = [value for tag, size, value in chart[place] if tag == "shift" and size == 1 and value]
    return [Phrase(place, place + 1, Moment(relative(period.unit, count))) for count in counts]


def _offers(tokens: DateTokens, index: int) -> bool:
    return "or" in tokens.tags[index] or "and" in tokens.tags[index]


def _lists(tokens: DateTokens, index: int) -> bool:
    """A comma in "10, 11 or 2"."""
    return "comma" in tokens.tags[index] and not tokens.tags_at(index + 2).isdisjoint({"or", "and", "comma"})


def _closing_kind(moment: Moment) -> str:
    """What a bare number beside this would be."""
    if moment.hours:
        return "" if moment.doubt in NEEDS_DAY else "hours"
    return "dom" if moment.period and moment.period.form in ("date", "full") else ""


def _bare_at(tokens: DateTokens, chart: Sequence[Sequence[Item]], start: int, limit: int, kind: str) -> list[Phrase]:
    wanted = {"hours": ("hours",), "dom": ("dom", "digit_nth"), "": ()}[kind]
    for tag, size, value in sorted(chart[start], key=lambda item: -item[1]):
        end = start + size
        if tag not in wanted or end > limit or (kind == "hours" and value.doubt == "odd"):
            continue
        moment = Moment(hours=value) if kind == "hours" else Moment(period=day_of_month(value))
        stands = is_free_standing(tokens, end) or (end == limit < len(tokens))
        if stands and not counts_something(tokens, end) and not is_in_code(tokens, start, end, moment):
            return [Phrase(start, end, moment)]
    return []


def share_among_alternatives(tokens: DateTokens, phrases: list[Phrase], today: date) -> None:
    """ "Tue or Wed at 2", "Thursday at 10 or 2", "by Monday or Tuesday"."""
    pairs = [pair for pair in pairwise(phrases) if _are_alternatives(tokens, *pair)]
    for first, second in pairs:
        second.role = second.role or first.role
        second.moment = _inherit(first.moment, second.moment, today)
    for first, second in reversed(pairs):
        first.moment = _anticipate(first.moment, second.moment, today)


def _are_alternatives(tokens: DateTokens, first: Phrase, second: Phrase) -> bool:
    if not 0 < second.start - first.end <= 4:
        return False
    between = tokens.tags[first.end : second.start]
    if any(tags.isdisjoint(_BETWEEN_ALTERNATIVES) for tags in between):
        return False
    return not between[0].isdisjoint(_LINKS)


def _inherit(first: Moment, second: Moment, today: date) -> Moment:
    day, period = first.period, second.period
    if first.hours and second.hours:
        second = second._replace(hours=_with_setting(second.hours, first.hours))
    if not day or day.unit != "day" or second.from_now:
        return second
    if not period:
        return second._replace(period=day) if first.hours else second
    if first.time_first and not second.hours and period.form in _NAMED_DAYS:
        second = second._replace(hours=first.hours, time_first=True)
    same_week = period.cycle == "week" and not day.cycle and day.form in ("weekday", "placed")
    if same_week or (period.cycle == "month" != day.cycle and day.form in ("date", "full")):
        start = day.settle(today).first
        return second._replace(period=Period(period.unit, lambda _: period.first_from(start), form=day.form))
    return second


def _anticipate(first: Moment, second: Moment, today: date) -> Moment:
    day, period = second.period, first.period
    if first.hours and second.hours:
        first = first._replace(hours=_with_setting(first.hours, second.hours))
    if day and period and period.cycle == "year" and day.unit == period.unit and day.form == period.form:
        first = _in_year_of(first, period, day, today)
    if not day or day.unit != "day" or first.from_now:
        return first
    if not period:
        return first._replace(period=day) if second.hours else first
    # "Today or tomorrow morning" does not mean this morning.
    shared = second.hours and not second.time_first and (second.hours.start or period.form != "named")
    if shared and period.form in _NAMED_DAYS and not first.hours:
        first = first._replace(hours=second.hours)
    if (period.cycle, day.form) in (("week", "placed"), ("month", "date")) and period.cycle != day.cycle:
        end = day.settle(today).first
        return first._replace(period=Period(period.unit, lambda _: period.place(end), form=day.form))
    return first


def _in_year_of(first: Moment, period: Period, later: Period, today: date) -> Moment:
    """ "January and March 2025"."""
    if later.cycle:
        return first
    end = later.place(today).last
    return first._replace(period=Period(period.unit, lambda _: period.last_until(end), form=period.form))


def _with_setting(hours: Hours, other: Hours) -> Hours:
    """The other alternative's zone and length, and its evening: "8 or 9pm ET"."""
    if not hours.start:
        return hours
    evening = other.start and other.start.likely(other.part) >= 18 * 60 and 6 <= hours.start.hour < 10
    return hours._replace(
        zone=hours.zone or other.zone,
        length=hours.length or other.length,
        part=hours.part or ("evening" if evening else ""),
    )


def join_days_and_times(tokens: DateTokens, phrases: list[Phrase]) -> list[Phrase]:
    """Give each bare time the day beside it. A day that only served for that is absorbed."""
    absorbed: set[int] = set()
    for index, phrase in enumerate(phrases):
        hours = phrase.moment.hours
        if not hours or phrase.moment.period:
            continue
        for place in _neighbours(tokens, phrases, index):
            other = phrases[place]
            day = other.moment.period
            if not day or day.unit != "day" or (other.role == "deadline" and phrase.role != "deadline"):
                continue
            if hours.doubt in NEEDS_DAY and (other.role == "passing" or (other.moment.hours and not hours.start)):
                continue
            part = other.moment.hours.part if other.moment.hours else ""
            phrase.moment = Moment(day, hours._replace(part=hours.part or part))
            if other.role != "passing" and not (other.moment.hours and other.moment.hours.start):
                absorbed.add(place)
                phrase.start, phrase.end = min(phrase.start, other.start), max(phrase.end, other.end)
            break
    kept = (phrase for index, phrase in enumerate(phrases) if index not in absorbed)
    return [phrase for phrase in kept if phrase.moment.doubt not in NEEDS_DAY]


def _neighbours(tokens: DateTokens, phrases: list[Phrase], index: int) -> list[int]:
    """The phrases on either side that are close by in the same sentence, the nearer first."""
    gaps = {}
    if index:
        gaps[index - 1] = range(phrases[index - 1].end, phrases[index].start)
    if index + 1 < len(phrases):
        gaps[index + 1] = range(phrases[index].end, phrases[index + 1].start)
    start = phrases[index].start
    is_labelled = "colon" in tokens.tags_at(start - 1) and "time_label" in tokens.tags_at(start - 2)
    if index and is_labelled and len(gaps[index - 1]) <= _APART_IN_FORM:
        return [index - 1]
    near = [place for place, gap in gaps.items() if len(gap) <= _APART and not any(map(tokens.ends_sentence, gap))]
    return sorted(near, key=lambda place: len(gaps[place]))
