"""What a VEVENT says about itself, apart from its times."""

from typing import Literal

from mailday.calendars.components import Component, Property
from mailday.calendars.entries import Attendee, Details, Response
from mailday.calendars.todos import TODO
from mailday.core.records import Contact

_RESPONSES: dict[str, Response] = {
    "ACCEPTED": "accepted",
    "TENTATIVE": "tentative",
    "DECLINED": "declined",
    "DELEGATED": "declined",
}
_STATUSES: dict[str, Literal["tentative", "cancelled"]] = {
    "TENTATIVE": "tentative",
    "CANCELLED": "cancelled",
    "CANCELED": "cancelled",
}
# Outlook leaves a cancelled meeting in the calendar, and says so only in its title.
_CALLED_OFF = (
    "canceled:",
    "cancelled:",
    "abgesagt:",
    "annulé :",
    "annulé:",
    "cancelada:",
    "cancelado:",
    "geannuleerd:",
)
_MIRRORS: dict[str, Literal["task", "bill"]] = {"task.mailday.invalid": "task", "bill.mailday.invalid": "bill"}


_TODO_STATES: dict[str, Literal["open", "done"]] = {"open": "open", "done": "done"}


def read_details(event: Component, method: str) -> Details:
    organizer = event.first("ORGANIZER")
    _, at, host = event.text("UID").lower().rpartition("@")
    title = " ".join(event.text("SUMMARY").split())
    is_off = method == "CANCEL" or title.lower().startswith(_CALLED_OFF)
    return Details(
        title=title,
        description=event.text("DESCRIPTION"),
        location=event.text("LOCATION"),
        organizer=_attendee(organizer).contact if organizer else None,
        attendees=tuple(_attendee(found) for found in event.all("ATTENDEE") if _is_person(found)),
        status="cancelled" if is_off else _STATUSES.get(event.text("STATUS").upper(), "confirmed"),
        busy=_is_busy(event, method),
        mirror=_MIRRORS.get(host) if at else None,
        todo=_TODO_STATES.get(event.text(TODO)),
    )


def _is_person(attendee: Property) -> bool:
    parameters = attendee.raw_parameters.upper()
    return "CUTYPE=ROOM" not in parameters and "CUTYPE=RESOURCE" not in parameters


def _attendee(found: Property) -> Attendee:
    parameters = found.parameters()
    # Apple puts an account path in the value and the address in EMAIL.
    address = found.value.rpartition(":")[2] if "@" in found.value else parameters.get("EMAIL", "")
    address = address.strip("<> ").lower()
    name = " ".join(parameters.get("CN", "").split())
    response = _RESPONSES.get(parameters.get("PARTSTAT", "").upper(), "needs-action")
    return Attendee(Contact("" if name.lower() == address else name, address), response)


def _is_busy(event: Component, method: str) -> bool:
    # An unanswered invitation always shows as tentative; the intended status is what it becomes.
    intended = event.text("X-MICROSOFT-CDO-INTENDEDSTATUS") if method == "REQUEST" else ""
    if shown := intended or event.text("X-MICROSOFT-CDO-BUSYSTATUS"):
        return shown.upper() not in ("FREE", "WORKINGELSEWHERE")
    return event.text("TRANSP").upper() != "TRANSPARENT"
