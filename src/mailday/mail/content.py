"""Which parts of a MIME tree are the text to read, and which are attachments."""

import re
from typing import Literal

from mailday.core.charsets import decode
from mailday.mail import limits
from mailday.mail.cleaning import clean
from mailday.mail.headers import starts_like_mail
from mailday.mail.message import Attachment, Link
from mailday.mail.mime import MEDIA, Part
from mailday.mail.wordlists import Phrases, fold

Kind = Literal["pdf", "xml", "calendar", "message", "other"]

SNIFFED_BYTES = 1024
_STUB = Phrases("footers", "stub")
_STUB_CHARS = 400
_MARKUP = re.compile(r"\s*+<(?:!doctype html|html|head|body|div|table|p|meta)[\s>]", re.IGNORECASE)
_STYLE_SHEET = re.compile(r"\{\s*+[a-z-]{3,30}+ ?: ?[^{};]{1,60}+;")
_STRUCK = re.compile(rb"<(?:s|strike|del)>|line-through")
_XML = re.compile(rb"<\?xml|<[\w:]++\s++xmlns")
_HTML_CHARSET = re.compile(rb"""charset=["']?([\w-]{1,40})""", re.IGNORECASE)


class Content:
    """All that a message carries: its text, its attachments, and the bytes of attached messages."""

    def __init__(self, root: Part) -> None:
        self.attachments: list[Attachment] = []
        self.links: list[Link] = []
        self.messages: list[bytes] = []
        self._html_chars, self._html_tags = limits.HTML_CHARS, limits.HTML_TAGS  # left for all parts together
        self.text = self._read(root)[: limits.TEXT_CHARS]

    def _read(self, part: Part) -> str:
        if part.type == "multipart/alternative":
            return self._best_alternative(part.children)
        if part.children:
            return "\n\n".join(text for child in part.children if (text := self._read(child)).strip())
        kind = kind_of(part.type, part.content)
        is_body = part.type in ("text/plain", "text/html", "text/enriched") and not part.attached
        if is_body and kind not in ("pdf", "calendar"):
            return self._text(part)
        if kind == "message":
            self.messages.append(part.content)
        elif kind == "calendar":
            text = decode(part.content, part.parameters.get("charset", "")).lstrip("\ufeff").strip()
            self._attach(
                Attachment(part.name, kind, "\r\n".join([*re.split("\r?\n", text), ""]).encode(errors="ignore"))
            )
        elif kind != "other":
            self._attach(Attachment(part.name, kind, part.content))
        elif part.name:
            self.attachments.append(Attachment(part.name, kind))
        return ""

    def _best_alternative(self, parts: tuple[Part, ...]) -> str:
        """The plain text, unless it only stands in for the HTML."""
        plain = "".join(self._read(part) for part in parts if part.type == "text/plain")
        # Turning HTML into text is the dearest step, so it is done only where it can add something.
        may_be_stub = len(plain.strip()) < _STUB_CHARS or _STYLE_SHEET.search(plain, 0, _STUB_CHARS) is not None
        # The plain text does not show what is struck out.
        if struck := next((one for one in parts if one.type == "text/html" and _STRUCK.search(one.content)), None):
            plain = self._read(struck)
            parts = tuple(part for part in parts if part is not struck)
        others = [
            self._read(part)
            for part in parts
            if part.type != "text/plain" and (part.type != "text/html" or may_be_stub or b"schema.org" in part.content)
        ]
        rich = max(others, key=len, default="")
        return rich if may_be_stub and _stands_in_for(plain, rich) else plain

    def _text(self, part: Part) -> str:
        charset = part.parameters.get("charset", "")
        if not charset and part.type == "text/html" and (declared := _HTML_CHARSET.search(part.content, 0, 2000)):
            charset = declared[1].decode()
        text = decode(part.content[: limits.HTML_CHARS], charset)
        if part.type != "text/plain" or _MARKUP.match(text):
            from mailday.mail.html import read_html

            if self._html_chars <= 0 or self._html_tags <= 0:
                return ""
            html = text[: self._html_chars]
            self._html_chars -= len(html)
            self._html_tags -= html.count("<")
            text, markup, links = read_html(html)
            self.links = self.links or links
            for attachment in markup:
                self._attach(attachment)
        text = clean(text[: limits.TEXT_CHARS])
        if part.parameters.get("format", "").lower() == "flowed":
            return _unflowed(text, delete_space=part.parameters.get("delsp", "").lower() == "yes")
        return text

    def _attach(self, attachment: Attachment) -> None:
        if all(attachment.data != known.data for known in self.attachments):
            self.attachments.append(attachment)


def kind_of(media_type: str, content: bytes) -> Kind:
    """What an attachment is, by its first bytes where the sender's label cannot be trusted."""
    if media_type.startswith(MEDIA) or not content:
        return "other"
    head = content[:SNIFFED_BYTES]
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = decode(head).encode()
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if head.startswith(b"%PDF-") or (media_type == "application/pdf" and b"%PDF-" in head):
        return "pdf"
    if media_type == "text/calendar" or head[:15].upper() == b"BEGIN:VCALENDAR":
        return "calendar"
    if media_type in ("message/rfc822", "message/global"):
        return "message"
    if _XML.match(head) or (media_type.endswith("/xml") and head.startswith(b"<")):
        return "other" if media_type == "text/html" else "xml"
    return "message" if media_type == "application/octet-stream" and starts_like_mail(head) else "other"


def _stands_in_for(plain: str, rich: str) -> bool:
    """Whether a short plain part is a stub: it points at the HTML, or says a small part of what the HTML does."""
    if not rich.strip():
        return False
    plain_words, rich_words = plain.split(), rich.split()
    if _STYLE_SHEET.search(plain, 0, _STUB_CHARS) or _STUB.search(fold(" ".join(plain_words))):
        return True
    return len(rich_words) > 3 * len(plain_words)


def _unflowed(text: str, delete_space: bool) -> str:
    """Join the lines that `format=flowed` (RFC 3676) broke: those that end in a space."""
    pieces: list[str] = []
    open_marks = None
    for line in text.split("\n"):
        rest = line.lstrip(">")
        marks = line[: len(line) - len(rest)]
        rest = rest.removeprefix(" ")
        is_delimiter = rest == "-- "
        if marks != open_marks or is_delimiter or not rest:
            pieces.append(f"\n{marks} " if marks else "\n")
        flows = rest.endswith(" ") and not is_delimiter and not rest.isspace()
        pieces.append(rest[:-1] if flows and delete_space else rest)
        open_marks = marks if flows else None
    return "".join(pieces)[1:]
