"""Tasks and bills that repeat. One is open at a time, and finishing it brings the next."""

from datetime import date, datetime, time, tzinfo

from msgspec.structs import replace

from mailday.agenda.tracked import Change, Tracked
from mailday.agenda.worksheet import Worksheet
from mailday.core.codec import digest, short_id
from mailday.core.phrasing import series
from mailday.core.records import Bill, Task, When
from mailday.core.times import MONTHS, WEEKDAYS, day_of, local

DAY_CODES = [name[:2].upper() for name in WEEKDAYS]


def next_due(rule: str, start: When, after: date, zone: tzinfo) -> When | None:
    """The first time on a later day than `after`. It keeps the hour of `start`, by the clock on the wall."""
    from dateutil.rrule import rrulestr

    first = datetime.combine(day_of(start, zone), time())
    found = rrulestr(rule, dtstart=first).after(datetime.combine(after, time()))
    if found is None or not isinstance(start, datetime):
        return found and found.date()
    return local(datetime.combine(found.date(), local(start, zone).time()), zone)


def anchor_of_next(tracked: Tracked[Task] | Tracked[Bill]) -> int:
    return digest(tracked.anchor, "next")


def bring_next(sheet: Worksheet, tracked: Tracked[Task] | Tracked[Bill]) -> None:
    """A task that is finished late skips the times that it missed. Each missed bill is still owed."""
    record, start, at = tracked.record, tracked.repeats_from, tracked.changed_at
    if not (record.repeat and start and at) or record.status not in ("done", "paid"):
        return
    anchor, after = anchor_of_next(tracked), day_of(start, sheet.zone)
    after = max(after, day_of(at, sheet.zone)) if isinstance(record, Task) else after
    if sheet.named(tracked.kind, anchor) or not (due := next_due(record.repeat, start, after, sheet.zone)):
        return
    fresh = {"reply_by": None} if isinstance(record, Task) else {"number": None}
    record = replace(
        record,
        id=short_id(tracked.kind[0], anchor),
        status="open",
        due=due,
        email_id=None,
        snoozed_until=None,
        pinned_to=None,
        **fresh,
    )
    following = type(tracked)(record, anchor, repeats_from=due, area=tracked.area, mine=tracked.mine)  # type: ignore[arg-type]
    following.tell(Change(at, f"it repeats, and {tracked.record.id} was {tracked.record.status}", sender="you"))
    sheet.put(anchor, following)
    sheet.file(following, [("id", record.id)])


def repeat_words(rule: str) -> str:
    """For the rules that Mailday makes of typed words."""
    parts = dict(part.split("=") for part in rule.split(";"))
    unit = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}[parts["FREQ"]]
    words = f"every {parts['INTERVAL']} {unit}s" if "INTERVAL" in parts else f"every {unit}"
    codes = parts.get("BYDAY", "")
    days = [WEEKDAYS[DAY_CODES.index(code[-2:])] for code in codes.split(",") if code]
    if "BYMONTHDAY" in parts:
        numbers = parts["BYMONTHDAY"].split(",")
        words += f" on the {series([_ordinal(one) for one in (numbers[-1:] if 'BYSETPOS' in parts else numbers)])} day"
    elif unit == "month" and days:
        words += f" on the {_ordinal(parts.get('BYSETPOS') or codes[:-2])} {'working day' if days[1:] else days[0]}"
    elif days:
        words += f" on {series(days)}"
    if "UNTIL" in parts:
        last = date.fromisoformat(parts["UNTIL"])
        words += f" until {last.day} {MONTHS[last.month - 1]} {last.year}"
    return words


def _ordinal(number: str) -> str:
    ending = "th" if number in ("11", "12", "13") else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th")
    return "last" if number == "-1" else number + ending
