"""A made-up week through the real pipeline."""

import click

from mailday.app.queries import views
from mailday.app.setup.demo import demo_workspace
from mailday.cli import web
from mailday.cli.command import Run, command
from mailday.cli.plan_screen import show_plan
from mailday.core.settings import OPTIONS


@command("demo", "mailday demo\nmailday demo --web")
@click.option("--web", "as_page", is_flag=True, help="Show it as a web page.")
@web.port_option
@web.browser_option
def demo(run: Run, as_page: bool, port: int, no_browser: bool) -> None:
    """Plan a made-up day. Touches none of your data."""
    with demo_workspace(run.settings) as (workspace, report):
        if as_page:
            web.serve(run, lambda: (workspace.settings, dict.fromkeys(OPTIONS, "the demo")), port, no_browser)
            return
        plan = views.plan(workspace)
    if run.json:
        run.emit([plan.public()])
        return
    run.screen.paragraph(f"A made-up week: {report.messages} messages and a calendar, read as yours would be.", "quiet")
    run.screen.blank()
    show_plan(run.screen, plan, plan.date)
    run.screen.blank()
    run.screen.paragraph("Now with your own: `mailday init`, or `mailday import PATH` for files.", "quiet")
