"""Mailday: what to act on today, in what order. The names here are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mailday.agenda.plan import build_daily_plan
    from mailday.app.facade import Mailday, recommend
    from mailday.core.errors import MaildayError
    from mailday.core.records import (
        Action,
        Bill,
        Contact,
        DailyPlan,
        DateMention,
        Event,
        Focus,
        ImportReport,
        PlanItem,
        Recommendation,
        Skipped,
        Slot,
        Suggestion,
        Task,
        ToolCall,
        Triage,
    )
    from mailday.text.dates import find_dates

__all__ = [
    "Action",
    "Bill",
    "Contact",
    "DailyPlan",
    "DateMention",
    "Event",
    "Focus",
    "ImportReport",
    "Mailday",
    "MaildayError",
    "PlanItem",
    "Recommendation",
    "Skipped",
    "Slot",
    "Suggestion",
    "Task",
    "ToolCall",
    "Triage",
    "build_daily_plan",
    "find_dates",
    "recommend",
]

_MODULES = {
    "Mailday": "app.facade",
    "MaildayError": "core.errors",
    "build_daily_plan": "agenda.plan",
    "find_dates": "text.dates",
    "recommend": "app.facade",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that the command line starts quickly."""
        if name not in __all__:
            raise AttributeError(f"module 'mailday' has no attribute {name!r}")
        return getattr(import_module(f"mailday.{_MODULES.get(name, 'core.records')}"), name)

    def __dir__() -> list[str]:
        return __all__
