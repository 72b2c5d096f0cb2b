import os
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mailday.app.setup.demo import USER, write_week
from tests.web.browsing import CHROMIUM, chromium, serving


@pytest.fixture
def week(world):
    write_week(world.folder / "mail", datetime(2026, 3, 10, 8, tzinfo=ZoneInfo("Europe/Berlin")))
    world.env["MAILDAY_ME"] = USER
    world.run("import", world.folder / "mail")


@pytest.fixture
def address(world):
    with serving(world) as found:
        yield found


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("REQUIRE_SERVERS") else pytest.skip)("Chromium is not installed")
    with chromium() as started:
        yield started


@pytest.fixture
def blank(browser):
    """Fails the test on a script error, a breach of the content policy, or a request that leaves this machine."""
    faults = []
    with browser.new_context(ignore_https_errors=True) as context:
        context.set_default_timeout(int(os.environ.get("BROWSER_MILLISECONDS", "60000")))
        opened = context.new_page()
        opened.on("pageerror", faults.append)
        opened.on("dialog", faults.append)
        opened.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        opened.on("request", lambda request: "://127.0.0.1:" in request.url or faults.append(request.url))
        yield opened
    assert faults == []


@pytest.fixture
def page(blank, address):
    return blank
