"""Repetition and lengths as the user types them: "every other friday", "on the 1st of each month", "for 2h"."""

import re
from datetime import datetime

from mailday.agenda.repeating import DAY_CODES, next_due
from mailday.app.queries.typed_dates import split_date, still_to_come
from mailday.core.errors import MaildayError
from mailday.core.records import When
from mailday.core.settings import Settings
from mailday.core.times import DAY, MONTHS, day_of, local

_WEEKDAY = r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b"
_WEEKDAYS = rf"{_WEEKDAY}(?:(?:,? and |, ?| ?[/&+] ?| ){_WEEKDAY})*"
_PLURALS = r"[a-z]{3,6}days(?:(?:,? and |, ?| ?[/&+] ?)[a-z]{3,6}days)*"
_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1, "end": -1, "start": 1}
_PLACE = r"first|second|third|fourth|last|\d\d?(?:st|nd|rd|th)"
_COUNTS = {"other": 2, "second": 2, "2nd": 2, "two": 2, "three": 3, "third": 3, "four": 4, "five": 5, "six": 6}
_EVERY = rf"(?:every|each) (?:(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)}) )?"
_OF_MONTHS = r"(?:of )?(?:every|each|(?<=of )the) month"
_ADVERBS = "daily|nightly|(?:bi)?weekly|fortnightly|monthly|quarterly|yearly|annually"
_AFTER_ADVERB = "on|at|by|from|due|starting|beginning|until|till|for"
_UNREAD = re.compile(r"\b(?:every|except|twice|times)\b", re.IGNORECASE)
_UNITS = {
    **dict.fromkeys(("day", "daily", "morning", "evening", "night", "nightly"), ("DAILY", 1)),
    **dict.fromkeys(("week", "weekly"), ("WEEKLY", 1)),
    **dict.fromkeys(("fortnight", "fortnightly", "biweekly"), ("WEEKLY", 2)),
    **dict.fromkeys(("month", "monthly"), ("MONTHLY", 1)),
    **dict.fromkeys(("quarter", "quarterly"), ("MONTHLY", 3)),
    **dict.fromkeys(("year", "yearly", "annually"), ("YEARLY", 1)),
}
_FORMS = [
    re.compile(rf"\b(?:{form})\b", re.IGNORECASE | re.ASCII)
    for form in (
        rf"(?:(?:on|every) )?(?:the )?(?P<place>{_PLACE}) (?P<days>{_WEEKDAY}|working day|weekday) {_OF_MONTHS}",
        rf"(?:monthly|(?:every|each) month),? (?:on )?the (?P<place>{_PLACE}) (?P<days>{_WEEKDAY}|working day|weekday)",
        rf"every (?P<place>first|last) (?P<days>{_WEEKDAY})",
        rf"(?:(?:on|by|at) )?(?:the )?(?P<place>(?:(?:{_PLACE}) and (?:the )?)?(?:{_PLACE}|end|start))"
        r"(?: day)? (?:of )?(?:every|each) month",
        rf"every (?P<place>{_PLACE})(?: day)? of the month",
        r"(?:every|each) (?P<days>weekday|work(?:ing )?day)|(?:on )?(?P<plural>weekdays)",
        rf"(?:(?:every|each) |(?=mon(?:day)? ?- ?fri))(?P<days>{_WEEKDAY}(?: ?- ?| to | through | thru ){_WEEKDAY})",
        rf"(?:every day|daily) (?:except|but)(?: on)? (?P<but>{_WEEKDAYS})",
        rf"{_EVERY}(?P<days>{_WEEKDAYS})",
        rf"{_EVERY}(?P<unit>{'|'.join(_UNITS)})s?(?: (?:on )?(?P<days>{_WEEKDAYS}))?",
        r"(?<!\bin )(?<!\bfor )(?<!within )(?:once )?(?:a|per) (?P<unit>week|month|quarter|year)"
        r"(?! (?:from|ago|after|before|later|today|tomorrow))",
        # Before a noun it describes a thing: "send weekly report".
        rf"(?<!\bthe )(?P<unit>{_ADVERBS})(?: (?:on )?(?P<days>{_WEEKDAYS}))?(?=\W*$|,| \d| (?:{_AFTER_ADVERB})\b)",
        rf"^(?P<unit>{_ADVERBS})(?=:| rent| payment| fee)",
        rf"(?:on )?(?=(?:mon|tues|wednes|thurs|fri|satur|sun)days)(?P<plural>{_PLURALS})",
    )
]
_DAY_OF_MONTH = re.compile(
    rf"\b(?:on|by|due) the (?P<place>{_PLACE})(?: day)?\b(?! (?:of )?(?:{'|'.join(MONTHS)}))", re.I
)
_UNTIL = re.compile(r"\b(?:until|till) (?:further notice|((?:(?!until |till ).)+))$", re.IGNORECASE)
_STARTING = re.compile(r"\b(?:starting|beginning)(?: from| on)?\b", re.IGNORECASE)
_LENGTH = re.compile(
    r"(?<![\w:.,])(?<!\bin )(?<!\bat )(?:(?P<for>for |takes |~)?(?:(?P<hours>\d{1,3}(?:[.,]\d+)?|an|one|two|three) ?"
    r"(?P<unit>hours?|hrs?|h)(?: ?(?P<more>\d\d?) ?(?:minutes|mins?|m)?)?|(?P<minutes>\d{1,4}) ?(?:minutes|mins?|m)"
    r"|(?P<half>half an hour)))\b",
    re.IGNORECASE,
)
_LONGEST = 200 * 60  # minutes
_LATEST_BARE_LENGTH = 6  # "15h" is a time of day


def _cut(text: str, found: re.Match[str]) -> str:
    return f"{text[: found.start()].rstrip()} {text[found.end() :].lstrip()}".strip()


def _number(word: str) -> int:
    return _PLACES.get(word.lower()) or int(word.rstrip("stndrhSTNDRH"))


def _day_codes(words: str, settings: Settings) -> list[str]:
    if re.search(r"work|weekday", words.lower()):
        return [DAY_CODES[day] for day in settings.work_days]
    named = [word[:2].upper() for word in re.findall(_WEEKDAY, words, re.IGNORECASE)]
    if re.search(r"-| to | thr", words.lower()):
        first, last = map(DAY_CODES.index, named)
        named = [DAY_CODES[(first + step) % 7] for step in range((last - first) % 7 + 1)]
    return [code for code in DAY_CODES if code in named]


def day_of_month(day: int) -> str:
    """A month that is too short has it on its last day."""
    if not -1 <= day <= 31 or not day:
        raise MaildayError(f"No month has a day {day}", "Correct the day")
    if day in (29, 30):
        return f"BYMONTHDAY={','.join(map(str, range(28, day + 1)))};BYSETPOS=-1"
    return f"BYMONTHDAY={-1 if day == 31 else day}"


def _in_month(places: list[int], days: list[str]) -> str:
    if days and (not 0 < abs(places[0]) <= 5 or places[1:]):
        raise MaildayError("No month has that one of those days", "Correct the number")
    if days:
        return f"BYDAY={','.join(days)};BYSETPOS={places[0]}" if days[1:] else f"BYDAY={places[0]}{days[0]}"
    first, *more = map(day_of_month, places)
    return f"BYMONTHDAY={','.join(str(-1 if day == 31 else day) for day in places)}" if more else first


def split_repeat(text: str, settings: Settings) -> tuple[str, str]:
    """The words without their repetition, and its RRULE or nothing."""
    if not (found := next(filter(None, (form.search(text) for form in _FORMS)), None)):
        return text, ""
    said, rest = found.groupdict(), _cut(text, found)
    days = _day_codes(said.get("days") or said.get("plural") or "", settings)
    if said.get("but"):
        days = [code for code in DAY_CODES if code not in _day_codes(said["but"], settings)]
    if _UNREAD.search(rest) or (said.get("but") and not days):
        raise MaildayError(
            "It is not clear how it repeats", 'Write it like "every mon and thu" or "monthly on the 1st"'
        )
    if (said.get("unit") or "").lower() in ("evening", "night", "nightly"):
        rest = re.sub(r"\bat ([5-9]|1[01])(:\d\d)?\b(?! ?[ap]m|:)", r"at \1\2pm", rest)
    frequency, step = _UNITS[(said.get("unit") or ("month" if said.get("place") else "week")).lower()]
    count = (said.get("count") or "1").lower()
    if not (step := step * (_COUNTS.get(count) or int(count))):
        raise MaildayError("Nothing can repeat every 0 of anything", "Correct the number")
    place = said.get("place")
    if frequency == "MONTHLY" and not place and (day := _DAY_OF_MONTH.search(rest)):
        place, rest = day["place"], _cut(rest, day)
    parts = [f"FREQ={frequency}", *[f"INTERVAL={step}"] * (step > 1)]
    if place:
        parts.append(_in_month([_number(one) for one in re.split(r"(?i) and (?:the )?", place)], days))
    elif days and frequency == "WEEKLY":
        parts.append(f"BYDAY={','.join(days)}")
    elif days:
        rest += f" {said['days']}"
    if until := _UNTIL.search(rest):
        words, last = split_date(until[1] or "", settings)
        if not words.strip():
            ends = last and still_to_come(last, settings)
            parts += [f"UNTIL={day_of(ends.end or ends.start, settings.tz):%Y%m%d}"] if ends else []
            rest = _cut(rest, until)
    return _STARTING.sub("from", rest), ";".join(parts)


def begin(rule: str, stated: When | None, settings: Settings, *, has_day: bool = True) -> tuple[str, When]:
    """The rule and its first time: from the stated day, else the next that is not over."""
    zone, now = settings.tz, settings.clock()
    start = stated or now.date()
    if isinstance(start, datetime) and not has_day:
        start = local(datetime.combine(now.date() + (start.time() <= now.time()) * DAY, start.time()), zone)
    day = day_of(start, zone)
    if day < now.date():  # it has been going since then
        start = next_due(rule, start, now.date() - DAY, zone) or start
        day = day_of(start, zone)
    if "MONTHLY" in rule and "BY" not in rule and day.day > 28:
        rule = f"{rule};{day_of_month(day.day)}"
    # Every second Friday starts with the coming one, whichever week that is in.
    if not (first := next_due(re.sub(r";INTERVAL=\d+", "", rule), start, day - DAY, zone)):
        raise MaildayError("It would end before it begins", "Give a later last day")
    return rule, first


def _minutes(found: re.Match[str]) -> int:
    hours = (found["hours"] or "0").lower().replace(",", ".")
    whole = float({"an": 1, "one": 1, "two": 2, "three": 3}.get(hours, hours))
    return round(60 * whole) + int(found["more"] or found["minutes"] or 0) + 30 * bool(found["half"])


def split_length(text: str) -> tuple[str, int | None]:
    """The words without their length, and its minutes. Unless it follows "for", it must stand last."""
    for found in _LENGTH.finditer(text):
        minutes, is_last = _minutes(found), not text[found.end() :].strip(" .)")
        is_clock = (found["unit"] or "").lower() == "h" and minutes > _LATEST_BARE_LENGTH * 60
        if 0 < minutes <= _LONGEST and (found["for"] or (is_last and not is_clock and found[0][-1:] != "M")):
            return _cut(text, found).replace("( )", ""), minutes
    return text, None


def read_length(text: str) -> int | None:
    """Minutes, from "90", "2h" or "1h30". None for "none"."""
    if (words := text.strip().lower()) in ("none", ""):
        return None
    rest, minutes = split_length(f"for {words}{' min' * words.isdecimal()}")
    if rest or not minutes:
        raise MaildayError(
            f"`{text}` is not a length", f'Write it like 45, "2h" or "1h30", up to {_LONGEST // 60} hours'
        )
    return minutes
