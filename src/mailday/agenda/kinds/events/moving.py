"""A request to move a meeting that is not in its thread, such as one in the user's calendar."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.core.records import DateMention
from mailday.planner.extract import Found
from mailday.planner.replies import asks_to_move
from mailday.text.cues import key_words, words
from mailday.text.names import first_name


def asked_to_move(mail: ThreadedMail, found: Found, events: Sequence[TrackedEvent]) -> list[TrackedEvent]:
    """Those that it may mean: its writer's, or those that it names. If it names the time of one, that one."""
    if not (asks_to_move(f"{mail.reading.topic}. {found.action.description}") or mail.own.cue("move", "put_off")):
        return []
    author = mail.message.author
    named = key_words(f"{mail.reading.topic} {found.action.description} {first_name(author)}")
    # A meeting of many that its writer also attends is no more theirs than anyone's.
    meant = [
        one
        for one in events
        if (author.email in one.people and (one.who.email == author.email or len(one.people) == 1))
        or len(key_words(one.record.title) & named) * 2 >= len(key_words(one.record.title)) > 0
    ]
    return [one for one in meant if any(one.record.start == date.start for date in found.action.dates)] or meant


def with_new_times(found: Found, moved: Sequence[TrackedEvent]) -> Found:
    """Without the meeting's own time: "from 2 to 2:30", "Wednesday's call to another day"."""
    said, starts, dates = set(words(found.action.description)), [one.record.start for one in moved], []
    for date in found.action.dates:
        if date.start in starts and "from" in said and isinstance(date.end, datetime):
            dates.append(DateMention(date.text, date.end, None, True))
        elif date.start not in starts and (date.exact or said.isdisjoint(("another", "other", "different"))):
            dates.append(date)
    return replace(found, action=replace(found.action, dates=tuple(dates)))
