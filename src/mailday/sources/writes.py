"""The only code that changes anything on a server.

It sends no mail and makes no server send any, marks nothing as read, and removes only what Mailday put there and
nobody has changed since. Each step may be repeated after a lost answer.
"""

from email import message_from_bytes, policy
from typing import TYPE_CHECKING, Protocol, get_args

from mailday.core.accounts import RemoteError
from mailday.core.records import Category
from mailday.mail.message import Flag

if TYPE_CHECKING:
    import requests

    from mailday.sources.imap.mailbox import Mailbox

_COMPARED = ("SUMMARY", "LOCATION", "DESCRIPTION", "STATUS", "ORGANIZER", "ATTENDEE", "RRULE")
_NEW_CALENDAR = (
    b'<?xml version="1.0"?><C:mkcalendar xmlns:D="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav">'
    b"<D:set><D:prop><D:displayname>Mailday</D:displayname></D:prop></D:set></C:mkcalendar>"
)
_XML = {"Content-Type": "application/xml; charset=utf-8"}


class ChangedElsewhere(Exception):
    """Someone has changed or removed it. It is theirs now."""


class Writer(Protocol):
    """A receipt says how a thing stood when it was written."""

    def find(self, name: str, data: bytes) -> str | None:
        """The receipt, if exactly this is on the server."""

    def put(self, name: str, data: bytes, receipt: str | None) -> str: ...

    def remove(self, name: str, data: bytes, receipt: str) -> None: ...


class Drafts:
    def __init__(self, mailbox: "Mailbox") -> None:
        self._client = mailbox.client
        folder = next((folder for folder in mailbox.folders() if folder.role == Flag.DRAFT), None)
        if folder is None:
            raise RemoteError("It has no Drafts folder", "Add the account again with --folder drafts=NAME")
        self._folder = folder.name

    def _copies(self, data: bytes, *, readonly: bool) -> list[int]:
        self._client.select_folder(self._folder, readonly=readonly)
        message_id = message_from_bytes(data)["Message-ID"]
        return list(self._client.search(["UNDELETED", "HEADER", "Message-ID", message_id]))

    def find(self, name: str, data: bytes) -> str | None:
        return self._folder if self._copies(data, readonly=True) else None

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        if not self.find(name, data):
            self._client.append(self._folder, data, flags=[b"\\Draft"])
        return self._folder

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        stored = self._client.fetch(self._copies(data, readonly=False), ["BODY.PEEK[]"])
        ours = [uid for uid, item in stored.items() if _letter(item.get(b"BODY[]") or b"") == _letter(data)]
        if not ours:
            raise ChangedElsewhere
        self._client.delete_messages(ours, silent=True)
        # A plain EXPUNGE would also destroy what others have flagged. Without UIDPLUS the flag must do.
        if self._client.has_capability("UIDPLUS"):
            self._client.uid_expunge(ours)


def _letter(data: bytes) -> list[object]:
    """What a person would see: some servers rebuild a message's bytes."""
    message = message_from_bytes(data, policy=policy.default)
    parts = [part.get_content().split() if part.get_content_type() == "text/plain" else None for part in message.walk()]
    return [*(str(message[name]) for name in ("Subject", "To", "Cc", "Bcc")), parts]


class Labels:
    """A name is `UIDVALIDITY UID FOLDER`, and its data a category."""

    def __init__(self, mailbox: "Mailbox") -> None:
        self._mailbox, self._client = mailbox, mailbox.client
        self._swept = False

    def _label(self, category: str) -> str:
        return f"Mailday/{category}" if self._mailbox.gmail else f"Mailday-{category}"

    def _change(self, uids: list[int], categories: list[str], *, add: bool) -> None:
        client, gmail = self._client, self._mailbox.gmail
        adding, removing = (
            (client.add_gmail_labels, client.remove_gmail_labels) if gmail else (client.add_flags, client.remove_flags)
        )
        (adding if add else removing)(uids, list(map(self._label, categories)), silent=True)

    def find(self, name: str, data: bytes) -> str | None:
        return None  # setting a label twice does no harm

    def put(self, name: str, data: bytes, receipt: str | None) -> str:
        validity, uid, folder = name.split(" ", 2)
        if self._client.select_folder(folder).get(b"UIDVALIDITY") != int(validity):
            raise ChangedElsewhere
        if receipt and receipt != data.decode():
            self._change([int(uid)], [receipt], add=False)
        self._change([int(uid)], [data.decode()], add=True)
        return data.decode()

    def remove(self, name: str, data: bytes, receipt: str) -> None:
        """Labels move with their messages, so all of Mailday's are searched for, in every folder."""
        from mailday.sources.imap.mailbox import in_batches

        key = "X-GM-LABELS" if self._mailbox.gmail else "KEYWORD"
        folders, self._swept = [] if self._swept else self._mailbox.folders(), True
        for folder in folders:
            self._client.select_folder(folder.name, readonly=True)
            labelled = {name: self._client.search([key, self._label(name)]) for name in get_args(Category)}
            if any(labelled.values()):
                self._client.select_folder(folder.name)
            for category, uids in labelled.items():
                for batch in in_batches(uids):
                    self._change(list(batch), [category], add=False)


class Events:
    """A name is the item's URL, and a receipt its ETag."""

    def __init__(self, session: "requests.Session") -> None:
        self._session = session

    def _request(
        self, method: str, url: str, *accepted: int, data: bytes = b"", headers: dict[str, str] | None = None
    ) -> "requests.Response":
        from mailday.sources.network import transfer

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
        from mailday.sources.caldav.dav_xml import DAV, name_of, propfind, whole_listing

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
