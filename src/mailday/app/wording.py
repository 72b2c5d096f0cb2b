"""Records and dates from what the user types: "call the bank friday 3pm"."""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from mailday.actions.priority import priority_of
from mailday.errors import MaildayError
from mailday.language.billing import invoice_numbers
from mailday.language.dates import find_mentions
from mailday.language.facts import Context, Mention
from mailday.language.locale import guess_language
from mailday.language.money import Money, find_figures, find_money
from mailday.reading.reader import Reader
from mailday.records import Bill, Event, Record, Task, When
from mailday.settings import Settings
from mailday.times import DAY, WEEKDAYS, day_of, local, localised, parse_iso, span

_LEADS_TO_DATE = frozenset({"by", "on", "at", "due", "before", "until", "for", "from", "is"})
_LONGEST = 500
_FROM = re.compile(r"\bfrom (?P<name>\S+@\S+\w|[A-Z][\w'-]*(?: [A-Z][\w'-]*)?)")
_BILL_FILLERS = frozenset({"pay", "the", "to", "bill", "invoice"})


def _mentions(text: str, settings: Settings) -> list[Mention]:
    return find_mentions(
        text, Context(settings.clock(), settings.tz, Reader.of(settings).day_first, guess_language(text))
    )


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
    return _deadline(mentions[0], settings) if deadline else mentions[0].start


def read_past_day(text: str, settings: Settings) -> date:
    """For looking back: "monday" and "3 March" are the last ones, not the next."""
    today = settings.clock().date()
    day = day_of(read_when(text, settings), settings.tz)
    if day <= today or re.search(r"\d{4}|next|tomorrow", text, re.IGNORECASE):
        return day
    names_weekday = text.strip()[:3].title() in [name[:3] for name in WEEKDAYS]
    return (
        day - 7 * DAY
        if names_weekday
        else day.replace(year=day.year - 1, day=min(day.day, 28 if day.month == 2 else 31))
    )


def read_amount(text: str) -> tuple[Decimal, str | None]:
    sums = find_money(text) or find_figures(text)
    if len(sums) == 1 and sums[0].amount >= 0:
        return sums[0].amount, sums[0].currency or None
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,2})?", text.strip()):
        return Decimal(text), None
    raise MaildayError(f"`{text}` is not one sum of money", 'Write it like "48.90 EUR"')


def tidy(text: str) -> str:
    text = " ".join(text.split()).strip(" ,;:-")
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
    while before and before[-1].lower() in _LEADS_TO_DATE:
        before.pop()
    after = text[mention.at + len(mention.text) :]
    return " ".join(before) + after, mention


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
    if not total and (figure := next((word for word in words if re.fullmatch(r"[0-9][0-9.,]*", word)), None)):
        amount = read_amount(figure)[0]
        words.remove(figure)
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
