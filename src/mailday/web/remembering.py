"""What pages have worked out, kept until the version changes."""

from collections.abc import Callable
from datetime import date

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds.events import DAYS_AHEAD
from mailday.app.workspace import Workspace
from mailday.core.settings import Settings
from mailday.web.visit import Values


class Memory:
    def __init__(self, version: str) -> None:
        self.version = version
        self.pages: dict[str, Values] = {}  # by address
        self.agenda: Agenda | None = None


class RememberingWorkspace(Workspace):
    """With a `memory` it is for reading alone, and shares the everyday agenda with other requests."""

    def __init__(self, settings: Settings, on_warning: Callable[[str], None]) -> None:
        super().__init__(settings, on_warning)
        self.memory: Memory | None = None

    def agenda(self, *days: date, closed_since: date | None = None) -> Agenda:
        today = self.settings.clock().date()
        if not self.memory or closed_since or not all(0 <= (day - today).days <= DAYS_AHEAD for day in days):
            return super().agenda(*days, closed_since=closed_since)
        self.memory.agenda = self.memory.agenda or super().agenda()
        return self.memory.agenda
