"""Messages of the Enron corpus, as labels know them: every offset counts characters of `PoolMessage.body`."""

import email
import email.policy
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from email.utils import getaddresses, parsedate_to_datetime
from itertools import pairwise
from pathlib import Path

Span = tuple[int, int]

_HISTORY = re.compile(
    r"^[ \t>]*-{2,} ?(Original Message|Forwarded by|Inline attachment|Forwarded message)"
    r"|-{5}Original Message-{5}"
    r"|^.{0,120}\bwrote:\s*$"
    r"|^>"
    r"|^[ \t]*From:[ \t]"
    r"|(^[ \t]*\S.{0,80}\n)?^.{0,100}\d\d/\d\d/\d{2,4} \d\d:\d\d(:\d\d)? [AP]M.*\n(.*\n){0,4}?[ \t]*To:",
    re.IGNORECASE | re.MULTILINE,
)
_BREAK = re.compile(r"(?<=[.?!])[\"')]?\s+(?=\S)|\n[ \t]*\n\s*|\n(?=[ \t]*(?:[-*?•]|\d{1,2}[.)])\s)")
_NO_END = re.compile(r"(\b(mr|mrs|ms|dr|st|inc|corp|no|vs|e\.g|i\.e|[a-z])|^\s*\d{1,2})\.$", re.IGNORECASE)
_SHORT_LINE = 45  # a line that ends before this column was ended by its writer, not by wrapping


@dataclass(frozen=True)
class PoolMessage:
    id: str
    mailbox: str
    sent: bool
    date: datetime
    sender: str
    to: list[str]
    cc: list[str]
    sender_name: str
    subject: str
    body: str
    owner: tuple[str, ...]  # the addresses of the one whose mail it is
    raw: bytes

    @property
    def history_start(self) -> int:
        found = _HISTORY.search(self.body[:20_000])
        return found.start() if found else len(self.body)

    def sentences(self) -> list[Span]:
        """Of the writer's own text."""
        own = self.body[: self.history_start]
        cuts = {m.end() for m in _BREAK.finditer(own) if not _NO_END.search(own[max(0, m.start() - 6) : m.start()])}
        cuts |= {m.end() for m in re.finditer(rf"^.{{0,{_SHORT_LINE}}}\n(?=\s*[A-Z])", own, re.MULTILINE)}
        edges = sorted({0, *cuts, len(own)})
        found = (re.compile(r"\S(.*\S)?", re.DOTALL).search(own, *edge) for edge in pairwise(edges))
        return [match.span() for match in found if match]


def read_pool(folder: Path) -> list[PoolMessage]:
    """`folder` holds MAILBOX/inbox and MAILBOX/sent, each with .eml files."""
    messages = list(_read_files(folder))
    addresses = _owners(messages)
    return [replace(message, owner=tuple(addresses[message.mailbox])) for message in messages]


def _read_files(folder: Path) -> Iterator[PoolMessage]:
    for path in sorted(folder.glob("*/*/*.eml")):
        message = email.message_from_bytes(raw := path.read_bytes(), policy=email.policy.compat32)
        sender, to, cc = (
            [address.lower() for _, address in getaddresses([str(message[name] or "")]) if address]
            for name in ("From", "To", "Cc")
        )
        yield PoolMessage(
            str(message["Message-ID"]).strip("<> "),
            path.parts[-3],
            path.parts[-2] == "sent",
            parsedate_to_datetime(message["Date"]),
            "".join(sender[:1]),
            to,
            [address for address in cc if address not in to],
            re.sub(r"\s*<.*", "", str(message["X-From"] or "")).strip('" '),
            " ".join(str(message["Subject"] or "").split()),
            bytes(message.get_payload(decode=True)).decode("latin-1").replace("\r\n", "\n"),  # type: ignore[arg-type]
            (),
            raw,
        )


def _owners(messages: list[PoolMessage]) -> dict[str, list[str]]:
    """Each mailbox's addresses, the commonest first. A mailbox is named after its owner's surname and initial."""
    seen: dict[str, Counter[str]] = {message.mailbox: Counter() for message in messages}
    for message in messages:
        surname = message.mailbox.partition("-")[0][-5:]
        addresses = [message.sender] if message.sent else message.to + message.cc
        seen[message.mailbox].update(address for address in addresses if surname in address.partition("@")[0])
    return {
        mailbox: [
            address
            for rank, (address, count) in enumerate(counts.most_common())
            if rank == 0 or (address[0] == mailbox.rpartition("-")[2][0] and count * 20 >= counts.total())
        ]
        for mailbox, counts in seen.items()
    }
