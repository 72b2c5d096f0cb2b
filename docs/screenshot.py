"""Takes the README's picture of the demo: `uv run -m docs.screenshot`. Needs Chromium."""

from pathlib import Path

from tests.web.browsing import chromium, served

if __name__ == "__main__":
    clock = {"MAILDAY_NOW": "2026-03-10T08:30", "MAILDAY_TZ": "America/New_York"}
    with served(clock, "demo", "--web") as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1320, "height": 930}, device_scale_factor=1.5)
        page.goto(address)
        page.screenshot(path=Path(__file__).with_name("today.png"))
