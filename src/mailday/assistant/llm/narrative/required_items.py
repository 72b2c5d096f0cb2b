"""What a narrative may not leave out."""

from mailday.agenda.plan import folded
from mailday.agenda.planned import Planned, RankedDay
from mailday.core.records import PlanItem
from mailday.core.times import DAY


def is_urgent(one: Planned, plan: RankedDay) -> bool:
    item = one.item
    if item.overdue or one.is_doubtful:
        return True
    if item.kind == "bill" and item.when:
        return item.when.toordinal() <= (plan.date + DAY).toordinal()
    return one.is_pressing


def duties(plan: RankedDay) -> tuple[list[PlanItem], list[PlanItem]]:
    """The items to name, and the older overdue items of a long plan, for which a count may stand."""
    shown = {one.item.id for one in folded(plan)[0]}
    urgent = [one.item for one in plan.planned if is_urgent(one, plan)]
    return [item for item in urgent if item.id in shown], [item for item in urgent if item.id not in shown]
