"""The only code that changes anything on a CalDAV server."""

import requests

from mailday.sources.caldav.dav_xml import DAV, name_of, propfind, whole_listing
from mailday.sources.network import transfer
from mailday.sources.writes import ChangedElsewhere

_COMPARED = ("SUMMARY", "LOCATION", "DESCRIPTION", "STATUS", "ORGANIZER", "ATTENDEE", "RRULE")
_NEW_CALENDAR = (
    b'<?xml version="1.0"?><C:mkcalendar xmlns:D="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav">'
    b"<D:set><D:prop><D:displayname>Mailday</D:displayname></D:prop></D:set></C:mkcalendar>"
)
_XML = {"Content-Type": "application/xml; charset=utf-8"}


class Events:
    """A name is the item's URL, and a receipt its ETag."""

    def __init__(self, session: requests.Session) -> None:
        self._session = session

    def _request(
        self, method: str, url: str, *accepted: int, data: bytes = b"", headers: dict[str, str] | None = None
    ) -> requests.Response:
        response = transfer.send(self._session, method, url, headers, data)
        if response.status_code not in accepted:
            transfer.check(response)
        return response

    def find(self, name: str, data: bytes) -> str | None:
        response = self._request("GET", name, 404, 410)
        same = response.status_code == 200 and _event(response.content or b"") == _event(data)
        return str(response.headers.get("ETag", "")) if same else None

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        if receipt == "":
            raise ChangedElsewhere  # with no ETag, an edit made elsewhere could not be told
        headers = {"Content-Type": "text/calendar; charset=utf-8"} | (
            {"If-Match": receipt} if receipt else {"If-None-Match": "*"}
        )
        response = self._request("PUT", name, 412, data=data, headers=headers)
        if response.status_code != 412 and (etag := response.headers.get("ETag")):
            return str(etag)
        if (found := self.find(name, data)) is None:
            raise ChangedElsewhere
        return found

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        if not receipt and self.find(name, data) is None:
            raise ChangedElsewhere
        headers = {"Schedule-Reply": "F"} | ({"If-Match": receipt} if receipt else {})
        refused = self._request("DELETE", name, 404, 410, 412, headers=headers).status_code == 412
        if refused and self._request("GET", name, 404, 410).status_code == 200:
            raise ChangedElsewhere


class OwnCalendar(Events):
    """The calendar that holds the mirrors. A name is its URL."""

    def _members(self, url: str) -> list[str] | None:
        """None if there is no such calendar."""
        response = propfind(self._session, url, 1, f"{DAV}resourcetype")
        if response.status_code == 404:
            return None
        return [one.url for one in whole_listing(response) if name_of(one.url) != name_of(response.url or url)]

    def find(self, name: str, data: bytes) -> str | None:
        return None if self._members(name) is None else "made"

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        if not self.find(name, data):
            self._request("MKCALENDAR", name, data=_NEW_CALENDAR, headers=_XML)
        return "made"

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        if self._members(name):
            raise ChangedElsewhere
        self._request("DELETE", name, 404)


def _event(data: bytes) -> list[object] | None:
    import icalendar

    try:
        events = icalendar.Calendar.from_ical(data).walk("VEVENT")
        return [
            (e.decoded("DTSTART"), e.decoded("DTEND", None), *(str(e.get(name, "")) for name in _COMPARED))
            for e in events
        ]
    except (ValueError, KeyError):
        return None
