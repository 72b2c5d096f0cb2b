"""Settings, exports and the care of the store."""

import os
from pathlib import Path

import click

from mailday.cli.command import Run, command, output_options
from mailday.cli.terminal import progress
from mailday.core import setting_values
from mailday.core.phrasing import count, printable
from mailday.core.settings import OPTIONS, config_folder, load_settings, written_form

_file = click.Path(path_type=Path, readable=False)


@command("config", "mailday config\nmailday config work_hours 08:30-16:00")
@click.argument("setting", required=False)
@click.argument("value", required=False)
def config(run: Run, setting: str | None, value: str | None) -> None:
    """Show each setting and where its value came from, or change one.

    An option beats a MAILDAY_ variable, which beats config.toml. An empty VALUE brings back the default.
    """
    if setting and value is None:
        raise click.UsageError(f"Give a value for {printable(setting)}.", click.get_current_context())
    if setting and value is not None:
        _change_setting(run, setting.lower().replace("-", "_"), value)
        return
    settings, origins = load_settings(run.given)
    values = {name: written_form(name, getattr(settings, name)) for name in OPTIONS}
    origins = {"tz": "the system"} | origins
    if not settings.me and (guessed := run.workspace.addresses()):
        values["me"], origins["me"] = ", ".join(guessed), "worked out from your mail"
    if not settings.rules and run.workspace.rules_file().exists():
        values["rules"], origins["rules"] = str(run.workspace.rules_file()), "found beside config.toml"
    rows = [
        {"name": name, "value": values[name], "origin": origins.get(name, "default"), "about": option.about}
        for name, option in OPTIONS.items()
    ]
    if run.json:
        run.emit(rows)
        return
    click.echo(printable(f"Settings: {config_folder(settings.home) / 'config.toml'}"))
    click.echo(printable(f"Store: {run.workspace.path}") + "\n")
    for row in rows:
        value = "not set" if row["value"] is None else f"{row['value']} ({row['origin']})"
        run.screen.row([(str(row["name"]), 22, "strong")], value, str(row["about"]))


def _change_setting(run: Run, name: str, value: str) -> None:
    from mailday.app.setup.configuring import save_settings

    # The settings are not loaded, since this may be what mends them.
    home = run.given.get("home") or os.environ.get("MAILDAY_HOME")
    written = save_settings(setting_values.path(home) if home else None, {name: value})[name]
    run.tell({"name": name, "value": written}, f"{name} is now {'its default' if written is None else written}.")
    if os.environ.get(variable := f"MAILDAY_{name.upper()}"):
        run.remark(f"{variable} is set, and beats config.toml.")


@command("export", "mailday export calendar -o mailday.ics\nmailday export bills > bills.csv")
@click.argument("what", type=click.Choice(["calendar", "tasks", "bills", "json"]), required=False)
@output_options
def export(run: Run, what: str | None, output: Path | None, force: bool) -> None:
    """Write your records for other programs.

    calendar: .ics, with dated tasks and bills. tasks: .ics to-dos. bills: CSV. json: every record and decision.
    """
    from mailday.app.queries import exporting

    if (what or "json") != "json" if run.json else what is None:
        raise click.UsageError("Choose one of calendar, tasks, bills and json.", click.get_current_context())
    write = {"calendar": exporting.calendar, "tasks": exporting.tasks, "bills": exporting.bills}
    if run.json and not output:
        run.emit([exporting.records(run.workspace)])
    else:
        run.deliver(write.get(what or "", exporting.everything)(run.workspace), output, force=force)


@command("backup", "mailday backup ~/mailday.backup")
@click.argument("file", type=_file)
def backup(run: Run, file: Path) -> None:
    """Copy mail, decisions, settings and rules into one file."""
    from mailday.app.setup import backing_up

    written = backing_up.back_up(run.workspace, file)
    run.tell({"backup": str(written)}, f"Saved {written}. It holds your mail: keep it private.")


@command("restore", "mailday restore ~/mailday.backup")
@click.argument("file", type=_file)
def restore(run: Run, file: Path) -> None:
    """Put a backup in place. What it replaces is kept."""
    from mailday.app.setup import backing_up

    given = (run.given.get(name) or os.environ.get(f"MAILDAY_{name.upper()}") for name in ("home", "rules"))
    home, rules = (setting_values.path(value) if value else None for value in given)
    kept = list(map(str, backing_up.restore(file, home, rules, run.remark)))
    run.tell(
        {"restored": str(file), "kept": kept},
        f"Restored {file}." + f" What it replaced is in {', '.join(kept)}." * bool(kept),
    )


@command("reprocess", "mailday reprocess")
def reprocess(run: Run) -> None:
    """Read all stored mail again, keeping every decision."""
    from mailday.app.mail import rereading
    from mailday.app.mail.workers import all_cores
    from mailday.store import messages

    if run.say_if_empty():
        return
    with progress("Reading", lambda: messages.count(run.workspace.database())) as advance:
        done, skipped = rereading.reprocess(run.workspace, advance, all_cores())
    for one in skipped:
        run.skip(one)
    run.tell({"messages": done}, f"Read {count(done, 'message')} again.")
