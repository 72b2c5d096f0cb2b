import json
import subprocess
import sys

import click
import pytest

from mailday.cli import cli
from tests.world import ASK


def every_command(group=cli, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from every_command(command, (*path, name))


@pytest.mark.parametrize("path", [path for path, _ in every_command()], ids=" ".join)
def test_help_has_an_example_and_fits_the_screen(world, path):
    text = world.run(*path, "--help").output
    assert f"mailday {' '.join(path)}" in text.partition("Example:")[2]
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("day", ["2026-03-10", "2026-03-14", "2026-03-29", "2026-12-31"])
def test_the_demo_shows_all_four_kinds_on_any_day_and_stores_nothing(world, day):
    world.now = f"{day}T22:00"
    assert {item["kind"] for item in world.rows("demo")[0]["items"]} == {"event", "bill", "task", "followup"}
    assert max(map(len, world.run("demo").output.splitlines())) <= 80
    assert not world.home.exists()


@pytest.mark.parametrize("command", ["plan", "plan week", "brief", "triage", "tasks list", "search x", "reprocess"])
def test_an_empty_store_says_what_to_do(world, command):
    assert "mailday import" in world.text(*command.split())


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (["import", "no-such-folder"], "no-such-folder"),
        (["plan", "someday"], "Use today"),
        (["plan", "--tz", "Europe/Berln"], "Europe/Berlin"),
        (["plan", "--now", "soon"], "ISO instant"),
        (["plan", "--me", "mia"], "mail addresses"),
        (["rules", "check", "--rules", "no-such-file"], "SKILL.md"),
        (["recommend", "no-such-file"], "Check the path"),
        (["restore", "no-such-file"], "mailday backup"),
    ],
)
def test_bad_input_is_one_line_with_a_remedy(world, args, remedy):
    result = world.run(*args, "--json", status=1)
    assert result.stdout == "" and result.stderr.count("\n") == 1 and remedy in result.stderr


def test_a_mistyped_command_names_the_nearest(world):
    assert "Did you mean 'plan'" in world.text("paln", status=2)


def test_a_bad_file_is_named_and_the_rest_is_kept(world):
    broken = world.write("BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:x\nDTSTART:20261340T090000\nEND:VEVENT\nEND:VCALENDAR\n")
    result = world.run("import", broken, world.write(world.message(ASK)), "--json", status=3)
    assert broken.name in result.stderr and json.loads(result.stdout)["messages"] == 1


def test_colour_is_only_decoration_and_mail_cannot_add_any(world):
    world.receive("Which font do you prefer?", "\x1b[31mFonts\u202e")
    plain = world.run("plan").output
    world.env["FORCE_COLOR"] = "1"
    coloured = world.run("plan").output
    assert coloured != plain == click.unstyle(coloured) and "\u202e" not in plain


def test_a_long_plan_folds_and_all_unfolds_it(world):
    for day in range(1, 16):
        world.run("tasks", "add", f"job on 2026-02-{day:02}")
    assert "+ 11 older overdue items" in world.text("plan")
    assert world.run("plan", "--all").output.count("Job") == len(world.plan()) == 15


def test_a_cached_plan_does_not_load_the_pipeline(world):
    world.receive(ASK)
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); from mailday.cli import main; main()"
    options = ["--home", world.home, "--now", world.now, "--tz", "Europe/Berlin", "--me", "me@acme.example"]
    output = subprocess.run(
        [sys.executable, "-c", script, "plan", *options], capture_output=True, text=True, check=True
    )
    assert "report" in output.stdout
    assert {"mailday.mail.parse", "mailday.reader.reading", "mailday.agenda.fold", "icalendar"}.isdisjoint(
        output.stdout.split()
    )
