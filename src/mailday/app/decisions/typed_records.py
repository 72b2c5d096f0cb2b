"""Records as the user types them: "call the bank friday 3pm"."""

import re
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any

from mailday.app.queries.typed_dates import due_at, read_new_time, read_when, split_date
from mailday.core.errors import MaildayError
from mailday.core.records import Bill, Event, Record, Task
from mailday.core.settings import Settings
from mailday.core.times import day_of, span
from mailday.planner.priority import priority_of
from mailday.reader.bills import invoice_numbers
from mailday.text.facts import Mention
from mailday.text.money import find_money

_FIGURE = re.compile(r"[0-9][0-9.,']*")
_LONGEST = 500
_FROM = re.compile(r"\bfrom (?P<name>\S+@\S+\w|[^\W\da-z][\w'-]*(?: [^\W\da-z][\w'-]*)?)")
_BILL_FILLERS = frozenset({"pay", "the", "to", "bill", "invoice"})


def _read_amount(text: str) -> tuple[Decimal, str | None]:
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


def read_task(text: str, settings: Settings) -> Task:
    title, mention = split_date(text, settings)
    due = due_at(mention, settings)
    return Task("", tidy(title), due=due, priority=priority_of(text), note="added by you")


def read_followup(text: str, settings: Settings, who: str | None = None) -> Task:
    title, mention = split_date(text, settings)
    if not who and (named := _FROM.search(title)):
        who, title = named["name"], title[: named.start()] + title[named.end() :]
    if not who:
        raise MaildayError("It does not say whom you wait for", 'Write "the contract from Dana", or add --from NAME')
    tidy(title)  # refuses an empty one
    due = due_at(mention, settings)
    return Task("", tidy(f"Waiting for {who}: {title}"), due=due, wait_for=who, note="added by you")


def read_event(text: str, settings: Settings) -> Event:
    title, mention = split_date(text, settings)
    if mention is None:
        raise MaildayError("It does not say when", 'Add a day or a time: "dentist friday 3pm"')
    return event_at(mention, tidy(title), settings)


def event_at(time: Mention, title: str, settings: Settings) -> Event:
    end = span(time.start, time.end, settings.tz)[1] if isinstance(time.start, datetime) else time.end
    return Event("", title, time.start, end, source="user", note="added by you")


def read_bill(text: str, settings: Settings) -> Bill:
    total = next(iter(find_money(text)), None)
    rest, mention = split_date(text[: total.at] + " " + text[total.end :] if total else text, settings)
    number = next(iter(invoice_numbers(rest)), None)
    words = [word for word in rest.split() if not (number and word.strip("#,").lower() == number.lower())]
    amount, currency = (total.amount, total.currency) if total else (None, None)
    figures = [] if total else [word for word in words if _FIGURE.fullmatch(word)]
    if len(figures) > 1:
        raise MaildayError("It is not clear which figure is the amount", f'Add its currency: "{figures[-1]} EUR"')
    if figures:
        amount = _read_amount(figures[0])[0]
        words.remove(figures[0])
    payee = " ".join(word for word in words if word.lower() not in _BILL_FILLERS)
    if mention is None:
        raise MaildayError("It does not say when the bill is due", 'Add a day: "rent 1200 EUR due 1 April"')
    due = day_of(mention.end or mention.start, settings.tz)
    return Bill("", tidy(payee), due, number, amount, currency, note="added by you")


READERS: dict[str, Callable[[str, Settings], Task | Bill | Event]] = {
    "task": read_task,
    "bill": read_bill,
    "event": read_event,
    "followup": read_followup,
}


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
            values[name] = read_new_time(text, values.get("start", record.start), settings)
        elif name == "amount":
            values[name], currency = _read_amount(text)
            values |= {"currency": currency} if currency else {}
        else:
            values[name] = tidy(text) if name in ("title", "payee") else text.strip()
    return values
