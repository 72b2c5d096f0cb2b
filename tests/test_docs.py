"""The manual's examples, run on the demo's week. Those that need a hosted account stop just before they connect.

The examples of rules are run in triage/rules/test_files.py.
"""

import ast
import asyncio
import json
import re
import shlex
import shutil
import sysconfig
import tomllib
from contextlib import suppress
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from zoneinfo import ZoneInfo

import click
import pytest
from mcp import Client, StdioServerParameters

from docs import generate
from mailday.app.setup.demo import USER, write_week
from mailday.cli import cli, signin
from mailday.core.errors import MaildayError

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
COMMANDS = dict(generate.every_command())
# These ask questions or never end, so their own tests run them.
ONLY_PARSED = {"init", "web", "watch", "mcp"}
SERVER_OPTIONS = {"--imap", "--caldav", "--ics", "--graph", "--graph-mail"}


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [body for name, body in BLOCK.findall(text_of(page)) if name == language]


def spans(page):
    """Code outside the blocks: in backticks, or on an indented line. The generated page has synopses, not examples."""
    prose = "" if page == generate.PAGE else BLOCK.sub("", text_of(page))
    return re.findall(r"`([^`]+)`", prose) + re.findall(r"^    (\S.*)", prose, re.MULTILINE)


def shell_lines(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def each(names, cases):
    assert cases, "the manual has no such example any more"
    return pytest.mark.parametrize(names, cases)


def pages_with(find):
    return each("page", [pytest.param(page, id=page.name) for page in PAGES if find(page)])


def each_block(language):
    return each("example", [pytest.param(body, id=page.name) for page in PAGES for body in blocks(page, language)])


def parse(arguments):
    """As the command line would, without running the command."""
    context = cli.make_context("mailday", list(arguments))
    while isinstance(context.command, click.Group) and arguments:
        name, command, arguments = context.command.resolve_command(context, list(arguments))
        context = command.make_context(name, list(arguments), context)


@pytest.fixture
def week(world, monkeypatch):
    """The week's files are in `mail`, and the user's `~` is the scratch folder."""
    write_week(world.folder / "mail", datetime(2026, 3, 10, 8, tzinfo=ZoneInfo("Europe/Berlin")))
    world.env |= {"MAILDAY_ME": USER, "MAILDAY_HOME": str(world.home), "MAILDAY_NOW": world.now}
    for name, value in (world.env | dict.fromkeys(("HOME", "USERPROFILE"), str(world.folder))).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(world.folder)


def test_the_commands_page_is_current():
    assert generate.PAGE.read_text(encoding="utf-8") == generate.page(), "run `uv run docs/generate.py`"


@pages_with(text_of)
def test_links_lead_somewhere_and_no_block_is_of_a_kind_that_is_not_run(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text_of(page))
    assert [link for link in links if not (page.parent / link).exists()] == []
    run = {"sh", "python", "toml", "json", *["markdown"] * (page.name == "rules.md")}
    assert {language for language, _ in BLOCK.findall(text_of(page))} <= run
    assert {words[0] for words in shell_lines(page)} <= {"mailday", "make", "uv"}


@pytest.fixture
def offline(monkeypatch):
    def connect_to_folders_only(run, account, way, connect=signin.connect):
        if account.kind != "vdir":
            raise MaildayError("It would connect now", "Stop here")
        return connect(run, account, way)

    monkeypatch.setattr(signin, "connect", connect_to_folders_only)


@pages_with(shell_lines)
def test_the_shell_examples_run(world, week, offline, page):
    (world.folder / ".calendars").mkdir()
    world.run("import", "mail")
    world.run("accounts", "add", "folder", "--vdir", ".calendars")
    for arguments in (words[1:] for words in shell_lines(page) if words[0] == "mailday"):
        if arguments[0] in ONLY_PARSED:
            parse(arguments)
        elif SERVER_OPTIONS & set(arguments):
            assert "It would connect now" in world.text(*arguments, status=1)
        else:
            assert world.run(*arguments, *["--yes"] * (arguments[:2] == ["rules", "add"])).output


def test_the_readmes_import_runs(world, week):
    (example,) = (span for span in spans("README.md") if span.startswith("mailday import "))
    world.write(world.message("Please sign the lease by Friday."), "Maildir/cur/1:2,S")
    world.write(b"From dana Mon Mar  9 09:00:00 2026\n" + bytes(world.message("Hello")), "takeout.mbox")
    shutil.copy("mail/calendar.ics", "work.ics")
    (report,) = world.rows(*(Path(word).expanduser() for word in shlex.split(example)[1:]))
    assert report["messages"] == 2 and report["events"]


@each("example", re.findall(r"\| `mailday (.*)` \|", text_of("docs/daily-use.md")))
def test_the_table_of_decisions_runs(world, week, example):
    world.run("import", "mail")
    world.run("bills", "add", "rent 1200 EUR due 2026-03-01")
    values = {"ID": world.listed("tasks")[0]["id"], "PAYEE": "rent", "NUMBER": "1"}
    before = world.rows("history")
    world.run(*(values.get(word, word) for word in shlex.split(example)))
    assert world.rows("history") != before


@each(("intents", "questions"), re.findall(r"^\| (`.*`) \| (.*?) \|", text_of("docs/ask.md"), re.M))
def test_the_table_of_questions_is_true(world, week, intents, questions):
    world.run("import", "mail")
    for question in questions.split("; "):
        (answer,) = world.rows("ask", question, "--explain")
        assert [f"`{request['intent']}`" in intents for request in answer["requests"]] == [True], question


def commands_in_prose(page):
    """With or without the program's name."""
    first_words = {"mailday"} | {path.split()[1] for path in COMMANDS}
    found = (shlex.split(span) for span in spans(page) if span.split()[0] in first_words and " " in span)
    return [words[1:] if words[0] == "mailday" else words for words in found if "=" not in words]


@pages_with(commands_in_prose)
def test_commands_and_options_in_prose_are_understood(page):
    faults = []
    for arguments in commands_in_prose(page):
        try:
            with suppress(click.MissingParameter):  # prose may name a command without giving its arguments
                parse(["1" if word == "NUMBER" else word for word in arguments])
        except click.UsageError as error:
            faults.append((arguments, error.format_message()))
    assert faults == []


def test_options_named_alone_exist():
    options = {
        name for one in COMMANDS.values() for option in one.params for name in option.opts + option.secondary_opts
    }
    pages = (page for page in PAGES if page.name != "performance.md")  # it names the benchmark's
    assert {span.split()[0] for page in pages for span in spans(page) if re.match(r"--\w", span)} <= options


def test_the_targets_extras_and_scripts_that_the_manual_names_exist():
    """Running them would need the network, or this very suite."""
    lines = "\n".join(line for page in PAGES for line in (*spans(page), *map(" ".join, shell_lines(page))))
    project = tomllib.loads(text_of("pyproject.toml"))

    def named(pattern):
        found = set(re.findall(pattern, lines, re.MULTILINE))
        assert found, pattern
        return found

    assert named(r"^make (\S+)") <= set(re.findall(r"^([\w-]+):", text_of("Makefile"), re.MULTILINE))
    assert named(r"^uv .*\.\[(\w+)\]") <= project["project"]["optional-dependencies"].keys()
    assert named(r"^uv .*--group (\w+)") <= project["dependency-groups"].keys()
    assert [path for path in named(r"^uv run.* (\S+\.py)") if not (ROOT / path).is_file()] == []
    assert [module for module in named(r"^uv run.* -m (\S+)") if not find_spec(module)] == []


@each_block("python")
def test_the_python_examples_run(week, capsys, example):
    """A closing comment is the value of the expression above it."""
    code, names = ast.parse(example), {}
    exec(compile(code, "the example", "exec"), names)
    if (last_line := example.splitlines()[-1]).startswith("# "):
        assert repr(eval(ast.unparse(code.body[-1]), names)) == last_line.removeprefix("# ")
    else:
        assert "Pay Inkwell" in capsys.readouterr().out


def settings_in(page):
    return blocks(page, "toml") + [span for span in spans(page) if re.fullmatch(r"[a-z_]+ = .+", span)]


@pages_with(settings_in)
def test_the_examples_of_settings_load(world, page):
    for example in settings_in(page):
        world.write(example, "home/config.toml")
        loaded = {row["name"]: row["value"] for row in world.rows("config") if row["origin"] == "config.toml"}
        assert loaded == tomllib.loads(example)


@each_block("json")
def test_the_example_for_assistants_starts_the_server(world, week, example):
    server = json.loads(example)["mcpServers"]["mailday"]
    program = shutil.which(server["command"], path=sysconfig.get_path("scripts"))

    async def plan():
        async with Client(StdioServerParameters(command=program, args=server["args"], env=world.env)) as client:
            return (await client.call_tool("plan_today", {})).structured_content

    world.run("import", "mail")
    assert asyncio.run(plan())["items"] == world.plan()
