"""Each web page of a large store beside the demo's: its size, and the time until Chromium has loaded it."""

import time
from itertools import product
from pathlib import Path

from playwright.sync_api import Page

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


Figures = dict[str, tuple[float, float, float]]  # KB; milliseconds at the first view after a decision, and at the next


class Store:
    def __init__(self, page: Page, link: str) -> None:
        page.goto(link)
        self._page, self._root, self._item = page, page.url, page.locator("a.title").first.get_attribute("href") or ""
        self.figures: Figures = {}

    def _load(self, path: str) -> tuple[float, float]:
        start = time.perf_counter()
        response = self._page.goto(self._root + (self._item if path == "why" else path))
        took = 1000 * (time.perf_counter() - start)
        assert response and response.ok, path
        return len(response.body()) / 1000, took

    def decide(self) -> None:
        """The page that it is made on is drawn again at once, and that folds it."""
        form = {"csrf": self._page.locator("main").get_attribute("data-csrf") or "", "verb": "add", "words": "call Jo"}
        assert self._page.request.post(f"{self._root}do", form={**form, "back": "waiting?page=2"}).ok

    def measure(self, path: str) -> None:
        now = (*self._load(path), self._load(path)[1])
        size, fresh, again = map(min, now, self.figures.get(path, now))
        self.figures[path] = size, fresh, again


def compare(large: Path, demo: Path) -> None:
    """The two take turns page by page, so that a busy machine slows both."""
    write_week(demo / "week", made_up.NOW)
    settings = load_settings({"home": demo, "now": made_up.NOW, "tz": "UTC", "me": USER})[0]
    Import(Workspace(settings)).paths([demo / "week"])
    clock = {"MAILDAY_NOW": made_up.NOW.isoformat(), "MAILDAY_TZ": "UTC"}
    with (
        served(clock | {"MAILDAY_HOME": str(large), "MAILDAY_ME": made_up.ME}) as large_link,
        served(clock | {"MAILDAY_HOME": str(demo), "MAILDAY_ME": USER}) as demo_link,
        chromium() as browser,
    ):
        big, small = stores = Store(browser.new_page(), large_link), Store(browser.new_page(), demo_link)
        for _ in range(_TURNS):
            for store in stores:
                store.decide()
            for path, store in product((*PAGES, *_VARIANTS), stores):
                store.measure(path)
    columns = {
        "KB": (big, 0),
        "first, ms": (big, 1),
        "demo's": (small, 1),
        "next, ms": (big, 2),
        "the demo's": (small, 2),
    }
    print_table({name: {path: row[n] for path, row in one.figures.items()} for name, (one, n) in columns.items()})
