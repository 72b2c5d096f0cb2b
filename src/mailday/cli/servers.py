"""Commands that talk to servers: sync, watch and doctor."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from mailday.cli.approvals import dry_run_option, show_steps
from mailday.cli.command import Run, command
from mailday.cli.terminal import progress
from mailday.core.phrasing import count, printable, series
from mailday.core.records import Skipped

if TYPE_CHECKING:
    from mailday.app.sync.syncing import SyncReport


_MOST_NAMED = 3


def run_sync(run: Run, names: Sequence[str], *, older: bool, dry_run: bool = False) -> list["SyncReport"]:
    from mailday.app.mail.workers import all_cores
    from mailday.app.queries import decided
    from mailday.app.sync.syncing import Sync

    sync = Sync(run.workspace, lambda label, total: progress(label, lambda: total, wanted=total > 0), all_cores())
    before = decided.latest_number(run.workspace)
    reports = sync.run(names, older_at_most=None if older else 0, dry_run=dry_run)
    for report in reports:
        _show(run, report)
    if taken := [entry.summary for entry in decided.since(run.workspace, before)]:
        told = series(taken) if len(taken) <= _MOST_NAMED else f"made {len(taken)} decisions: see `mailday history`"
        click.echo(printable(f"Elsewhere, you {told}."), err=run.json)
    run.failed = all(report.fault for report in reports)
    return reports


def _show(run: Run, report: "SyncReport") -> None:
    alike = defaultdict[str, list[Skipped]](list)
    for skipped in report.skipped:
        alike[skipped.why].append(skipped)
    for why, some in alike.items():
        for one in some if len(some) <= _MOST_NAMED else [Skipped(f"{len(some):,} items, from {some[0].name} on", why)]:
            run.skip(one)
    counts = {"new message": report.messages, "event": report.events}
    news = [count(number, noun) for noun, number in counts.items() if number]
    if news or not report.fault:
        click.echo(f"{report.account} had {series(news) or 'nothing new'}.", err=run.json)
    if report.fault:
        run.skipped += 1
        click.echo(printable(f"mailday: {report.account}: {report.fault}"), err=True)
    show_steps(run, report.writes)


@command("sync", "mailday sync\nmailday sync work --recent")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--recent", is_flag=True, help="Leave older mail for another time.")
@dry_run_option
def sync(run: Run, names: Sequence[str], recent: bool, dry_run: bool) -> None:
    """Fetch what is new from your accounts.

    It changes nothing on a server but what you approved or turned on. It can be stopped at any time.
    """
    reports = run_sync(run, names, older=not recent, dry_run=dry_run)
    if run.json:
        run.emit(reports)


@command("watch", "mailday watch --brief-at 07:30\nmailday watch --unit systemd")
@click.option("--brief-at", metavar="HH:MM", help="Give notice of the brief at this time.")
@click.option("--command", "notice_command", metavar="CMD", help="Run this in place of a desktop notice.")
@click.option("--unit", type=click.Choice(["systemd", "launchd"]), help="Print a service file, and stop.")
def watch(run: Run, unit: str | None, **settings: str | None) -> None:
    """Keep syncing, and give notice of urgent mail.

    CMD gets each notice in the variables NOTICE_KIND, NOTICE_TITLE and NOTICE_TEXT.
    """
    run.given |= {name: value for name, value in settings.items() if value}
    if unit:
        from mailday.app.setup import services

        run.deliver(services.unit(unit, run.given, run.settings), None)
        return
    from mailday.app.sync.watching import Watch

    def tell(kind: str, title: str, text: str) -> None:
        run.tell({"kind": kind, "title": title, "text": text}, f"{run.settings.clock():%H:%M} {title}: {text}")

    run.remark("Watching. Ctrl-C stops it.")
    try:
        Watch(run.settings, tell).run()
    except KeyboardInterrupt:
        run.remark("Stopped.")


@command("doctor", "mailday doctor\nmailday doctor --report")
@click.option("--report", "as_report", is_flag=True, help="Print facts for a bug report, with nothing private in them.")
def doctor(run: Run, as_report: bool) -> None:
    """Check the settings, the rules, the store and each account."""
    from mailday.app.setup.doctor import examine

    if as_report:
        from mailday.app.setup.bug_report import facts

        found = facts(run.given)
        if run.json:
            run.emit([found])
        else:
            click.echo("\n".join(f"{name}: {value}" for name, value in found.items()))
        return
    for finding in examine(run.given):
        run.failed |= not finding.ok
        if run.json:
            run.emit([finding])
            continue
        cells = [("ok", 7, "task") if finding.ok else ("fault", 7, "alarm")]
        run.screen.row(cells, f"{finding.subject}: {finding.text}", finding.remedy or "")
        if finding.letter:
            run.screen.blank()
            run.screen.verbatim(finding.letter, indent=7)
            run.screen.blank()
