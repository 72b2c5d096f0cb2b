"""Records and dates from what the user types: "call the bank friday 3pm"."""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from mailday.actions.priority import priority_of
from mailday.errors import MaildayError
from mailday.language.billing import invoice_numbers
from mailday.language.dates import find_mentions
from mailday.language.dates.lexicon import languages
from mailday.language.facts import Context, Mention
from mailday.language.locale import guess_language
from mailday.language.money import Money, find_money
from mailday.reading.reader import Reader
from mailday.records import Bill, Event, Record, Task, When
from mailday.settings import Settings
from mailday.times import DAY, MONTHS, WEEKDAYS, day_of, local, localised, parse_iso, span

_LEADS_TO_DATE = frozenset({"by", "on", "at", "due", "before", "until", "for", "from", "is", "bis", "am"})
_MEALS = ("breakfast", "brunch", "lunch", "dinner")
_FIGURE = re.compile(r"[0-9][0-9.,']*")
_LONGEST = 500
_FROM = re.compile(r"\bfrom (?P<name>\S+@\S+\w|[^\W\da-z][\w'-]*(?: [^\W\da-z][\w'-]*)?)")
_BILL_FILLERS = frozenset({"pay", "the", "to", "bill", "invoice"})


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


def _deadline(mention: Mention, settings: Settings) -> When:
    """Work for a stretch of time is due on its last working day."""
    if mention.exact:
        return mention.start
    first, day = day_of(mention.start, settings.tz), day_of(mention.end or mention.start, settings.tz)
    while day > first and day.weekday() not in settings.work_days:
        day -= DAY
    return day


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
    return _deadline(_soonest(mentions[0], settings), settings) if deadline else mentions[0].start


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


def read_amount(text: str) -> tuple[Decimal, str | None]:
    stated = find_money(text)
    sums = stated or (find_money(f"{text} EUR") if _FIGURE.fullmatch(text.strip()) else [])
    if len(sums) != 1 or sums[0].amount < 0:
        raise MaildayError(f"`{text}` is not one sum of money", 'Write it like "48.90 EUR"')
    return sums[0].amount, sums[0].currency if stated else None


def tidy(text: str) -> str:
    text = " ".join(text.split()).strip(" ,;:-").removesuffix(".")
    if not text or len(text) > _LONGEST:
        raise MaildayError("That leaves no title" if not text else "That is too long", "Say in a few words what it is")
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _split(text: str, settings: Settings) -> tuple[str, Mention | None]:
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


def read_task(text: str, settings: Settings) -> Task:
    title, mention = _split(text, settings)
    due = _deadline(mention, settings) if mention else None
    return Task("", tidy(title), due=due, priority=priority_of(text), note="added by you")


def read_followup(text: str, who: str | None, settings: Settings) -> Task:
    title, mention = _split(text, settings)
    if not who and (named := _FROM.search(title)):
        who, title = named["name"], title[: named.start()] + title[named.end() :]
    if not who:
        raise MaildayError("It does not say whom you wait for", 'Write "the contract from Dana", or add --from NAME')
    tidy(title)
    due = _deadline(mention, settings) if mention else None
    return Task("", tidy(f"Waiting for {who}: {title}"), due=due, wait_for=who, note="added by you")


def read_event(text: str, settings: Settings) -> Event:
    title, mention = _split(text, settings)
    if mention is None:
        raise MaildayError("It does not say when", 'Add a day or a time: "dentist friday 3pm"')
    end = span(mention.start, mention.end, settings.tz)[1] if isinstance(mention.start, datetime) else mention.end
    return Event("", tidy(title), mention.start, end, source="user", note="added by you")


def read_bill(text: str, settings: Settings) -> Bill:
    total: Money | None = next(iter(find_money(text)), None)
    rest, mention = _split(text[: total.at] + " " + text[total.end :] if total else text, settings)
    number = next(iter(invoice_numbers(rest)), None)
    words = [word for word in rest.split() if not (number and word.strip("#,").lower() == number.lower())]
    amount, currency = (total.amount, total.currency) if total else (None, None)
    figures = [] if total else [word for word in words if _FIGURE.fullmatch(word)]
    if len(figures) > 1:
        raise MaildayError("It is not clear which figure is the amount", f'Add its currency: "{figures[-1]} EUR"')
    if figures:
        amount = read_amount(figures[0])[0]
        words.remove(figures[0])
    payee = " ".join(word for word in words if word.lower() not in _BILL_FILLERS)
    if mention is None:
        raise MaildayError("It does not say when the bill is due", 'Add a day: "rent 1200 EUR due 1 April"')
    due: date = day_of(mention.end or mention.start, settings.tz)
    return Bill("", tidy(payee), due, number, amount, currency, note="added by you")


def read_fields(record: Record, typed: dict[str, str], settings: Settings) -> dict[str, Any]:
    """New values for a record's fields."""
    values: dict[str, Any] = {}
    for name, text in typed.items():
        if name in ("due", "reply_by") and isinstance(record, Task) and text.strip().lower() in ("none", ""):
            values[name] = None
        elif name in ("due", "reply_by"):
            when = read_when(text, settings, deadline=True)
            values[name] = when if name == "due" and isinstance(record, Task) else day_of(when, settings.tz)
        elif name in ("start", "end") and isinstance(record, Event):
            values[name] = _moved(text, values.get("start", record.start), settings)
        elif name == "amount":
            values[name], currency = read_amount(text)
            values |= {"currency": currency} if currency else {}
        else:
            values[name] = tidy(text) if name in ("title", "payee") else text.strip()
    return values


def _moved(text: str, known: When, settings: Settings) -> When:
    """A bare time stays on the event's day, and a bare day keeps its hour."""
    when, zone = read_when(text, settings), settings.tz
    if isinstance(when, datetime) and any(not mention.has_day for mention in _mentions(text, settings)):
        return local(datetime.combine(day_of(known, zone), when.time()), zone)
    if isinstance(known, datetime) and not isinstance(when, datetime):
        return local(datetime.combine(when, known.time()), zone)
    return when
