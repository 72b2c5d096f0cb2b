"""What came of one write."""

from typing import Literal

from msgspec import Struct

from mailday.core.accounts import WriteKind

Outcome = Literal["planned", "done", "left", "failed"]  # left: it was changed elsewhere


class Step(Struct, frozen=True):
    account: str
    action: Literal["put", "remove"]
    kind: WriteKind
    title: str
    outcome: Outcome
    fault: str | None = None
