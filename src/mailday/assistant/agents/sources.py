"""What the agents may read. Nothing here can change a record."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Protocol

from msgspec import Struct

from mailday.agenda.agenda import Agenda
from mailday.agenda.focus.day import FocusDay
from mailday.agenda.planned import RankedDay
from mailday.assistant.agents.periods import AskedPeriod
from mailday.core.settings import Settings


class FoundMail(Struct, frozen=True):
    id: str
    date: datetime
    sender: str
    subject: str
    excerpt: str


class AgentSources(Protocol):
    """Its methods are called from several threads at once."""

    @property
    def settings(self) -> Settings: ...

    def agenda(self, *days: date) -> Agenda:
        """The records, with the events of the coming weeks and of `days`."""

    def plan(self, day: date) -> RankedDay: ...

    def focus(self, day: date) -> FocusDay: ...

    def search(self, words: Sequence[str], sender: str, period: AskedPeriod | None, limit: int) -> list[FoundMail]:
        """Newest first, and none that is dated after the clock."""

    def mail_id(self, key: int) -> str: ...

    def text_of(self, id: str) -> str:
        """The text of a message, or of the one that a record came from."""
