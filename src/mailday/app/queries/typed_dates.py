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
from mailday.text.date_words import languages
from mailday.text.dates import find_mentions
from mailday.text.facts import Context, Mention
from mailday.text.locale import guess_language

_LEADS_TO_DATE = frozenset({"by", "on", "at", "due", "before", "until", "for", "from", "is", "bis", "am"})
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


def split_date(text: str, settings: Settings) -> tuple[str, Mention | None]:
    """The words without their date. Of several dates, the last is the deadline: "book Friday's train tomorrow"."""
    mentions = [m for m in _mentions(text, settings) if not text[m.at + len(m.text) :].startswith(("'s", "’s"))]
    if not mentions:
        return text, None
    mention = next((mention for mention in mentions if mention.role == "deadline"), mentions[-1])
    before = text[: mention.at].split()
    if before and before[-1].lower() in ("every", "each"):
        raise MaildayError("Mailday cannot add something that repeats", "Add the next one, or put it in your calendar")
    if before and before[-1].isdecimal() and len(before[-1]) <= 2 and mention.text.title() in MONTHS:
        raise MaildayError(f"There is no {before[-1]} {mention.text.title()}", "Correct the day")
    while before and before[-1].lower() in _LEADS_TO_DATE:
        before.pop()
    after = text[mention.at + len(mention.text) :]
    # In "lunch at 1" the meal tells the hour, and so is part of the date.
    meal = mention.text.split()[0] if mention.text.split()[0].lower() in _MEALS else ""
    return " ".join([*before, meal]).strip() + after, _soonest(mention, settings)
