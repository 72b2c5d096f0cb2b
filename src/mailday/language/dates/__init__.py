"""Dates in text."""

import re
from datetime import datetime, timedelta

from mailday.language.facts import Context, Mention
from mailday.records import DateMention

_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_DAY = re.compile(rf"\b(by )?(today|tomorrow|{'|'.join(_WEEKDAYS)})\b", re.IGNORECASE)


def find_mentions(text: str, context: Context) -> list[Mention]:
    """The dates of a text, in text order."""
    today = context.now.date()
    ahead = {"today": 0, "tomorrow": 1} | {name: (n - today.weekday()) % 7 or 7 for n, name in enumerate(_WEEKDAYS)}
    return [
        Mention(m[2], today + timedelta(ahead[m[2].lower()]), at=m.start(2), role="deadline" if m[1] else "plain")
        for m in _DAY.finditer(text)
    ]


def find_dates(text: str, now: datetime) -> list[DateMention]:
    """The dates of a text that was written at `now`."""
    if now.tzinfo is None:
        raise ValueError("`now` has no time zone. Pass an aware datetime, such as datetime.now().astimezone().")
    return [mention.public() for mention in find_mentions(text, Context(now, now.tzinfo))]
