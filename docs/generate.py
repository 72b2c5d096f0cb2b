"""Writes docs/commands.md from the program itself: `uv run docs/generate.py`."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from mailday.cli import cli
from mailday.cli.command import shared_options
from mailday.core.settings import OPTIONS, Settings, written_form

PAGE = Path(__file__).with_name("commands.md")

_OPENING = """# Commands and settings

<!-- Written by docs/generate.py. -->

Every command takes `--json`, `--home`, `--now`, `--tz`, `--me` and `--rules`. With `--json`, standard output holds
JSON and nothing else: one object for `plan` and `brief`, JSON Lines for the rest. Progress and warnings go to standard
error. Times are ISO 8601 with your offset, a whole day is `YYYY-MM-DD`, and money is a decimal string and an ISO 4217
code. `NO_COLOR` and `FORCE_COLOR` are honoured.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | Failed; one line gives the cause and the remedy |
| 2 | Wrong usage |
| 3 | Done, but some input was skipped; each skipped item is named |
| 130 | Stopped with Ctrl-C |

For completion, add `eval "$(_MAILDAY_COMPLETE=bash_source mailday)"` to `~/.bashrc`; zsh has `zsh_source`, and fish
`_MAILDAY_COMPLETE=fish_source mailday | source`.

## Settings

An option beats a variable (`MAILDAY_` and the name in capitals), which beats `config.toml`. `home` and `now` cannot be
set in the file. `mailday config` shows where the file and the store are: the platform's usual folders, unless `home`
is set.

| Setting | Default | Meaning |
|---|---|---|"""


def every_command(group: click.Group = cli, path: str = "mailday") -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from every_command(command, f"{path} {name}")
        elif command:
            yield f"{path} {name}", command


def _row(path: str, command: click.Command) -> str:
    context, shared = click.Context(command), {option.name for option in shared_options()}
    usage = " ".join([path, *command.collect_usage_pieces(context)[1:]])
    records = (option.get_help_record(context) for option in command.params if option.name not in shared)
    options = [f"`{names}` {about}".strip() for names, about in filter(None, records) if names.startswith("-")]
    cells = [f"`{usage}`", " ".join(inspect.cleandoc(command.help or "").split()), "<br>".join(options)]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def page() -> str:
    lines = [_OPENING]
    for name, option in OPTIONS.items():
        default = None if name == "tz" else written_form(name, getattr(Settings(), name))
        lines.append(f"| `{name}` | {'' if default is None else f'`{default}`'} | {option.about} |")
    lines += ["", "## Commands", "", "| Command | Does | Options |", "|---|---|---|"]
    return "\n".join([*lines, *(_row(*pair) for pair in every_command())]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
