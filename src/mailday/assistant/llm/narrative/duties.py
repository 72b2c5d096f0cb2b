"""What a narrative may not leave out."""

from datetime import datetime

from mailday.agenda.plan import folded, is_doubtful, is_pressing
from mailday.core.records import DailyPlan, PlanItem
from mailday.core.times import DAY


def is_urgent(item: PlanItem, plan: DailyPlan) -> bool:
    if item.overdue or is_doubtful(item):
        return True
    if item.kind == "bill" and item.when:
        return (item.when.date() if isinstance(item.when, datetime) else item.when) <= plan.date + DAY
    return item.kind == "task" and is_pressing(item)


def duties(plan: DailyPlan) -> tuple[list[PlanItem], list[PlanItem]]:
    """The items to name, and the older overdue items of a long plan, for which a count may stand."""
    shown = {item.id for item in folded(plan)[0]}
    urgent = [item for item in plan.items if is_urgent(item, plan)]
    return [item for item in urgent if item.id in shown], [item for item in urgent if item.id not in shown]
