"""The real `mailday web`, and the system's Chromium to look at it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
expect.set_options(timeout=int(os.environ.get("BROWSER_MILLISECONDS", "60000")))
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def served(env, *command):
    """Gives the address that the command prints first."""
    arguments = [sys.executable, "-m", "mailday", *(command or ["web"]), "--no-browser"]
    with subprocess.Popen(arguments, env=os.environ | env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def serving(world, **env):
    """With a keyring in a file, and no notice on the desktop."""
    own = {
        "MAILDAY_HOME": str(world.home),
        "MAILDAY_NOW": world.now,
        "MAILDAY_NOTICE_COMMAND": "true",
        "PYTHON_KEYRING_BACKEND": "tests.web.file_keyring.FileKeyring",
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "TEST_KEYRING": str(world.folder / "keyring.json"),
    }
    return served(world.env | own | env)


def row(page, words):
    return page.locator("[data-row]").filter(has=page.locator(".title", has_text=words)).first


def told(page, words):
    expect(page.locator(".toast")).to_contain_text(words)


def press(target):
    """A click that is no half of a double click."""
    target.page.wait_for_function("() => !lastPress || performance.now() - lastPress.timeStamp > 500")
    target.click()


def titles(world):
    return " | ".join(item["title"] for item in world.plan())


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
        yield browser
        browser.close()
