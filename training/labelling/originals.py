"""The messages that stand quoted inside the corpus's mail. Somebody answered or forwarded each, so many hold asks."""

import re
from collections.abc import Iterator
from datetime import datetime
from email.utils import format_datetime
from zlib import crc32

from dateutil.parser import ParserError
from dateutil.parser import parse as parse_date

from training.labelling.pool import PoolMessage

_QUOTE = re.compile(
    r"-{5}Original Message-{5}\s*\nFrom:(?P<sender>.*)\nSent:(?P<date>.*)\nTo:(?P<to>(?:.*\n){1,6}?)"
    r"(?:Cc:(?P<cc>(?:.*\n){1,6}?))?Subject:(?P<subject>.*)\n(?:Importance:.*\n)?"
)
_ADDRESS = re.compile(r"[\w.'+-]+@[\w-]+(?:\.[\w-]+)+")
_SURNAME_FIRST = re.compile(r"([A-Z][\w'-]+), ([A-Z][\w'-]+)")
_SEATS = 6
_KEY = 80  # letters


def _address(written: str) -> str:
    """Outlook shows colleagues by name alone."""
    if found := _ADDRESS.search(written):
        return found[0].strip("'").lower()
    if found := _SURNAME_FIRST.match(written.strip()):
        return f"{found[2]}.{found[1]}@enron.com".lower()
    return ".".join(re.findall(r"[a-z]+", written.lower().partition("(")[0])[:3]) + "@elsewhere.example"


def _key(message: PoolMessage) -> str:
    return re.sub(r"[^a-z]", "", message.body[: message.history_start].lower())[:_KEY]


def _original(found: re.Match[str], name: str, host: PoolMessage) -> PoolMessage:
    to, cc = ([_address(one) for one in (found[field] or "").split(";") if one.strip()] for field in ("to", "cc"))
    date: datetime = parse_date(found["date"], ignoretz=True).replace(tzinfo=host.date.tzinfo)
    sender, subject, body = _address(found["sender"]), found["subject"].strip(), host.body[found.end() :].lstrip()
    # Half are read from the first recipient's seat, and half from any of the first few.
    seats, lot = (to + cc)[:_SEATS], crc32(name.encode())
    owner = tuple(seats[lot // 2 % len(seats) if lot % 2 else 0 :][:1]) if seats else ()
    headers = f"Message-ID: <{name}>\nDate: {format_datetime(date)}\nFrom: {sender}\nTo: {', '.join(to)}\n"
    raw = f"{headers}Cc: {', '.join(cc)}\nSubject: {subject}\nContent-Type: text/plain; charset=latin-1\n\n{body}"
    return PoolMessage(name, host.mailbox, False, date, sender, to, cc, "", subject, body, owner, raw.encode("latin-1"))


def originals(pool: list[PoolMessage]) -> Iterator[PoolMessage]:
    """Each once, unless the pool holds it anyway. The second that message ID quotes is called `ID#2`."""
    seen = {"", *map(_key, pool)}
    for host in pool:
        for number, found in enumerate(_QUOTE.finditer(host.body), 1):
            try:
                message = _original(found, f"{host.id}#{number}", host)
            except ParserError:
                continue
            if message.owner and message.sender not in message.owner and (key := _key(message)) not in seen:
                seen.add(key)
                yield message
