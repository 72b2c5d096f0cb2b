"""What every command shares: its options, its example, and the invocation that it is handed."""

import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mailday.cli.terminal import Screen
from mailday.core.errors import MaildayError
from mailday.core.phrasing import printable

if TYPE_CHECKING:
    from mailday.app.workspace import Workspace
    from mailday.core.records import Skipped
    from mailday.core.settings import Settings

SOME_INPUT_SKIPPED = 3
NOTHING_STORED = (
    "Nothing is stored yet. Run `mailday init` to connect an account, `mailday import PATH` on mail or calendar files,"
    " or try `mailday demo`."
)

_SETTINGS = {
    "home": ("FOLDER", "One folder for config, rules and data."),
    "now": ("INSTANT", "The clock, for replays."),
    "tz": ("ZONE", "Your IANA time zone."),
    "me": ("ADDRESSES", "Your addresses, separated by commas."),
    "rules": ("PATH", "Your SKILL.md, or its folder."),
}


class Run:
    """One invocation: its settings, its workspace and its output."""

    def __init__(self) -> None:
        self.given: dict[str, object] = {}
        self.json = False
        self.screen = Screen()
        self.skipped = 0
        self.failed = False

    @cached_property
    def settings(self) -> "Settings":
        from mailday.core.settings import load_settings

        return load_settings(self.given)[0]

    @cached_property
    def workspace(self) -> "Workspace":
        from mailday.app.workspace import Workspace

        workspace = Workspace(self.settings, self.remark)
        click.get_current_context().call_on_close(workspace.close)
        return workspace

    def emit(self, values: Iterable[object]) -> None:
        """JSON Lines, in UTF-8 whatever the terminal's encoding."""
        from mailday.core.codec import encode

        for value in values:
            sys.stdout.buffer.write(encode(value) + b"\n")
        sys.stdout.buffer.flush()

    def tell(self, value: object, text: str) -> None:
        """A short result, for a program or for a person. It may hold a path, so it is not wrapped."""
        if self.json:
            self.emit([value])
        else:
            click.echo(printable(text))

    def deliver(self, data: bytes, output: Path | None, *, force: bool = False) -> None:
        """A file's content, to that file or to standard output."""
        if output:
            from mailday.core.textfiles import write_private
            from mailday.store.backups import is_store

            if output.exists() and not (force and output.is_file() and not is_store(output)):
                raise MaildayError(
                    f"{output} is there already", "Choose another name" + ", or add --force" * (not force)
                )
            write_private(output, data)
            self.tell({"file": str(output)}, f"Wrote {output}.")
        elif self.json:
            self.emit([{"content": data.decode()}])
        else:
            click.echo(data, nl=False)

    def remark(self, text: str) -> None:
        click.echo(self.screen.filled(text), err=True)

    def skip(self, skipped: "Skipped") -> None:
        self.skipped += 1
        click.echo(printable(f"mailday: skipped {skipped.name}: {skipped.why}"), err=True)

    def say_if_empty(self) -> bool:
        empty = self.workspace.is_empty()
        if empty and self.json:
            self.remark(NOTHING_STORED)
        elif empty:
            self.screen.paragraph(NOTHING_STORED)
        return empty


def _keep(ctx: click.Context, option: click.Parameter, value: object) -> None:
    run = ctx.ensure_object(Run)
    if value and option.name == "json":
        run.json = True
    elif value:
        run.given[str(option.name)] = value


def shared_options() -> list[click.Parameter]:
    kept: dict[str, Any] = {"expose_value": False, "callback": _keep}
    return [
        click.Option(["--json"], is_flag=True, help="Print JSON and nothing else.", **kept),
        *(
            click.Option([f"--{name}"], metavar=metavar, help=text, **kept)
            for name, (metavar, text) in _SETTINGS.items()
        ),
    ]


class _WithExample(click.Command):
    def __init__(self, *args: Any, example: str = "", **options: Any) -> None:
        super().__init__(*args, **options)
        self.example = example

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write("".join(f"  {line}\n" for line in self.example.splitlines()))


class Command(_WithExample):
    """Its function takes the `Run` first."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.params += shared_options()

    def invoke(self, ctx: click.Context) -> None:
        assert self.callback
        run = ctx.ensure_object(Run)
        self.callback(run, **ctx.params)
        if run.failed:
            ctx.exit(1)
        if run.skipped:
            ctx.exit(SOME_INPUT_SKIPPED)


class Group(_WithExample, click.Group):
    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and self.get_command(ctx, args[0]) is None and not args[0].startswith("-"):
            from difflib import get_close_matches

            near = get_close_matches(args[0], self.list_commands(ctx), 1)
            ctx.fail(f"No such command '{printable(args[0])}'." + (f" Did you mean '{near[0]}'?" if near else ""))
        return super().resolve_command(ctx, args)


def command(name: str, example: str) -> Callable[[Callable[..., None]], Command]:
    return click.command(name, cls=Command, example=example)


def output_options(function: Callable[..., None]) -> Callable[..., None]:
    path = click.Path(path_type=Path, readable=False)
    output = click.option("-o", "--output", type=path, metavar="FILE", help="Default: standard output.")
    return output(click.option("--force", is_flag=True, help="Replace the file if it is there.")(function))
