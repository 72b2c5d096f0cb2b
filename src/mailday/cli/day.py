"""The plan and the brief."""

import click
from msgspec import to_builtins

from mailday.agenda.planned import RankedWeek
from mailday.app.queries import health, views
from mailday.cli.command import Run, command
from mailday.cli.plan_screen import show_plan, show_ranked
from mailday.core.times import full_words

_narrative = click.option("--narrative", is_flag=True, help="Let your model word it. Its facts are checked.")
area_option = click.option("--area", metavar="NAME", help="Leave out the other areas, such as work or home.")


@command("plan", "mailday plan today\nmailday plan friday --json")
@click.argument("day", default="today")
@click.option("--all", "unfold", is_flag=True, help="Fold nothing into a count.")
@_narrative
@area_option
def plan(run: Run, day: str, unfold: bool, narrative: bool, area: str | None) -> None:
    """Show what to act on, in order.

    DAY is today, tomorrow, a weekday, an ISO date, or week.
    """
    warn_of_accounts(run)
    if day.lower() == "week":
        if narrative:
            raise click.UsageError("--narrative is for one day.", click.get_current_context())
        _show_week(run, views.week(run.workspace, area), unfold)
        return
    made = views.plan(run.workspace, day, area)
    if not made.planned and run.say_if_empty() and not run.json:
        return
    words = None
    if narrative:
        from mailday.app.queries import briefing, narrating

        words = narrating.narrative(run.workspace, made) or briefing.computed_headline(run.workspace, made, area)
    if run.json:
        run.emit([to_builtins(made.public()) | {"narrative": words} if narrative else made.public()])
    else:
        show_plan(run.screen, made, run.settings.clock().date(), unfold=unfold, narrative=words)


def warn_of_accounts(run: Run) -> None:
    for warning in health.warnings(run.workspace):
        if run.json:
            run.remark(warning)
        else:
            run.screen.paragraph(warning, "alarm")


def _show_week(run: Run, week: RankedWeek, unfold: bool) -> None:
    if run.json:
        run.emit([week.public()])
    elif not run.say_if_empty():
        run.screen.paragraph(f"The week from {full_words(week.date)}", "strong")
        run.screen.paragraph(week.summary)
        for day in week.days:
            if day.planned:
                run.screen.heading(full_words(day.date))
                show_ranked(run.screen, day, week.date, unfold=unfold)


@command("brief", "mailday brief\nmailday brief --format html > today.html")
@click.option(
    "--format", "form", type=click.Choice(["text", "markdown", "html", "json"]), default="text", help="Default: text."
)
@click.option("--all", "unfold", is_flag=True, help="Fold nothing into a count.")
@_narrative
@area_option
def brief(run: Run, form: str, unfold: bool, narrative: bool, area: str | None) -> None:
    """Show the morning brief: the plan, and what else to know."""
    from mailday.app.queries import briefing

    (made, ranked, _), screen = briefing.brief_and_plan(run.workspace, area), run.screen
    if narrative:
        from mailday.app.queries import narrating

        made = narrating.with_headline(run.workspace, made, ranked)
    if run.json or form == "json":
        run.emit([made])
    elif form != "text":
        from mailday.app.queries import documents

        write = documents.html if form == "html" else documents.markdown
        click.echo(write(made, ranked, unfold=unfold).encode(), nl=False)
    elif not run.say_if_empty():
        screen.paragraph(f"{full_words(made.date)} {made.date.year}", "strong")
        warn_of_accounts(run)
        screen.paragraph(made.headline)
        if made.plan.items:
            screen.heading(f"Today: {made.plan.summary.rstrip('.')}")
            show_ranked(screen, ranked, made.date, unfold=unfold)
        for section in briefing.sections(made, unfold=unfold):
            screen.heading(section.title)
            for line in section.lines:
                screen.row([("", 2, ""), (line.when, 8, "strong")], line.title, line.detail, line.id)
            if section.more:
                screen.paragraph(f"+ {section.more} more (--all shows them)", "quiet", indent=10)
        if closing := briefing.closing(made):
            screen.blank()
            screen.paragraph(closing, "quiet")
