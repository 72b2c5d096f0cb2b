"""The legs of a trip, or a stay, from how a confirmation lays them out: a day, then its hours, beside a number."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from mailday.core.times import DAY, day_of
from mailday.mail.message import Message
from mailday.reader import titles
from mailday.reader.bookings.airports import Airport, airport
from mailday.text.dates import find_mentions
from mailday.text.facts import Context, Intent, Mention
from mailday.text.names import full_name

_REACH = 5000
_BEFORE, _AFTER = 90, 220  # characters around a leg's day
_MOST_LEGS = 8
_LONGEST_LEG, _LONGEST_STAY = timedelta(hours=20), timedelta(days=60)
_SURE = 0.9
_FLYING = re.compile(r"\b(?:flights?|boarding|airlines?|air|\w*flug\w*|vols?|vuelos?|\w*vlucht\w*)\b", re.IGNORECASE)
_BY_RAIL = re.compile(r"\b(?:trains?|rail\w*|zug|bahn\w*|tren|trein\w*|TGV|ICE|coach|bus|ferry)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\b(?:[A-Z]{2,3}|[A-Z]\d|\d[A-Z]) ?\d{2,5}\b(?![.,:/]\d)|(?<=(?i:train) N°)\d{2,5}")
_NO_NUMBER = ("EUR", "USD", "GBP", "CHF", "AM ", "PM ", "PR", "NR", "NO ")
_CODE = re.compile(r"(?<![A-Z]{4} )\b[A-Z]{3}\b(?! ?\d{2,5}\b(?!:)| [A-Z]{4})")
_NO_CODES = frozenset(
    {"EUR", "USD", "GBP", "CHF", "VAT", "PNR", "CET", "GMT", "UTC", "EST", "PDF", "THE", "AND", "FAQ"}
)
_CLOCK = re.compile(r"(?<![\d:+-])([01]?\d|2[0-3])[:hu]([0-5]\d)(?![\d:]|m)(?: ?([ap])\.?m\b)?", re.IGNORECASE)
_OTHER_HOUR = re.compile(
    r"(?:boarding|closes|opens|check-?in|until|duration|dauer|durée|duración|duur|embarque\w*|instappen)\W*+\Z", re.I
)
_COMPACT_DAY = re.compile(r"\b(\d\d)(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)(\d\d)?\b")
_ARRIVAL = re.compile(r"(?:check.?in|arriv\w+|anreise|llegada|entrada|aankomst|inchecken)[^\d]{0,40}\Z", re.I)
_LEAVING = re.compile(r"(?:check.?out|d[eé]part\w*|abreise|salida|vertrek|uitchecken)[^\d]{0,40}\Z", re.IGNORECASE)


class _Day(NamedTuple):
    day: date
    at: int


class _Leg(NamedTuple):
    day: date
    hours: list[time]  # of leaving, and perhaps of arriving
    words: str


def itinerary(message: Message, context: Context, name: str) -> list[Intent]:
    """`name` is what the network took the booking to be called, if anything."""
    text = _COMPACT_DAY.sub(lambda day: f"{day[1]} {day[2].title()} {'20' + day[3] if day[3] else ''}", message.text)
    text = re.sub(r"\s{2,}", lambda gap: "\n" if "\n" in gap[0] else " | ", text)[:_REACH]
    days = _days_in(text, context)
    opening = f"{message.subject} {text[: _REACH // 2]}"
    mode = "flight" if _FLYING.search(opening) else "journey" if _BY_RAIL.search(opening) else ""
    legs = list(_legs(text, days))[:_MOST_LEGS] if mode else []
    found = [_as_intent(leg, mode, message.subject * (len(legs) == 1), name, context) for leg in legs]
    return found + list(_stay(text, days, name or full_name(message.sender), context))


def _days_in(text: str, context: Context) -> list[_Day]:
    """As they are written: the hours beside them are on another place's clock."""
    now = context.now.astimezone(context.zone)
    found = (one for one in find_mentions(text, replace(context, now=now)) if one.has_day and _is_one_day(one))
    days = (_Day(day_of(one.start, context.zone), one.at) for one in found if any(map(str.isdigit, one.text)))
    return [one for one in days if one.day >= now.date()]


def _is_one_day(mention: Mention) -> bool:
    return mention.end is None or isinstance(mention.end, datetime)


def _legs(text: str, days: list[_Day]) -> Iterator[_Leg]:
    seen, passed = set(), 0
    for at, (day, start) in enumerate(days):
        if start < passed:
            continue
        ends = [*(one.at for one in days[at + 1 : at + 3]), len(text), len(text)]
        end = min(ends[0], start + _AFTER)
        hours = _hours(text, start, end)
        if len(hours) == 1 and ends[0] - start < _AFTER and ends[0] < len(text) and days[at + 1].day - day <= DAY:
            end = min(ends[1], ends[0] + _AFTER)  # the arrival has a line, and a day, of its own
            hours = _hours(text, start, end)
        words = text[max(passed, start - _BEFORE) : end]
        if (len(hours) > 1 or (hours and _number_in(words))) and (day, hours[0]) not in seen:
            seen.add((day, hours[0]))
            yield _Leg(day, hours[:2], words)
            passed = max(found.end() for found in list(_CLOCK.finditer(text, start, end))[:2])


def _hours(text: str, start: int, end: int) -> list[time]:
    clocks = (one for one in _CLOCK.finditer(text, start, end) if not _OTHER_HOUR.search(text, start, one.start()))
    return [time(int(one[1]) % 12 + 12 * (one[3] in "pP") if one[3] else int(one[1]), int(one[2])) for one in clocks]


def _number_in(words: str) -> str:
    return next((found[0] for found in _NUMBER.finditer(words) if not found[0].startswith(_NO_NUMBER)), "")


def _airports(words: str) -> list[Airport]:
    """The last two that differ: a heading may name the destination first."""
    codes = [code for code in _CODE.findall(words) if code not in _NO_CODES and airport(code)]
    return list(filter(None, map(airport, reversed(list(dict.fromkeys(reversed(codes)))[:2]))))


def _as_intent(leg: _Leg, mode: str, subject: str, name: str, context: Context) -> Intent:
    ends = next((two for two in map(_airports, (leg.words, subject)) if len(two) == 2), []) if mode == "flight" else []
    zones = (ends[0].zone, ends[1].zone) if ends else (context.zone, context.zone)
    start, end = datetime.combine(leg.day, leg.hours[0], zones[0]), None
    if leg.hours[1:]:
        end = datetime.combine(leg.day, leg.hours[1], zones[1])
        end = next((one for one in (end, end + DAY) if start < one <= start + _LONGEST_LEG), None)
    route = " - ".join(one.city for one in ends) or name
    title = titles.booking(mode, _number_in(leg.words), route, context.language)
    quote = " ".join(leg.words.split())
    when = Mention(quote, start.astimezone(context.zone), end and end.astimezone(context.zone), exact=True)
    return Intent("event", quote, title, title, _SURE, (when,), language=context.language, place=route * bool(ends))


def _stay(text: str, days: list[_Day], name: str, context: Context) -> Iterator[Intent]:
    arrival = next((one for one in days if _ARRIVAL.search(text, max(0, one.at - _BEFORE), one.at)), None)
    if not arrival:
        return
    later = (one for one in days if one.at > arrival.at and arrival.day < one.day <= arrival.day + _LONGEST_STAY)
    leaving = next((one for one in later if _LEAVING.search(text, max(0, one.at - _BEFORE), one.at)), None)
    if leaving and leaving.at - arrival.at < _AFTER and not _number_in(text[arrival.at : leaving.at]):
        title, quote = (
            titles.booking("stay", "", name, context.language),
            " ".join(text[arrival.at : leaving.at].split()),
        )
        yield Intent("event", quote, title, title, _SURE, (Mention(quote, arrival.day, leaving.day),), place=name)
