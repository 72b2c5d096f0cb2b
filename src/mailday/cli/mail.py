"""Commands that read mail: import, triage and extract."""

import sys
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

import click
from msgspec import to_builtins

from mailday.app.mail import inspecting
from mailday.app.mail.workers import all_cores
from mailday.app.sync.importing import Import
from mailday.cli.command import Run, command
from mailday.cli.terminal import progress
from mailday.core.phrasing import count, money, series, shorten
from mailday.core.records import URGENT, Action, Triage
from mailday.core.times import full_words
from mailday.mail.files import total_size
from mailday.reader.reading import Mail
from mailday.text.names import full_name
from mailday.triage.judge import Judge

_RECENT = timedelta(days=7)
_MOST_LISTED = 200


def _paths(*, required: bool) -> Callable[[Any], Any]:
    return click.argument(
        "paths", nargs=-1, required=required, metavar="PATH...", type=click.Path(path_type=Path, readable=False)
    )


def _say_who(run: Run, addresses: tuple[str, ...]) -> None:
    if not addresses:
        run.remark("The mail does not show which address is yours. Set MAILDAY_ME or `me` in config.toml.")
    elif not run.settings.me:
        run.remark(f"You seem to be {series(addresses)}. If not, set MAILDAY_ME or `me` in config.toml.")


@command("import", "mailday import ~/Maildir takeout.mbox work.ics")
@_paths(required=True)
def import_(run: Run, paths: tuple[Path, ...]) -> None:
    """Read mail and calendar files into the store.

    A PATH is an .eml, mbox, Maildir, .emlx, .msg or .ics, or a folder of these. Importing again adds only what is new.
    """
    with progress("Reading", lambda: total_size(paths)) as advance:
        report = Import(run.workspace, advance, all_cores()).paths(paths)
    for skipped in report.skipped:
        run.skip(skipped)
    if report.messages:
        _say_who(run, report.me)
    if run.json:
        run.emit([report])
    elif report.messages or report.known or report.events:
        parts = [count(report.messages, "new message")] * bool(report.messages or report.known)
        parts += [count(report.events, "calendar event")] * bool(report.events)
        copies = (
            f" {count(report.known, 'more was a copy', 'more were copies')} of mail already read."
            if report.known
            else ""
        )
        run.screen.paragraph(f"Read {series(parts)}.{copies} Next: `mailday plan today`.")
    else:
        run.screen.paragraph("Found no mail and no events there.")


def _judge(run: Run, paths: tuple[Path, ...]) -> Judge:
    judge = inspecting.judge_for_files(run.workspace, paths)
    _say_who(run, judge.me.addresses)
    return judge


def _heading(mail: Mail) -> str:
    return f"{full_name(mail.message.author) or 'Unknown sender'}: {mail.message.subject or '(no subject)'}"


@command("triage", "mailday triage ~/Maildir\nmailday triage --json")
@_paths(required=False)
def triage(run: Run, paths: tuple[Path, ...]) -> None:
    """Sort received mail by your rules. Stores nothing.

    With no PATH: the last week's stored mail, or all of it with --json.
    """
    workspace = run.workspace
    if not paths and run.say_if_empty():
        return
    judge = _judge(run, paths) if paths else workspace.judge()
    with progress(
        "Reading", lambda: total_size(paths), wanted=bool(paths) and not (run.json and sys.stdout.isatty())
    ) as advance:
        since = None if run.json else run.settings.clock() - _RECENT
        mails = (
            inspecting.file_mails(workspace, paths, judge.me.addresses, run.skip, advance, all_cores())
            if paths
            else inspecting.stored_mails(workspace, since)
        )
        results = inspecting.triaged(judge, inspecting.assisted(workspace, judge, mails) if paths else mails)
        if run.json:
            run.emit(result for _, result in results)
            return
        now = run.settings.clock()
        rows = [(result, shorten(_heading(mail), 110)) for mail, result in results if paths or mail.reading.at <= now]
    _show_triage(run, rows, "in these files" if paths else "in the last 7 days")


def _show_triage(run: Run, rows: list[tuple[Triage, str]], where: str) -> None:
    rows.sort(key=lambda row: -row[0].priority)
    for result, heading in rows[:_MOST_LISTED]:
        cells = [
            (str(result.priority), 4, "alarm" if result.priority >= URGENT else "strong"),
            (result.category, 16, "event"),
            ("reply" if result.needs_reply else "", 6, "bill"),
        ]
        run.screen.row(cells, heading, result.reason)
    if rows:
        run.screen.blank()
    kinds = series([f"{seen} {name}" for name, seen in Counter(result.category for result, _ in rows).most_common()])
    cut = f" The first {_MOST_LISTED} are shown; --json gives all." if len(rows) > _MOST_LISTED else ""
    run.screen.paragraph(f"{count(len(rows), 'received message')} {where}{f': {kinds}' if kinds else ''}.{cut}")


@command("extract", "mailday extract invoice.eml --json")
@_paths(required=True)
def extract(run: Run, paths: tuple[Path, ...]) -> None:
    """Show what each message asks for. Stores nothing."""
    judge = _judge(run, paths)
    with progress("Reading", lambda: total_size(paths), wanted=not sys.stdout.isatty()) as advance:
        mails = inspecting.file_mails(run.workspace, paths, judge.me.addresses, run.skip, advance, all_cores())
        results = inspecting.extracted(judge, inspecting.assisted(run.workspace, judge, mails))
        if run.json:
            run.emit(
                {"email_id": mail.message.id, "actions": list(map(_action_json, actions))} for mail, actions in results
            )
            return
        for mail, actions in results:
            run.screen.paragraph(_heading(mail), "strong")
            for action in actions:
                _show_action(run, action)


def _action_json(action: Action) -> dict[str, object]:
    fields: dict[str, object] = to_builtins(action)
    about_money = action.type == "invoice" or action.payee is not None
    return {
        key: value
        for key, value in fields.items()
        if about_money or key not in ("payee", "number", "amount", "currency")
    }


def _show_action(run: Run, action: Action) -> None:
    facts = [money(action.amount, action.currency)] if action.payee else []
    facts += [full_words(date.start) for date in action.dates if date.start]
    if action.type == "info":
        run.screen.row([("", 2, ""), ("info", 10, "quiet")], "Nothing to do", "; ".join(facts))
    else:
        detail = "; ".join([*facts, f"“{shorten(action.description, 200)}”"])
        run.screen.row([("", 2, ""), (action.type, 10, "task")], action.title, detail)
