"""Commands that work on any record or message, and the journal of them."""

from typing import get_args

import click

from mailday.app.decisions import deciding
from mailday.app.queries import decided, lookup
from mailday.app.sync import writing
from mailday.cli import approvals, record_rows, status_verbs
from mailday.cli.command import Run, command
from mailday.core.phrasing import sentence
from mailday.core.records import Category

done, snooze, drop = status_verbs.of(None, "done", "snooze", "drop")


@command("correct", "mailday correct m7d2 --category marketing\nmailday correct t4k9 --no-reply")
@click.argument("id")
@click.option(
    "--category",
    type=click.Choice(get_args(Category), case_sensitive=False),
    metavar="NAME",
    help=f"One of: {', '.join(get_args(Category))}.",
)
@click.option("--priority", type=click.IntRange(0, 100), metavar="NUMBER", help="From 0 to 100.")
@click.option("--needs-reply/--no-reply", default=None, help="Whether someone waits for your answer.")
def correct(run: Run, id: str, category: Category | None, priority: int | None, needs_reply: bool | None) -> None:
    """Correct a message's triage. Like mail follows.

    ID is a message, or a record that it made.
    """
    from mailday.app.decisions import correcting

    result = correcting.correct(run.workspace, lookup.find_mail(run.workspace, id), category, priority, needs_reply)
    if run.json:
        run.emit([result.triage])
    else:
        status_verbs.report(run, (result.decision, []))
    if result.also:
        run.remark(result.also)
    if result.bullet:
        run.remark("You have corrected this sender like this before. To make it a rule:")
        click.echo(f"  mailday rules add '{result.bullet}'", err=True)


@command("undo", "mailday undo\nmailday undo 12")
@click.argument("number", type=int, required=False)
def undo(run: Run, number: int | None) -> None:
    """Take back your last decision, or any other.

    NUMBER is from `mailday history`.
    """
    decision = deciding.undo(run.workspace, number)
    if run.json:
        run.emit([decided.entry_of(decision)])
    else:
        run.screen.paragraph(sentence(f"undone: {decision.summary}"))
    approvals.show_steps(run, writing.after_undo(run.workspace, decision))


@command("history", "mailday history --all")
@click.option("--all", "everything", is_flag=True, help="Not only the last 20.")
def history(run: Run, everything: bool) -> None:
    """List your decisions, newest first."""
    entries = decided.history(run.workspace)
    if run.json:
        run.emit(entries)
        return
    for entry in entries if everything else entries[:20]:
        at = entry.at.astimezone(run.settings.tz)
        cells = [(str(entry.number), 6, "strong"), record_rows.moment_cell(at, "quiet")]
        run.screen.row(
            cells, "(undone) " * entry.undone + entry.summary, id=entry.ids[0] if len(entry.ids) == 1 else ""
        )
    if not entries:
        run.screen.paragraph("You have decided nothing yet.")
