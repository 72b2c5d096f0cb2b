"""Calendar events as they are written, and as they fall on days."""

from datetime import date
from typing import Literal

from msgspec import Struct

from mailday.core.records import Contact, When

Response = Literal["needs-action", "accepted", "tentative", "declined"]


class Attendee(Struct, frozen=True):
    contact: Contact
    response: Response = "needs-action"


class Details(Struct, frozen=True, omit_defaults=True):
    """What an event says about itself."""

    title: str = ""
    description: str = ""
    location: str = ""
    organizer: Contact | None = None
    attendees: tuple[Attendee, ...] = ()
    status: Literal["confirmed", "tentative", "cancelled"] = "confirmed"
    busy: bool = True
    mirror: Literal["task", "bill"] | None = None  # set on an event that stands for a task or a bill
    todo: Literal["open", "done"] | None = None  # set on a to-do, whose start is when it is due


class Entry(Struct, frozen=True, omit_defaults=True):
    """One VEVENT: a single event, a series, or a changed occurrence of one."""

    uid: str
    ical: str  # a whole VCALENDAR with this event and its zones: the form that is stored
    details: Details
    start: When | None  # a reply or a cancellation may have none
    end: When | None  # None for one whole day or no length; the last day for a span of days
    last_day: date | None  # no occurrence, old or moved, lies after it; None if that is not known
    recurring: bool = False
    recurrence_id: When | None = None
    sequence: int = 0
    stamp: float = 0.0
    method: str = ""  # in upper case: REQUEST, CANCEL, REPLY...
    and_future: bool = False  # an exception that holds for all later occurrences too


class Occurrence(Struct, frozen=True, omit_defaults=True):
    uid: str
    instance: str  # "" for a single event, else the original start: in UTC, or as a day
    start: When
    end: When | None
    details: Details
    planned_for: str = ""  # in a series: the original start on the series' own clock, in ISO form with no offset
