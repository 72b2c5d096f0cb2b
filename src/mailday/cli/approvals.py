"""Approving, which is the only way to a write on a server."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.app.decisions import deciding
from mailday.app.queries import decided, lookup
from mailday.cli.command import Run, command
from mailday.cli.status_verbs import report
from mailday.core.phrasing import count, printable, shorten
from mailday.core.records import Skipped

if TYPE_CHECKING:
    from mailday.app.sync.steps import Step

dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would be written; write nothing.")
_ids = click.argument("ids", nargs=-1, required=True, metavar="ID...")

_MOST_NAMED = 3
_NOUNS = {"todo": "to-do", "list": "to-do list"}
_LEFT = "Left {} alone on {}: it was changed or removed elsewhere."
_SAID = {
    ("put", "planned"): "Would write {} to {}.",
    ("put", "done"): "Wrote {} to {}.",
    ("remove", "planned"): "Would remove {} from {}.",
    ("remove", "done"): "Removed {} from {}.",
    ("put", "left"): _LEFT,
    ("remove", "left"): _LEFT,
}


def show_steps(run: Run, steps: Sequence["Step"]) -> None:
    for (account, fault), failed in Counter((step.account, step.fault) for step in steps if step.fault).items():
        run.skip(Skipped(f"{count(failed, 'write')} to {account}", f"{fault} The next sync tries again."))
    made = [step for step in steps if not step.fault]
    alike = Counter((step.account, step.action, step.kind, step.outcome) for step in made)
    for step in made:
        group = step.account, step.action, step.kind, step.outcome
        many = alike[group] > _MOST_NAMED and step.outcome != "planned"
        if group in alike:  # a group that is told as a count is told once
            noun = _NOUNS.get(step.kind, step.kind)
            what = count(alike.pop(group), noun) if many else f"the {noun} “{shorten(step.title, 60)}”"
            click.echo(printable(_SAID[step.action, step.outcome].format(what, step.account)), err=run.json)


def carry_out(run: Run, outcome: deciding.Outcome, dry_run: bool) -> None:
    from mailday.app.sync import writing

    workspace = run.workspace
    if dry_run:
        steps = writing.reconcile(workspace, dry_run=True, extra=outcome[0])
        if run.json:
            run.emit(steps)
        elif steps:
            show_steps(run, steps)
        else:
            run.screen.paragraph("Nothing would be written to a server.")
        return
    tell_of(run, deciding.commit(workspace, outcome))
    show_steps(run, writing.reconcile(workspace))


def tell_of(run: Run, outcome: deciding.Outcome) -> None:
    from mailday.app.decisions import drafts

    decision, records = outcome
    if run.json and not records:
        run.emit([decided.entry_of(decision)])
    report(run, outcome)
    for path, _ in drafts.files_of(run.workspace, decision):
        click.echo(f"Open this draft in your mail program: {path}", err=run.json)


@command("approve", "mailday suggestions approve s4k9")
@_ids
@dry_run_option
def approve_replies(run: Run, ids: Sequence[str], dry_run: bool) -> None:
    """Save suggested replies as drafts. Nothing is sent.

    A draft goes to Drafts in the account that holds its thread, or else to a file.
    """
    from mailday.app.decisions import approving

    carry_out(
        run, approving.replies(run.workspace, lookup.find_of_kind(run.workspace, ids, TrackedSuggestion)), dry_run
    )


@command("delegate", "mailday tasks delegate t4k9 Meg --due friday")
@click.argument("id")
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@click.option("--due", metavar="WHEN", help="When you want it back; default: its due date.")
@click.option("--note", default="", metavar="TEXT", help="More words for the forward.")
@dry_run_option
def delegate(run: Run, id: str, name: Sequence[str], due: str | None, note: str, dry_run: bool) -> None:
    """Hand a task over: draft the forward, and wait for it.

    NAME is somebody in your mail, or an address. The draft is saved as an approved reply is. Nothing is sent.
    """
    from mailday.app.decisions import delegating
    from mailday.app.queries.typed_dates import read_when

    (tracked,) = lookup.find_of_kind(run.workspace, [id], TrackedTask)
    when, who = read_when(due, run.settings, deadline=True) if due else None, " ".join(name).removeprefix("to ")
    carry_out(run, delegating.delegate(run.workspace, tracked, who, when, note), dry_run)


@command("approve", "mailday events approve e4k9")
@_ids
@click.option("--calendar", metavar="NAME", help="Which calendar, if you have several.")
@dry_run_option
def approve_events(run: Run, ids: Sequence[str], calendar: str | None, dry_run: bool) -> None:
    """Confirm events, and book them in your CalDAV calendar.

    Nobody is invited or answered.
    """
    from mailday.app.decisions import approving

    carry_out(
        run, approving.events(run.workspace, lookup.find_of_kind(run.workspace, ids, TrackedEvent), calendar), dry_run
    )
