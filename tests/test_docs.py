import re
import shlex
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from docs import generate
from mailday.app.demo import USER, write_week

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def week(world, monkeypatch):
    write_week(world.folder / "mail", datetime(2026, 3, 10, 8, tzinfo=ZoneInfo("Europe/Berlin")))
    world.env["MAILDAY_ME"] = USER
    monkeypatch.chdir(world.folder)


def test_the_commands_page_is_current():
    assert generate.PAGE.read_text(encoding="utf-8") == generate.page(), "run `uv run docs/generate.py`"


def test_the_shell_examples_run(world, week):
    world.run("import", "mail")
    lines = "".join(blocks("docs/daily-use.md", "sh")).splitlines()
    assert all(world.run(*shlex.split(line)[1:]).output for line in lines) and lines


def test_the_python_example_runs(world, week, monkeypatch, capsys):
    for name, value in {"MAILDAY_HOME": world.home, "MAILDAY_NOW": world.now, "MAILDAY_ME": USER}.items():
        monkeypatch.setenv(name, str(value))
    exec(blocks("docs/python.md", "python")[0], {})
    assert "Pay Inkwell" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_commands_in_a_page_exist(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    commands = {path.split()[1] for path, _ in generate.every_command()}
    assert set(re.findall(r"(?:^|`)mailday ([a-z]+)", text, re.MULTILINE)) <= commands
