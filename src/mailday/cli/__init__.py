"""The command line."""

import io
import os
import sys
from importlib import import_module

import click

from mailday.cli.command import Group, shared_options
from mailday.core.errors import MaildayError
from mailday.core.phrasing import printable

INTERRUPTED = 130

# A command's module is imported only when it runs: `plan` should not wait for the mail parser.
_SECTIONS = {
    "Your day": {
        "plan": "day",
        "brief": "day",
        "focus": "focus",
        "review": "focus",
        "ask": "ask",
        "web": "web",
        "demo": "demo",
    },
    "Records": dict.fromkeys(("tasks", "bills", "events", "followups", "suggestions"), "records"),
    "Decide": {"add": "edits", "pin": "focus", "push": "focus"}
    | dict.fromkeys(("done", "snooze", "drop", "correct", "undo", "history"), "decisions"),
    "Look up": dict.fromkeys(("why", "show", "search"), "lookups"),
    "Mail": dict.fromkeys(("import", "triage", "extract"), "mail") | {"recommend": "recommend"},
    "Accounts": {"init": "welcome", "accounts": "accounts"} | dict.fromkeys(("sync", "watch", "doctor"), "servers"),
    "Models and assistants": dict.fromkeys(("llm", "mcp", "skill"), "assistants"),
    "Rules": dict.fromkeys(("rules", "mute", "favour", "senders"), "rules"),
    "Set-up": dict.fromkeys(("config", "export", "backup", "restore", "reprocess"), "upkeep"),
}
_MODULES = {name: module for section in _SECTIONS.values() for name, module in section.items()}


class _Mailday(Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except MaildayError as error:
            click.echo(f"mailday: {printable(str(error))}", err=True)
            ctx.exit(1)
        except KeyboardInterrupt:
            click.echo("\nmailday: Stopped. Nothing is lost: run the command again to go on.", err=True)
            ctx.exit(INTERRUPTED)
        except UnicodeEncodeError as error:
            if error.reason != "surrogates not allowed":
                raise
            click.echo("mailday: An argument is not valid text. Set your terminal to UTF-8.", err=True)
            ctx.exit(2)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except OSError as error:
            cause = f"{error.strerror} ({os.fsdecode(error.filename)})" if error.filename else error.strerror
            click.echo(printable(f"mailday: {cause}. Check the path, its permissions and the free space."), err=True)
            ctx.exit(1)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        commands = vars(import_module(f"mailday.cli.{_MODULES[cmd_name]}")).values()
        return next(value for value in commands if isinstance(value, click.Command) and value.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            commands = [(name, self.get_command(ctx, name)) for name in names]
            with formatter.section(title):
                formatter.write_dl([(name, command.get_short_help_str(62)) for name, command in commands if command])


def _version(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        from importlib.metadata import version

        click.echo(f"mailday {version('mailday')}")
        ctx.exit()


cli = _Mailday(
    "mailday",
    help="Reads your mail and calendars and tells you what to act on today, in what order.",
    example="mailday init\nmailday plan today",
    params=[
        click.Option(
            ["--version"], is_flag=True, is_eager=True, expose_value=False, callback=_version, help="Show the version."
        ),
        *shared_options(),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80},
)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    cli.main(prog_name="mailday")
