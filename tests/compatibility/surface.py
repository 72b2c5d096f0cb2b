"""All that a program may rely on, one name a line. `uv run -m tests.compatibility.surface` adds what is new."""

import asyncio
import inspect
import tempfile
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import click

import mailday
from docs.generate import every_command
from mailday.app.setup.demo import USER, write_week
from mailday.cli.command import shared_options
from mailday.core.settings import OPTIONS, Settings
from mailday.mcp.server import build
from mailday.web.pages import PAGES
from tests.world import World

PINNED = Path(__file__).with_name("surface.txt")

_JSON_COMMANDS = [
    "import mail",
    "triage",
    "extract mail",
    "plan",
    "plan week",
    "brief",
    *(f"{group} list" for group in ("tasks", "followups", "bills", "events", "suggestions")),
    "tasks add call the bank",
    "done TASK",
    "why TASK",
    "why plotter-invoice@demo.example",
    "show TASK",
    "correct TASK --priority 5",
    "undo",
    "history",
    "search invoice",
    "rules check",
    "config",
    "ask what do I owe",
    "accounts add local --vdir mail",
    "sync",
    "accounts list",
    "doctor",
]


def _keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _keys(item, f"{path}.{key}")


def _json():
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder))
        world.env["MAILDAY_ME"] = USER
        write_week(world.folder / "mail", datetime(2026, 3, 10, 8, tzinfo=ZoneInfo("Europe/Berlin")))
        names = {"mail": world.folder / "mail"}
        for command in _JSON_COMMANDS:
            rows = world.rows(*(names.get(word, word) for word in command.split()))
            if command == "tasks list":
                names["TASK"] = next(task["id"] for task in rows if "Ingrid" in task["title"])
            yield from (f"json {command}: {key}" for key in _keys(rows))


def _parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        position = f" at {place}" if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else ""
        yield f"python {name}({parameter.name}{position}{'' if parameter.default is parameter.empty else ', optional'})"


def _python():
    for name in mailday.__all__:
        value = getattr(mailday, name)
        yield from _parameters(name, value)
        methods = vars(value).items() if value is mailday.Mailday else ()
        for method, function in methods:
            if not method.startswith("_"):
                yield from _parameters(f"{name}.{method}", function)


def _commands():
    shared = [option.opts[0] for option in shared_options()]
    yield from (f"command * {flag}" for flag in shared)
    for path, command in every_command():
        yield f"command {path}"
        options = (one for one in command.params if isinstance(one, click.Option))
        yield from (
            f"command {path} {flag}"
            for option in options
            for flag in option.opts + option.secondary_opts
            if flag not in shared
        )


def _surfaces():
    yield from (f"page {name}" for name in PAGES)
    for tool in asyncio.run(build(Settings(), allow_changes=True).list_tools()):
        yield f"mcp {tool.name}"
        yield from (f"mcp {tool.name}({argument})" for argument in tool.input_schema["properties"])


def surface():
    return {*_commands(), *(f"setting {name}" for name in OPTIONS), *_python(), *_json(), *_surfaces()}


if __name__ == "__main__":
    kept = PINNED.read_text(encoding="utf-8").splitlines() if PINNED.exists() else []
    PINNED.write_text("".join(f"{line}\n" for line in sorted({*kept, *surface()})), encoding="utf-8")
