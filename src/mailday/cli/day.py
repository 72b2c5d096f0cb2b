"""The plan."""

import click

from mailday.app import views
from mailday.cli.command import Run, command
from mailday.cli.plans import show_plan


@command("plan", "mailday plan today\nmailday plan friday --json")
@click.argument("day", default="today")
@click.option("--all", "unfold", is_flag=True, help="Fold nothing into a count.")
def plan(run: Run, day: str, unfold: bool) -> None:
    """Show what to act on, in order.

    DAY is today, tomorrow, a weekday or an ISO date.
    """
    made = views.plan(run.workspace, day)
    if not made.items and run.say_if_empty() and not run.json:
        return
    if run.json:
        run.emit([made])
    else:
        show_plan(run.screen, made, unfold=unfold)
