"""An event as Microsoft Graph gives it, rewritten as iCalendar."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

import icalendar
import msgspec
from msgspec import Struct, field

from mailday.calendars.components import Component
from mailday.calendars.zones import Zones

_OUTLOOK_ID = bytes.fromhex("040000008200E00074C5B7101A82E008")
_FOREIGN_UID = b"vCal-Uid\x01\0\0\0"
_RESPONSES = {
    "organizer": "ACCEPTED",
    "accepted": "ACCEPTED",
    "tentativelyAccepted": "TENTATIVE",
    "declined": "DECLINED",
}
# Graph gives no SEQUENCE. Exchange has already applied each invitation, so its copy must outrank the mail's.
_SEQUENCE = 2**31 - 1


class _Time(Struct, rename="camel"):
    date_time: str
    time_zone: str = "UTC"


class _Address(Struct):
    name: str = ""
    address: str = ""


class _Status(Struct):
    response: str = "none"


class _Person(Struct, rename="camel"):
    email_address: _Address = field(default_factory=_Address)
    status: _Status = field(default_factory=_Status)
    type: str = "required"


class _Event(Struct, rename="camel"):
    id: str
    start: _Time
    end: _Time
    global_id: str = field(default="", name="iCalUId")
    type: str = "singleInstance"
    series_master_id: str = ""
    original_start: str = ""
    last_modified_date_time: str = "1970-01-01T00:00:00Z"
    subject: str = ""
    body: dict[str, Any] = {}
    location: dict[str, Any] = {}
    is_all_day: bool = False
    is_cancelled: bool = False
    is_organizer: bool = False
    show_as: str = "busy"
    organizer: _Person = field(default_factory=_Person)
    attendees: list[_Person] = []
    response_status: _Status = field(default_factory=_Status)


# calendarView refuses to select this one, though it may send it.
FIELDS = tuple(name for name in _Event.__struct_encode_fields__ if name != "lastModifiedDateTime")


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(one) for key, one in value.items() if one is not None}
    return [_without_nulls(one) for one in value if one is not None] if isinstance(value, list) else value


def as_ical(raw: dict[str, Any], own_address: str) -> bytes:
    """Raises `ValueError` or `OverflowError` for an event that cannot be read."""
    source = msgspec.convert(_without_nulls(raw), _Event)
    start, end = (_when(one, source.is_all_day) for one in (source.start, source.end))
    properties = {
        "UID": _uid(source.global_id) or source.series_master_id or source.id,
        "SEQUENCE": _SEQUENCE,
        "DTSTAMP": _instant(source.last_modified_date_time),
        "DTSTART": start,
        "DTEND": end,
        "RECURRENCE-ID": _original_start(source, start),
        "SUMMARY": source.subject,
        "DESCRIPTION": source.body.get("content") if source.body.get("contentType") == "text" else None,
        "LOCATION": source.location.get("displayName"),
        "STATUS": "CANCELLED" if source.is_cancelled else "CONFIRMED",
        "TRANSP": "TRANSPARENT" if source.show_as in ("free", "workingElsewhere") else "OPAQUE",
    }
    event = icalendar.Event()
    for name, value in properties.items():
        if value:
            event.add(name, value)
    _add_people(event, source, own_address.lower() if "@" in own_address else "")
    calendar = icalendar.Calendar(VERSION="2.0", PRODID="-//Mailday//EN")
    calendar.add_component(event)
    return bytes(calendar.to_ical())


def _uid(global_id: str) -> str:
    """The invitation's UID. Exchange wraps a foreign one, and puts an occurrence's date in bytes 16 to 19."""
    try:
        packed = bytes.fromhex(global_id)
    except ValueError:
        return global_id
    if not packed.startswith(_OUTLOOK_ID):
        return global_id
    if packed[40:].startswith(_FOREIGN_UID):
        return packed[40:].removeprefix(_FOREIGN_UID).rstrip(b"\0").decode(errors="replace")
    return (_OUTLOOK_ID + bytes(4) + packed[20:]).hex().upper()


def _when(written: _Time, all_day: bool) -> date:
    if all_day:  # midnight on the right day, whatever zone is named beside it
        return datetime.fromisoformat(written.date_time).date()
    return _instant(written.date_time, written.time_zone)


def _instant(written: str, zone_name: str = "UTC") -> datetime:
    moment = datetime.fromisoformat(written)
    zone = moment.tzinfo or (UTC if zone_name == "UTC" else Zones(Component("VCALENDAR")).find(zone_name))
    if zone is None:
        raise ValueError("unknown zone")
    return moment.replace(tzinfo=zone, microsecond=0).astimezone(UTC)


def _original_start(source: _Event, start: date) -> date | None:
    if source.type not in ("occurrence", "exception"):
        return None
    if not source.original_start or (source.is_all_day and source.type == "occurrence"):
        return start
    original = _instant(source.original_start)
    # A whole day's is midnight in a zone that is not told; this finds the day from UTC-10 to UTC+13.
    return (original + timedelta(hours=13)).date() if source.is_all_day else original


def _add_people(event: icalendar.Event, source: _Event, own: str) -> None:
    if source.is_organizer and not source.attendees:
        return
    organizer = source.organizer.email_address
    # A personal account may organise under a made-up address.
    _add_person(event, "ORGANIZER", own if own and source.is_organizer else organizer.address, CN=organizer.name)
    people = {one.email_address.address.lower(): one for one in source.attendees}
    if own and not source.is_organizer:
        people.setdefault(own, _Person())  # invited through a list or an alias
    for address, person in people.items():
        # Only the organiser's copy keeps the list's responses current.
        status = source.response_status if address == own else person.status
        _add_person(
            event,
            "ATTENDEE",
            address,
            CN=person.email_address.name,
            PARTSTAT=_RESPONSES.get(status.response, "NEEDS-ACTION"),
            CUTYPE="RESOURCE" if person.type == "resource" else "",
        )


def _add_person(event: icalendar.Event, role: str, address: str, **parameters: str) -> None:
    if "@" in address:
        given = {name: " ".join(value.split()) for name, value in parameters.items() if value}
        event.add(role, "mailto:" + "".join(address.split()), parameters=given)
