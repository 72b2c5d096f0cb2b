"""What the user decided. These types are stored: add fields with defaults, and never rename or remove one."""

from datetime import datetime
from typing import Any

from msgspec import Struct, field


class Target(Struct, frozen=True, omit_defaults=True):
    kind: str  # task, bill, event, suggestion, payee or message
    anchors: tuple[int, ...]
    values: dict[str, Any]  # the fields that were set, as JSON
    snapshot: dict[str, Any] = field(default_factory=dict)  # the record as it stood, shown if no anchor survives
    messages: tuple[int, ...] = ()
    uid: str = ""  # of an event from iCalendar


class Decision(Struct, frozen=True, omit_defaults=True):
    at: datetime
    verb: str
    summary: str
    targets: tuple[Target, ...] = ()
    number: int = 0
    undone: bool = False
    redoes: int = 0  # the number of the undone decision that it makes again
