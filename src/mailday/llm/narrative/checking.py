"""Holds a narrative against the plan."""

from datetime import datetime

from mailday.llm.narrative.duties import duties
from mailday.records import DailyPlan


def faults(text: str, plan: DailyPlan, now: datetime) -> list[str]:
    """Why the text may not be shown. Only the plan's summary and its titles pass."""
    missing = [item for item in duties(plan)[0] if item.title not in text]
    rest = text.replace(plan.summary, "")
    for item in plan.items:
        rest = rest.replace(item.title, "")
    unknown = ["it says more than the plan"] if rest.strip(" .,") or not text.strip() else []
    return unknown + [f"it leaves out “{item.title}”" for item in missing]
