"""The only code that changes anything on a CalDAV server."""

import re
import secrets
from collections.abc import Mapping
from typing import NamedTuple

import requests

from mailday.core.accounts import UnsupportedError
from mailday.sources.caldav import dav_xml
from mailday.sources.caldav.dav_xml import CALDAV, DATA, DAV, ETAG, Resource, name_of, propfind, whole_listing
from mailday.sources.network import transfer
from mailday.sources.network.hosts import host_of
from mailday.sources.writes import ChangedElsewhere, ListedTodo

_COMPARED = ("SUMMARY", "LOCATION", "DESCRIPTION", "STATUS", "ORGANIZER", "ATTENDEE", "RRULE")
_NEW_CALENDAR = (
    '<?xml version="1.0"?><C:mkcalendar xmlns:D="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav">'
    "<D:set><D:prop><D:displayname>{}</D:displayname>{}</D:prop></D:set></C:mkcalendar>"
)
_TODOS_ALONE = '<C:supported-calendar-component-set><C:comp name="VTODO"/></C:supported-calendar-component-set>'
_XML = {"Content-Type": "application/xml; charset=utf-8"}
_ICAL = {"Content-Type": "text/calendar; charset=utf-8"}
_NO_BIN = {"X-NC-CalDAV-No-Trashbin": "1"}  # what lies in Nextcloud's bin blocks its address and its UID
_UID = re.compile(rb"^UID:([^@~\r\n]*)(~\w+)?", re.MULTILINE)  # its start, and the mark of a second life


class _Stored(NamedTuple):
    url: str
    etag: str
    data: bytes


class Events:
    """A name is the item's URL, and a receipt its ETag. A server may keep an item under another URL."""

    def __init__(self, session: requests.Session) -> None:
        self._session = session

    def _request(
        self, method: str, url: str, *accepted: int, data: bytes = b"", headers: dict[str, str] | None = None
    ) -> requests.Response:
        response = transfer.send(self._session, method, url, {"Accept-Encoding": "identity", **(headers or {})}, data)
        if response.status_code not in accepted:
            transfer.check(response)
        return response

    def _stored(self, name: str, data: bytes) -> _Stored | None:
        if (response := self._request("GET", name, 404, 410)).status_code == 200:
            return _Stored(name, str(response.headers.get("ETag", "")), response.content or b"")
        if not (uid := _UID.search(data)):
            return None
        kind = "VTODO" if b"BEGIN:VTODO" in data else "VEVENT"
        response = dav_xml.by_uid(self._session, transfer.resolve(name, "."), kind, uid[1].decode(errors="replace"))
        if response.status_code == 429 or response.status_code in (500, 502, 503, 504):
            transfer.check(response)
        answer = dav_xml.parse(response)
        found = (
            _Stored(one.url, one.text(ETAG), one.text(DATA).encode()) for one in (answer.resources if answer else ())
        )
        return next((one for one in found if (its := _UID.search(one.data)) and its[1] == uid[1]), None)

    def find(self, name: str, data: bytes) -> str | None:
        stored = self._stored(name, data)
        return stored.etag if stored and _event(stored.data) == _event(data) else None

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        if receipt == "":
            raise ChangedElsewhere  # with no ETag, an edit made elsewhere could not be told
        response = self._replace(name, data, receipt) if receipt else self._make(name, data)
        if response.ok and (etag := response.headers.get("ETag")):
            return str(etag)
        if (found := self.find(name, data)) is None:
            raise ChangedElsewhere
        return found

    def _make(self, name: str, data: bytes) -> requests.Response:
        headers = _ICAL | {"If-None-Match": "*"}
        response = self._request("PUT", name, 400, 403, 409, 412, data=data, headers=headers)
        if response.ok or response.status_code == 412 or self._stored(name, data):
            return response
        if b"uid" not in (response.content or b"").lower() and response.status_code != 409:
            transfer.check(response)
        mark = f"~{secrets.token_hex(3)}"  # a deleted item still holds its UID
        url = f"{name.removesuffix('.ics')}{mark}.ics"
        return self._request("PUT", url, data=_marked(data, mark.encode()), headers=headers)

    def _replace(self, name: str, data: bytes, receipt: str) -> requests.Response:
        stored = self._stored(name, data)
        if stored is None:
            raise ChangedElsewhere
        uid = _UID.search(stored.data)
        data = _marked(data, uid[2] or b"") if uid else data
        return self._request("PUT", stored.url, 412, data=data, headers=_ICAL | {"If-Match": receipt})

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        if (stored := self._stored(name, data)) is None:
            return
        if not receipt and _event(stored.data) != _event(data):
            raise ChangedElsewhere
        headers = {"Schedule-Reply": "F"} | _NO_BIN | ({"If-Match": receipt} if receipt else {})
        refused = self._request("DELETE", stored.url, 404, 410, 412, headers=headers).status_code == 412
        if refused and self._request("GET", stored.url, 404, 410).status_code == 200:
            raise ChangedElsewhere

    def _members(self, url: str) -> list[Resource] | None:
        """None if there is no such calendar."""
        response = propfind(self._session, url, 1, f"{DAV}resourcetype", ETAG)
        if response.status_code in (404, 410):
            return None
        listing, own = whole_listing(response), name_of(response.url or url)
        if any(name_of(one.url) == own and not one.is_a(f"{CALDAV}calendar") for one in listing):
            return None
        return [one for one in listing if name_of(one.url) != own]


class OwnList(Events):
    def listed(self, address: str, receipts: Mapping[str, str]) -> list[ListedTodo] | None:
        if (members := self._members(address)) is None:
            return None
        known, found = {name_of(name): (name, receipt) for name, receipt in receipts.items()}, []
        for one in members:
            name, receipt = known.get(name_of(one.url), (one.url, ""))
            if receipt and receipt == one.text(ETAG):
                found.append(ListedTodo(name, receipt, None))
            elif not one.url.endswith("/"):
                # The listing's ETag is the older, and a proxy that compresses weakens the other.
                response = self._request("GET", one.url)
                found.append(
                    ListedTodo(name, one.text(ETAG) or str(response.headers.get("ETag", "")), response.content)
                )
        return found


class OwnCalendar(Events):
    """The calendar that holds the mirrors, or the list of to-dos. A name is its URL."""

    def __init__(self, session: requests.Session, *, todos: bool = False) -> None:
        super().__init__(session)
        self._todos = todos

    def find(self, name: str, data: bytes) -> str | None:
        return None if self._members(name) is None else "made"

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        if not self.find(name, data):
            body = _NEW_CALENDAR.format(*(("Mailday to-dos", _TODOS_ALONE) if self._todos else ("Mailday", "")))
            if not self._request("MKCALENDAR", name, 400, 403, 405, 501, data=body.encode(), headers=_XML).ok:
                if self._todos:
                    raise UnsupportedError(f"{host_of(name)} lets Mailday make no to-do list", "Use another server")
                remedy = "Make one there yourself, and name it with --calendar"
                raise UnsupportedError(f"{host_of(name)} lets Mailday make no calendar", remedy)
        return "made"

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        if members := self._members(name):
            raise ChangedElsewhere
        if members is not None:
            self._request("DELETE", name, 404, headers=_NO_BIN)


def _marked(data: bytes, mark: bytes) -> bytes:
    return _UID.sub(lambda found: b"UID:" + found[1] + mark, data) if b".mailday.invalid" in data else data


def _event(data: bytes) -> list[object] | None:
    import icalendar

    try:
        items = [one for one in icalendar.Calendar.from_ical(data).walk() if one.name in ("VEVENT", "VTODO")]
        return [
            (*(e.decoded(name, None) for name in ("DTSTART", "DTEND", "DUE")), *(str(e.get(n, "")) for n in _COMPARED))
            for e in items
        ]
    except (ValueError, KeyError):
        return None
