"""Records as the user types them: "call the bank friday 3pm"."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from mailday.app.queries.areas import area_named
from mailday.app.queries.typed_dates import due_at, read_new_time, read_when, split_date, still_to_come
from mailday.app.queries.typed_repeats import begin, read_length, split_length, split_repeat
from mailday.core.errors import MaildayError
from mailday.core.records import Bill, Event, Record, Task, When
from mailday.core.settings import Settings
from mailday.core.times import day_of, localised, span
from mailday.planner.priority import priority_of
from mailday.reader.bills import invoice_numbers
from mailday.text.datafiles import read_toml
from mailday.text.facts import Mention
from mailday.text.money import find_money

_FIGURE = re.compile(r"[0-9][0-9.,']*")
_LONGEST = 500
_LATE_DAYS = 45  # a task that is added later than this after its day means next year's
_WAITING = r"(?:(?:i'?m |i am |still )?(?:wait(?:ing)? (?:for|on)|awaiting|expecting|expect|wf|w/f|pending:?))"
_CHASING = r"(?:follow[- ]?up|f/u|chase(?: up)?|nudge|check back|(?:should |haven'?t |have not )?heard?(?: back)?"
_CHASING += r"|(?:still no|no|need(?: an?)?) (?:answer|reply|word))"
_WHO = r"(?P<who>\S+@\S+\w|(?:the |my |dr\.? |mrs?\.? )?[\w'-]+(?: (?-i:[^\W\da-z])[\w'-]*)?)"
_ABOUT = r"(?:\s*[:,-] *| (?:re:?|about|on|for|regarding) | (?=to |if )|$)(?P<what>.*)"
# Those that say by themselves that the user waits. The last does only where that is known.
_AWAITED = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:{_WAITING}|{_CHASING}) (?:(?P<what>.+?) )??(?:from|with|w/) {_WHO}(?P<more>.*)",
        rf"(?:{_WAITING}|{_CHASING}) {_WHO}{_ABOUT}",
        rf"{_WAITING} {_WHO}'s (?P<what>.+)",
        rf"(?!(?:i|we|need|remember|go|have|how|what|things?|forgot|want|got|time|ready) ){_WHO} "
        r"(?:owes (?:me|us)|promised|said s?he(?:'d| would)|said they(?:'d| would)|is sending|should send|will"
        r"|(?=to (?:send|confirm|reply|get|call|sign|approve|return|deliver|review|pay|share) )) ?(?P<what>.*)",
        rf"(?:i )?asked {_WHO} (?:for |about |(?=to ))(?P<what>[^,]+).*",
        rf"(?:check|see) (?:if|whether) {_WHO} (?:has )?(?P<what>(?:replied|answered|responded|sent|paid|signed).*)",
        rf"(?P<what>.+?) from {_WHO}(?P<more>.*) (?:expected|awaited|pending)",
        rf"{_WAITING} (?P<what>.+)",
        rf"(?P<what>.*?)\bfrom {_WHO}(?P<more>.*)",
    )
]
_BILL_FILLERS = frozenset({"pay", "the", "to", "bill", "invoice", "i", "owe", "from", "due", "transfer"})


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


def _first_due(text: str, settings: Settings) -> tuple[str, When | None, str]:
    """The words that are left, when it is first due, and its RRULE."""
    text, rule = split_repeat(text, settings)
    title, mention = split_date(text, settings)
    due = due_at(mention and still_to_come(mention, settings, _LATE_DAYS), settings)
    if rule:
        rule, due = begin(rule, due, settings, has_day=mention is None or mention.has_day)
    return title, due, rule


def read_task(text: str, settings: Settings) -> Task:
    rest, minutes = split_length(text)
    title, due, rule = _first_due(rest, settings)
    title, minutes = (title, minutes) if minutes else split_length(title)
    return Task("", tidy(title), due=due, priority=priority_of(text), note="added by you", minutes=minutes, repeat=rule)


def awaited_in(words: str, *, plainly: bool = False) -> tuple[str, str] | None:
    """Whom the user waits for, if they say, and for what. `plainly`: the words must say that the user waits."""
    forms = _AWAITED[:-1] if plainly else _AWAITED
    if not (found := next(filter(None, (form.fullmatch(words.strip(" .")) for form in forms)), None)):
        return None
    said, typed = found.groupdict(), read_toml("typed.toml")
    if said.get("who") and found.start("who") == 0 and said["who"].split()[0].lower() in typed["verbs"].split():
        return None  # "call Will"
    who, what = said.get("who") or "", f"{said['what'] or ''} {said.get('more') or ''}"
    if "more" not in said and not what.strip() and who.lower().startswith(("the ", "my ")):
        return "", who  # "waiting for the parcel"
    what = re.sub(r"^(?:re|about|on|if no \w+)\b:?", "", " ".join(what.split()), flags=re.IGNORECASE).strip()
    return who.title() if who.islower() and "@" not in who and not who.startswith(("the ", "my ")) else who, what


def read_followup(text: str, settings: Settings, who: str | None = None, *, anyone: bool = False) -> Task:
    """With `anyone`, it need not say whom the user waits for."""
    title, mention = split_date(text, settings)
    named, what = (who, title) if who else awaited_in(title) or ("", title)
    if not (named or anyone):
        raise MaildayError("It does not say whom you wait for", 'Write "the contract from Dana", or add --from NAME')
    tidy(title)  # refuses an empty one
    matter = f" {what}" if what.startswith("to ") else f": {'an answer' if what in ('', 'replied') else what}"
    title = tidy(f"Waiting for {named}{matter}" if named else f"Waiting for {what}")
    return Task("", title, due=due_at(mention, settings), wait_for=named or "somebody", note="added by you")


def read_event(text: str, settings: Settings) -> Event:
    if split_repeat(text, settings)[1] and re.search(r"\b(?:every|each)\b", text, re.IGNORECASE):
        raise MaildayError("Mailday cannot add an event that repeats", "Put it in your calendar, or add it as a task")
    rest, minutes = split_length(text)
    title, mention = split_date(rest, settings)
    if mention is None:
        raise MaildayError("It does not say when", 'Add a day or a time: "dentist friday 3pm"')
    mention = still_to_come(mention, settings)
    if minutes and isinstance(mention.start, datetime):
        mention = replace(mention, end=localised(mention.start + timedelta(minutes=minutes), settings.tz))
    return event_at(mention, tidy(re.sub(r"(?i)\ball[- ]day\b", "", title)), settings)


def event_at(time: Mention, title: str, settings: Settings) -> Event:
    end = span(time.start, time.end, settings.tz)[1] if isinstance(time.start, datetime) else time.end
    return Event("", title, time.start, end, source="user", note="added by you")


def read_bill(text: str, settings: Settings, *, undated: bool = False) -> Bill:
    """With `undated`, one that names no day is due today."""
    # In "27 EUR 19 March" the currency is the first figure's.
    total = next(iter(find_money(re.sub(r"(?<=\d [A-Za-z]{3}) (?=\d)", ";", text))), None)
    text, rule = split_repeat(text[: total.at] + " " + text[total.end :] if total else text, settings)
    rest, mention = split_date(text, settings)
    if (total and total.amount < 0) or re.search(r"(?:^| )-\d", text):
        raise MaildayError("A bill cannot be for less than nothing", "Leave out the minus sign")
    number = next(
        iter(invoice_numbers(rest) or re.findall(r"(?i)\b(?:ticket|ref|order|no\.?) #?(\d{5,})\b", rest)), None
    )
    words = [word for word in rest.split() if not (number and word.strip("#,").lower() == number.lower())]
    amount, currency = (total.amount, total.currency) if total else (None, None)
    figures = [] if total else [word for word in words if _FIGURE.fullmatch(word)]
    if len(figures) > 1:
        raise MaildayError("It is not clear which figure is the amount", f'Add its currency: "{figures[-1]} EUR"')
    if figures:
        amount = _read_amount(figures[0])[0]
        words.remove(figures[0])
    payee = " ".join(word for word in words if word.lower() not in _BILL_FILLERS)
    if not (mention or rule or undated):
        raise MaildayError("It does not say when the bill is due", 'Add a day: "rent 1200 EUR due 1 April"')
    due: When = day_of(mention.end or mention.start, settings.tz) if mention else settings.clock().date()
    if rule:
        rule, due = begin(rule, due, settings)
    is_inferred = not (mention or rule)
    return Bill(
        "", tidy(payee), due, number, amount, currency, due_inferred=is_inferred, note="added by you", repeat=rule
    )


READERS: dict[str, Callable[[str, Settings], Task | Bill | Event]] = {
    "task": read_task,
    "bill": read_bill,
    "event": read_event,
    "followup": read_followup,
}


def read_fields(record: Record, typed: dict[str, str], settings: Settings) -> dict[str, Any]:
    """New values for a record's fields."""
    values: dict[str, Any] = {}
    for name, text in (pair for pair in typed.items() if pair[0] != "repeat"):
        if name in ("due", "reply_by") and isinstance(record, Task) and text.strip().lower() in ("none", ""):
            values[name] = None
        elif name in ("due", "reply_by"):
            when = read_when(text, settings, deadline=True)
            values[name] = when if name == "due" and isinstance(record, Task) else day_of(when, settings.tz)
        elif name in ("start", "end") and isinstance(record, Event):
            values[name] = read_new_time(text, values.get("start", record.start), settings)
        elif name == "minutes":
            values[name] = read_length(text)
        elif name == "area":
            values[name] = "" if text.strip().lower() in ("none", "") else area_named(text, settings)
        elif name == "amount":
            values[name], currency = _read_amount(text)
            values |= {"currency": currency} if currency else {}
        else:
            values[name] = tidy(text) if name in ("title", "payee") else text.strip()
    if "repeat" in typed and isinstance(record, Task | Bill):
        values |= _read_repeat(typed["repeat"], values.get("due", record.due), settings)
    return values


def _read_repeat(text: str, due: When | None, settings: Settings) -> dict[str, Any]:
    """It is next due on the first of those days from its own."""
    if text.strip().lower() in ("none", "never", ""):
        return {"repeat": ""}
    rest, rule = split_repeat(text, settings)
    if rest.strip() or not rule:
        raise MaildayError(
            f"`{text}` does not say how it repeats", 'Write it like "every friday" or "monthly on the 1st"'
        )
    return dict(zip(("repeat", "due"), begin(rule, due, settings), strict=True))
