"""A made-up week through the real pipeline."""

from mailday.app import views
from mailday.app.demo import demo_workspace
from mailday.cli.command import Run, command
from mailday.cli.plans import show_plan


@command("demo", "mailday demo")
def demo(run: Run) -> None:
    """Plan a made-up day. Touches none of your data."""
    with demo_workspace(run.settings) as (workspace, report):
        plan = views.plan(workspace)
    if run.json:
        run.emit([plan])
        return
    run.screen.paragraph(f"A made-up week: {report.messages} messages and a calendar, read as yours would be.", "quiet")
    run.screen.blank()
    show_plan(run.screen, plan, plan.date)
    run.screen.blank()
    run.screen.paragraph("Now with your own: `mailday init`, or `mailday import PATH` for files.", "quiet")
