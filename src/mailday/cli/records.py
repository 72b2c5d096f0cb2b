"""The groups of records, with their lists and verbs."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from mailday.app.queries import views
from mailday.cli import approvals, edits, record_rows, status_verbs
from mailday.cli.command import Group, Run

T = TypeVar("T")

tasks = Group("tasks", help="What you have to do.", example="mailday tasks list")
bills = Group("bills", help="What you have to pay.", example="mailday bills list")
events = Group("events", help="Your calendar.", example="mailday events list")
followups = Group("followups", help="What you are waiting for.", example="mailday followups list")
suggestions = Group("suggestions", help="Replies and notices that wait for you.", example="mailday suggestions list")

_all = click.option("--all", "everything", is_flag=True, help="Include those that are closed.")


def _show(run: Run, records: Sequence[T], show: Callable[[Run, T], None], none: str) -> None:
    if not records and run.say_if_empty():
        return
    if run.json:
        run.emit(records)
    elif not records:
        run.screen.paragraph(none)
    else:
        for record in records:
            show(run, record)


@tasks.command("list", example="mailday tasks list --all")
@_all
def list_tasks(run: Run, everything: bool) -> None:
    """List open tasks, soonest first."""
    _show(run, views.tasks(run.workspace, everything=everything), record_rows.show_task, "No open tasks.")


@followups.command("list", example="mailday followups list")
@_all
def list_followups(run: Run, everything: bool) -> None:
    """List the answers and payments that you wait for."""
    found = views.tasks(run.workspace, waiting=True, everything=everything)
    _show(run, found, record_rows.show_task, "You are waiting for nobody.")


@bills.command("list", example="mailday bills list")
@_all
def list_bills(run: Run, everything: bool) -> None:
    """List open bills and coming automatic payments."""
    _show(run, views.bills(run.workspace, everything=everything), record_rows.show_bill, "No open bills.")


@events.command("list", example="mailday events list --from monday --to 2026-04-30")
@click.option("--from", "first", metavar="DAY", help="The first day; default: today.")
@click.option("--to", "last", metavar="DAY", help="The last day; default: 30 days on.")
@_all
def list_events(run: Run, first: str | None, last: str | None, everything: bool) -> None:
    """List events, with dated tasks and bills among them."""
    start, end = (views.day_named(day, run.settings) if day else None for day in (first, last))
    _show(
        run,
        views.events(run.workspace, start, end, everything=everything),
        record_rows.show_event,
        "No events in those days.",
    )


@suggestions.command("list", example="mailday suggestions list")
@_all
def list_suggestions(run: Run, everything: bool) -> None:
    """List the suggestions, each with its text."""
    from mailday.app.queries import suggesting

    _show(
        run,
        suggesting.suggestions(run.workspace, everything=everything),
        record_rows.show_suggestion,
        "No suggestions.",
    )


for _group, _commands in (
    (
        tasks,
        [
            edits.add_task,
            edits.edit_task("task"),
            approvals.delegate,
            *status_verbs.of("task", "start", "done", "drop", "snooze", "reopen"),
        ],
    ),
    (
        followups,
        [
            edits.add_followup,
            edits.edit_task("followup"),
            *status_verbs.of("followup", "done", "drop", "snooze", "reopen"),
        ],
    ),
    (bills, [edits.add_bill, edits.edit_bill, *status_verbs.for_bills(), *status_verbs.of("bill", "snooze", "reopen")]),
    (events, [edits.add_event, edits.edit_event, approvals.approve_events, *status_verbs.of("event", "drop")]),
    (
        suggestions,
        [
            edits.edit_suggestion,
            edits.redraft,
            status_verbs.draft,
            approvals.approve_replies,
            *status_verbs.of("suggestion", "dismiss"),
        ],
    ),
):
    for _command in _commands:
        _group.add_command(_command)
