"""WebDAV's questions and its multistatus answers."""

from dataclasses import dataclass
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring

import requests
from defusedxml.ElementTree import fromstring

from mailday.core.accounts import RemoteError
from mailday.sources.network.hosts import host_of
from mailday.sources.network.transfer import check, resolve, send

DAV = "{DAV:}"
CALDAV = "{urn:ietf:params:xml:ns:caldav}"
ETAG = f"{DAV}getetag"
DATA = f"{CALDAV}calendar-data"


@dataclass(frozen=True)
class Resource:
    url: str
    status: int
    properties: dict[str, Element]

    def text(self, name: str) -> str:
        found = self.properties.get(name)
        return "" if found is None else (found.text or "").strip()

    def inside(self, name: str) -> list[Element]:
        found = self.properties.get(name)
        return [] if found is None else list(found.iter())[1:]

    def links(self, name: str) -> list[str]:
        return [resolve(self.url, one.text) for one in self.inside(name) if one.tag == f"{DAV}href" and one.text]

    def is_a(self, kind: str) -> bool:
        return any(one.tag == kind for one in self.inside(f"{DAV}resourcetype"))


@dataclass(frozen=True)
class Multistatus:
    resources: list[Resource]
    token: str

    @property
    def cut_short(self) -> bool:
        return any(resource.status == 507 for resource in self.resources)


def name_of(url: str) -> str:
    """The same however a server escapes the path, and whichever of its hosts serves it."""
    return unquote(urlsplit(url).path, errors="backslashreplace").rstrip("/")


def propfind(session: requests.Session, url: str, depth: int, *properties: str) -> requests.Response:
    root = Element(f"{DAV}propfind")
    root.append(_wanted(*properties))
    return _ask(session, "PROPFIND", url, depth, root)


def sync_collection(session: requests.Session, url: str, token: str) -> requests.Response:
    root = Element(f"{DAV}sync-collection")
    SubElement(root, f"{DAV}sync-token").text = token
    SubElement(root, f"{DAV}sync-level").text = "1"
    root.append(_wanted(ETAG))
    return _ask(session, "REPORT", url, 0, root)


def multiget(session: requests.Session, url: str, paths: list[str]) -> requests.Response:
    root = Element(f"{CALDAV}calendar-multiget")
    root.append(_wanted(ETAG, DATA))
    for path in paths:
        SubElement(root, f"{DAV}href").text = path
    return _ask(session, "REPORT", url, 1, root)


def by_uid(session: requests.Session, url: str, component: str, part_of_uid: str) -> requests.Response:
    root = Element(f"{CALDAV}calendar-query")
    root.append(_wanted(ETAG, DATA))
    test = SubElement(root, f"{CALDAV}filter")
    for tag, name in (("comp-filter", "VCALENDAR"), ("comp-filter", component), ("prop-filter", "UID")):
        test = SubElement(test, f"{CALDAV}{tag}", name=name)
    SubElement(test, f"{CALDAV}text-match").text = part_of_uid
    return _ask(session, "REPORT", url, 1, root)


def _wanted(*properties: str) -> Element:
    wanted = Element(f"{DAV}prop")
    wanted.extend([Element(name) for name in properties])
    return wanted


def _ask(session: requests.Session, method: str, url: str, depth: int, root: Element) -> requests.Response:
    headers = {"Depth": str(depth), "Content-Type": "application/xml; charset=utf-8"}
    return send(session, method, url, headers, tostring(root, encoding="utf-8", xml_declaration=True))


def parse(response: requests.Response) -> Multistatus | None:
    """None if the answer is anything but a well-formed multistatus."""
    if not response.ok:
        return None
    try:
        root = fromstring((response.content or b"").lstrip())
    except (ParseError, ValueError, LookupError):  # the last two: entities, and unknown encodings
        return None
    if root.tag != f"{DAV}multistatus":
        return None
    resources = [
        Resource(resolve(response.url or "", href.text), _status(answer), _properties(answer))
        for answer in root.iterfind(f"{DAV}response")
        for href in answer.iterfind(f"{DAV}href")
        if href.text
    ]
    return Multistatus(resources, root.findtext(f"{DAV}sync-token", "").strip())


def whole_listing(response: requests.Response) -> list[Resource]:
    """A partial listing is an error, for what it leaves out would be taken as deleted."""
    check(response)
    found = parse(response)
    if not found or not found.resources or found.cut_short:
        raise RemoteError(f"{host_of(response.url)} gave a broken or incomplete listing", "Try again later")
    return found.resources


def _status(element: Element) -> int:
    words = element.findtext(f"{DAV}status", "").split()
    return int(words[1][:3]) if len(words) > 1 and words[1].isdecimal() else 200


def _properties(answer: Element) -> dict[str, Element]:
    groups = [group for group in answer.iterfind(f"{DAV}propstat") if _status(group) < 300]
    return {found.tag: found for group in groups for found in group.iterfind(f"{DAV}prop/*")}
