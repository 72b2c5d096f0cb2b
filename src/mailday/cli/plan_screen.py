"""A plan on the screen."""

from collections.abc import Sequence
from datetime import date, datetime

from mailday.agenda.kinds import NOUNS
from mailday.agenda.plan import folded
from mailday.agenda.planned import RankedDay
from mailday.cli.terminal import Screen
from mailday.core.records import PlanItem
from mailday.core.times import full_words, short_words


def show_plan(
    screen: Screen, plan: RankedDay, today: date, *, unfold: bool = False, narrative: str | None = None
) -> None:
    screen.paragraph(f"{full_words(plan.date)} {plan.date.year}", "strong")
    screen.paragraph(plan.summary)
    if plan.planned and narrative:
        screen.blank()
        screen.paragraph(narrative)
    if plan.planned:
        screen.blank()
    show_ranked(screen, plan, today, unfold=unfold)


def show_ranked(screen: Screen, plan: RankedDay, today: date, *, unfold: bool) -> None:
    shown, counts = (list(plan.planned), []) if unfold else folded(plan)
    _show_items(screen, [one.item for one in shown], plan.date, today)
    if counts:
        screen.blank()
    for line in counts:
        screen.paragraph(f"+ {line} (--all shows them)", "quiet")


def _show_items(screen: Screen, items: Sequence[PlanItem], day: date, today: date) -> None:
    for item in items:
        all_day = item.kind == "event" and not isinstance(item.when, datetime)
        when = "all day" if all_day else short_words(item.when, day if isinstance(item.when, datetime) else today)
        cells = [
            ("!" if item.overdue else "", 2, "alarm"),
            (when, 8, "alarm" if item.overdue else "strong"),
            (NOUNS[item.kind], 10, item.kind),
        ]
        screen.row(cells, item.title, item.detail, item.id)
