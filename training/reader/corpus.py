"""Labelled mail, parsed as Mailday parses it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path
from typing import Any
from zlib import crc32

from msgspec.structs import replace

from mailday.core.records import Contact
from mailday.mail.message import Forward, Message
from mailday.mail.parse import parse
from mailday.mail.subjects import is_forward
from training.labelling.originals import originals
from training.labelling.pool import read_pool

LABELS = Path(__file__).parents[1] / "labels"
# These mailboxes mix the mail of namesakes, so their labels say nothing sure about the owner.
_SHARED_MAILBOXES = frozenset({"hodge-j", "taylor-m", "dean-c", "campbell-l"})
_ONE_IN = 14  # of the mailboxes and of the written messages is left out, to choose thresholds on


@dataclass(frozen=True)
class Labelled:
    message: Message
    addresses: tuple[str, ...]  # the owner's
    body: str  # what the label's offsets count in
    label: dict[str, Any]
    source: str  # a mailbox, or the language of written mail
    part: str  # train, left-out or held-out
    knows_owner: bool = True


def read_labels(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _part(name: str) -> str:
    return "train" if crc32(name.encode()) % _ONE_IN else "left-out"


def real_mail(pool: Path) -> Iterator[Labelled]:
    labels = {label["id"]: label for path in sorted(LABELS.glob("pool/[0-9]*.jsonl")) for label in read_labels(path)}
    held_out = {label["id"]: label for label in read_labels(LABELS / "pool/held-out.jsonl")}
    messages = read_pool(pool)
    for known in (*messages, *originals(messages)):
        if label := labels.get(known.id) or held_out.get(known.id):
            own, part = known.owner, "held-out" if known.id in held_out else _part(known.mailbox)
            is_mixed = known.mailbox in _SHARED_MAILBOXES and "#" not in known.id
            is_sure = bool(own) and not is_mixed and known.sent == (known.sender in own)
            yield Labelled(parse(known.raw), own, known.body, label, known.mailbox, part, is_sure)


def written_mail(name: str = "*") -> Iterator[Labelled]:
    for path in sorted(LABELS.glob(f"written/{name}.jsonl")):
        for label in read_labels(path):
            owner = next(name for name in (label["from"], *label["to"], *label["cc"]) if name.startswith("*"))
            address = re.findall(r"[^\s<>*]+@[^\s<>]+", owner)[-1].lower()
            part = _part(label["subject"] + label["body"])
            yield Labelled(_as_message(label), (address,), label["body"], label, label["language"], part)


def _as_message(label: dict[str, Any]) -> Message:
    mail = EmailMessage()
    for field, people in (("From", [label["from"]]), ("To", label["to"]), ("Cc", label["cc"])):
        if people:
            mail[field] = ", ".join(re.sub(r"^\*?([^<]*?) *<", r'"\1" <', name).lstrip("*") for name in people)
    mail["Subject"] = label["subject"]
    mail["Date"] = format_datetime(datetime.fromisoformat(label["date"]).replace(hour=7, tzinfo=UTC))
    mail.set_content(label["body"])
    message = parse(bytes(mail))
    writer, _, quoted = label.get("quoted", "").partition(": ")
    if quoted and is_forward(message.subject):
        return replace(message, forward=Forward(Contact(writer), "", quoted))
    return replace(message, history=quoted) if quoted else message
