"""Mailday: what to act on today, in what order. The names here are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mailday.agenda.plan import build_daily_plan
    from mailday.app.facade import Mailday, recommend
    from mailday.errors import MaildayError
    from mailday.language.dates import find_dates
    from mailday.records import (
        Action,
        Bill,
        Contact,
        DailyPlan,
        DateMention,
        Event,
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

__all__ = [
    "Action",
    "Bill",
    "Contact",
    "DailyPlan",
    "DateMention",
    "Event",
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
    "MaildayError": "errors",
    "build_daily_plan": "agenda.plan",
    "find_dates": "language.dates",
    "recommend": "app.facade",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that the command line starts quickly."""
        if name not in __all__:
            raise AttributeError(f"module 'mailday' has no attribute {name!r}")
        return getattr(import_module(f"mailday.{_MODULES.get(name, 'records')}"), name)

    def __dir__() -> list[str]:
        return __all__
