"""Each web page of a large store beside the demo's: its size, and the time until Chromium has loaded it."""

import time
from pathlib import Path

from bench import made_up
from bench.timing import print_table
from mailday.app.setup.demo import USER, write_week
from mailday.app.sync.importing import Import
from mailday.app.workspace import Workspace
from mailday.core.settings import load_settings
from mailday.web.pages import PAGES
from tests.web.browsing import chromium, served

_TURNS = 3
_VARIANTS = ("today?all=1", "inbox?q=the", "history?show=finished")


def measure(home: Path, me: str) -> dict[str, tuple[float, float, float]]:
    """KB; milliseconds just after a decision; and with nothing changed. Each is the least of its turns."""
    env = {"MAILDAY_HOME": str(home), "MAILDAY_NOW": made_up.NOW.isoformat(), "MAILDAY_TZ": "UTC", "MAILDAY_ME": me}
    figures: dict[str, tuple[float, float, float]] = {}
    with served(env) as link, chromium() as browser:
        page = browser.new_page()
        page.goto(link)
        root, item = page.url, page.locator("a.title").first.get_attribute("href") or ""

        def load(path: str) -> tuple[float, float]:
            start = time.perf_counter()
            response = page.goto(root + (item if path == "why" else path))
            took = 1000 * (time.perf_counter() - start)
            assert response and response.ok, path
            return len(response.body()) / 1000, took

        for _ in range(_TURNS):
            form = {"csrf": page.locator("main").get_attribute("data-csrf") or "", "verb": "add", "words": "call Jo"}
            assert page.request.post(f"{root}do", form={**form, "back": "rules"}).ok
            load("waiting?page=2")  # the first view after a decision also folds it
            for path in (*PAGES, *_VARIANTS):
                now = (*load(path), load(path)[1])
                size, fresh, again = map(min, now, figures.get(path, now))
                figures[path] = size, fresh, again
    return figures


def compare(large: Path, demo: Path) -> None:
    write_week(demo / "week", made_up.NOW)
    Import(Workspace(load_settings({"home": demo, "now": made_up.NOW, "tz": "UTC", "me": USER})[0])).paths(
        [demo / "week"]
    )
    small, big = measure(demo, USER), measure(large, made_up.ME)
    columns = {
        "KB": (big, 0),
        "changed, ms": (big, 1),
        "demo's": (small, 1),
        "same, ms": (big, 2),
        "the demo's": (small, 2),
    }
    print_table({name: {path: row[place] for path, row in rows.items()} for name, (rows, place) in columns.items()})
