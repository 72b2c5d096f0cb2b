"""Dates as the user types them: "friday 3pm", "in 2 weeks"."""

import re
from datetime import date, datetime

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from mailday.core.errors import MaildayError
from mailday.core.records import Action, When
from mailday.core.settings import Settings
from mailday.core.times import DAY, MONTHS, WEEKDAYS, day_of, local, localised, parse_iso
from mailday.planner.five_rules import deadline_of
from mailday.reader.reader import Reader
from mailday.text.datafiles import read_toml
from mailday.text.date_words import languages
from mailday.text.dates import find_mentions
from mailday.text.facts import Context, Mention
from mailday.text.locale import guess_language

_LEADS_TO_DATE = frozenset({"by", "on", "at", "due", "before", "until", "for", "from", "is", "bis", "am", "deadline"})
_NAMING = frozenset({"the", "a", "my", "our"})
_SHORTHANDS = dict.fromkeys(("2moro", "2morrow", "2mrw", "tmw", "tmr", "tmrw", "tomoz", "tmoro"), "tomorrow") | {
    "2day": "today",
    "weds": "wednesday",
    "tonite": "tonight",
    "nxt": "next",
}
_SHORTHAND = re.compile(rf"\b(?:{'|'.join(_SHORTHANDS)})\b", re.IGNORECASE | re.ASCII)
_BARE_HOUR = re.compile(
    r",? (?:at |@ ?)?(?P<hour>[01]?\d|2[0-3])(?:[:.](?P<minute>[0-5]\d))?(?:ish)?(?=$|,| (?:with|w/?|at|in|for|@) )",
    re.I,
)
_EARLIEST_HOUR = 7  # a bare 6 is in the evening
_LEAP_YEAR = 2000
_MONTH_STARTS = [month[:3].lower() for month in MONTHS]
_MONTH = f"(?P<month>{'|'.join([*MONTHS, 'sept', *_MONTH_STARTS])})"
_NO_DATE = re.compile(
    rf"(?<=\bwith ){_MONTH}\b|\b(?:black friday|cyber monday)(?= [a-z]{{4}})"
    r"|\b(?:parents'?|open|quiz|date|movie|coffee) (?:evening|night|morning)",
    re.IGNORECASE,
)
_WEEKDAY_STARTS = {name[:3].lower(): name.lower() for name in WEEKDAYS}
# Last in the line or before an hour, "sat" and "sun" are days.
_LAST_WEEKDAY = re.compile(rf"(?<!the )(?<!in )\b(?:{'|'.join(_WEEKDAY_STARTS)})(?=$| (?:at )?\d)", re.I | re.ASCII)
_DAYS_OF_MONTHS = [
    re.compile(rf"(?<![\w.,/#-]){form}(?![\w:%€$-]|[.,]\d| ?(?:eur|usd|gbp|chf))", re.IGNORECASE | re.ASCII)
    for form in (
        rf"(?P<day>[0-3]?\d)(?:st|nd|rd|th|\.)? (?:of )?{_MONTH}(?: (?P<year>20\d\d))?",
        rf"(?<!\d ){_MONTH} (?:the )?(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?:,? (?P<year>20\d\d))?",
        r"(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)",
        r"(?P<day>[0-3]?\d)\.(?P<month>[01]?\d)\.(?P<year>20\d\d)",
        r"(?P<day>3[01])/(?P<month>0?[1-9]|1[0-2])(?:/(?P<year>20\d\d))?",
        r"(?P<month>0?[1-9]|1[0-2])/(?P<day>3[01])(?:/(?P<year>20\d\d))?",
    )
]
_MEALS = ("breakfast", "brunch", "lunch", "dinner")


def _mentions(text: str, settings: Settings) -> list[Mention]:
    """A few words do not show their language, so a date in figures is tried in each."""
    now, day_first = settings.clock(), Reader.of(settings).day_first
    tried = [guess_language(text), *(sorted(languages()) if re.search(r"\d[./]\d+[./]", text) else ())]
    return next(
        (found for one in tried if (found := find_mentions(text, Context(now, settings.tz, day_first, one)))), []
    )


def _soonest(mention: Mention, settings: Settings) -> Mention:
    """In mail, "Friday" on a Friday is next week's. Someone who notes it down for themselves means today."""
    now, words = settings.clock(), mention.text.lower().split()
    named = any(len(word) >= 3 and WEEKDAYS[now.weekday()].lower().startswith(word) for word in words)
    dated = "next" in words or any(
        MONTHS[mention.start.month - 1].lower().startswith(word) for word in words if len(word) >= 3
    )
    if not named or dated or "week" in words or day_of(mention.start, settings.tz) != now.date() + 7 * DAY:
        return mention

    def earlier(when: When) -> When:
        return (
            local((when - 7 * DAY).replace(tzinfo=None), settings.tz) if isinstance(when, datetime) else when - 7 * DAY
        )

    start = earlier(mention.start)
    if isinstance(start, datetime) and start <= now:
        return mention
    return replace(mention, start=start, end=mention.end and earlier(mention.end))


def due_at(mention: Mention | None, settings: Settings) -> When | None:
    """As for a task from mail."""
    return deadline_of(Action("", "task", dates=(mention.public(),)), settings) if mention else None


def read_when(text: str, settings: Settings, *, deadline: bool = False) -> When:
    """For a stretch such as "next week": its start or, as a `deadline`, its end."""
    try:
        when = parse_iso(text.strip())
        if 1900 < when.year < 9000:
            return localised(when, settings.tz)
    except ValueError:
        pass
    _check_exists(text)
    # "3 days" and "2 weeks" are lengths in a sentence, but dates here.
    mentions = _mentions(text, settings) or _mentions(f"in {text}", settings)
    if len(mentions) != 1:
        raise MaildayError(f"`{text}` is not one date", 'Write it like "friday 3pm", "in 2 weeks" or 2026-03-10')
    due = due_at(_soonest(mentions[0], settings), settings) if deadline else None
    return due or mentions[0].start


def read_past_day(text: str, settings: Settings) -> date:
    """For looking back: a bare "monday" or "3 March" is the last one, not the next."""
    day, words = day_of(read_when(text, settings), settings.tz), re.findall(r"[^\W\d]{3,}|\d{4}", text.title())
    if day <= settings.clock().date() or len(words) > 1:
        return day
    if words and WEEKDAYS[day.weekday()].startswith(words[0]):
        return day - 7 * DAY
    if not words or MONTHS[day.month - 1].startswith(words[0]):
        return day - relativedelta(years=1)
    return day


def read_new_time(text: str, known: When, settings: Settings) -> When:
    """A bare time stays on the event's day, and a bare day keeps its hour."""
    when, zone = read_when(text, settings), settings.tz
    if isinstance(when, datetime) and any(not mention.has_day for mention in _mentions(text, settings)):
        return local(datetime.combine(day_of(known, zone), when.time()), zone)
    if isinstance(known, datetime) and not isinstance(when, datetime):
        return local(datetime.combine(when, known.time()), zone)
    return when


def read_plan_time(text: str, settings: Settings) -> When:
    """For saying when one will do something: "friday" on a Friday is today, and a bare "2" is two o'clock."""
    rest, mention = split_date(f"at {text}" if re.fullmatch(r"\d\d?", text.strip()) else text, settings)
    if mention is None or rest.strip():
        return read_when(text, settings)
    return mention.start


def _check_exists(text: str) -> None:
    """The grammar passes over a day that no calendar has. Somebody who typed one meant a date."""
    if clock := re.search(r"(?<![\w:.])(?:2[5-9]|[3-9]\d):\d\d(?![\w:])", text):
        raise MaildayError(f"There is no {clock[0]}", "Correct the time")
    for found in (found for form in _DAYS_OF_MONTHS for found in form.finditer(text)):
        said = found.groupdict()
        month = int(said["month"]) if said["month"].isdecimal() else _MONTH_STARTS.index(said["month"][:3].lower()) + 1
        try:
            date(int(said["year"] or _LEAP_YEAR), month, int(said["day"]))
        except ValueError:
            named = found[0].replace(said["month"], said["month"].title())
            raise MaildayError(f"There is no {named}", "Correct the day") from None


def _masked(text: str) -> str:
    """The same length, without the words that only look like part of a date: "with April", "parents' evening"."""
    return _NO_DATE.sub(lambda found: "x" * len(found[0]), text)


def still_to_come(mention: Mention, settings: Settings, late: int = 0) -> Mention:
    """A day of a month that went by more than `late` days ago is next year's."""
    start, end = mention.start, mention.end
    is_past = day_of(end or start, settings.tz) < settings.clock().date() - late * DAY
    if not is_past or not re.search(rf"\b{_MONTH}\b(?!.*\d{{4}})", mention.text, re.IGNORECASE):
        return mention

    def later(when: When) -> When:
        moved = when + relativedelta(years=1)
        return local(moved.replace(tzinfo=None), settings.tz) if isinstance(moved, datetime) else moved

    return replace(mention, start=later(start), end=end and later(end))


def _with_hour(text: str, settings: Settings) -> str:
    """A bare number beside a day is its hour: "dentist tomorrow 9"."""
    if not set(read_toml("typed.toml")["events"].split()).isdisjoint(text.lower().split()[:1]):
        text = re.sub(r"(?i)^(\w+) (\d\d?) (\w+day|tomorrow|tonight)$", r"\1 \3 \2", text)
    is_evening = not set(read_toml("typed.toml")["evening"].split()).isdisjoint(text.lower().split())
    for mention in (one for one in _mentions(_masked(text), settings) if one.has_day):
        end = mention.at + len(mention.text)
        # The grammar takes the 7 of "monday 7:12" for the evening, and the 10 of "friday 10" for a day.
        if (hour := re.search(r"(?<=day),? (?:at )?[\d:.]+$", mention.text)) or mention.exact:
            end = mention.at + hour.start() if hour else 0
        if end and (found := _BARE_HOUR.match(text, end)):
            clock = int(found["hour"])
            clock += 12 * (clock < 12 and found["hour"][0] != "0" and (is_evening or clock < _EARLIEST_HOUR))
            return f"{text[:end]} at {clock:02}:{found['minute'] or '00'}{text[found.end() :]}"
    return text


def _is_a_date(mention: Mention, text: str) -> bool:
    """Not so a month or a weekday that is part of a name: "the March invoice", "Friday's train", "ask April"."""
    before, after = text[: mention.at].lower().split(), text[mention.at + len(mention.text) :]
    words = mention.text.lower().split()
    if after.startswith(("'s", "’s")):
        return False
    is_led = bool(before) and before[-1] in ("in", "by", "before", "until", "due", "during", "from")
    if (len(words) == 1 and words[0][:3] in _MONTH_STARTS) or re.fullmatch(r"(?:the )?q[1-4]", " ".join(words)):
        return is_led and not after.strip()
    return not (len(words) == 1 and before and before[-1] in _NAMING and after.strip() and not mention.exact)


def split_date(text: str, settings: Settings) -> tuple[str, Mention | None]:
    """The words without their date. Of several dates, the last is the deadline: "book Friday's train tomorrow"."""
    _check_exists(text)
    text = _SHORTHAND.sub(lambda found: _SHORTHANDS[found[0].lower()], text)
    text = _with_hour(_LAST_WEEKDAY.sub(lambda found: _WEEKDAY_STARTS[found[0].lower()], text), settings)
    mentions = [one for one in _mentions(_masked(text), settings) if _is_a_date(one, text)]
    if not mentions:
        return text, None
    mention = next((mention for mention in mentions if mention.role == "deadline"), mentions[-1])
    before = text[: mention.at].split()
    while before and before[-1].lower() in _LEADS_TO_DATE:
        before.pop()
    after = text[mention.at + len(mention.text) :]
    # In "lunch at 1" the meal tells the hour, and so is part of the date.
    meal = mention.text.split()[0] if mention.text.split()[0].lower() in _MEALS else ""
    return " ".join([*before, meal]).strip() + after, _soonest(mention, settings)
