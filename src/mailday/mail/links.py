"""A message's web links. They are only ever shown."""

import re
from urllib.parse import urlsplit

from mailday.mail.message import Link, Message

LONGEST_LINK = 2000
MOST_LINKS = 40
_URL = re.compile(r"https?://[^\s<>\"'()\[\]]{1,2000}+")
_CAPTION = 60
_REACH = 6000
_ACTION = re.compile(
    r"\b(?:sign|approve|review|view|open|manage|respond|confirm|complete|start|update|renew|cancel|check.?in|book|join|pay"
    r"|unterschreib|prüf|öffn|anseh|anzeig|verwalt|voir|consult|g[ée]r|ouvr"
    r"|firm|ver |revis|gestion|bekijk|teken|onderteken|beheer)",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"unsubscribe|privacy|preferences|settings|terms|browser|help|abmelden|désabonner|afmelden|darse de baja", re.I
)


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    is_plain = len(url) <= LONGEST_LINK and url.isprintable() and " " not in url and "\\" not in url
    return is_plain and parts.scheme in ("http", "https") and bool(parts.hostname)


def action_link(message: Message) -> str:
    """The first whose caption says to do something, or else the first of the plain text that is no footer's."""
    text = message.text[:_REACH]
    written = [Link(text[: url.start()][-_CAPTION:], url[0].rstrip(".,;:!")) for url in _URL.finditer(text)]
    captioned = (link for link in (*message.links, *written[:MOST_LINKS]) if _ACTION.search(link.caption))
    found = (link.url for link in (*captioned, *written) if not _FOOTER.search(f"{link.caption[-30:]} {link.url[:80]}"))
    return next(filter(is_web_address, found), "")
