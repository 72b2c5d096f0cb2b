"""Getting the user's attention. A notice's text comes from mail, so it is never part of a command line's code."""

import os
import subprocess
import sys
from html import escape

from mailday.core.phrasing import printable, shorten

_PATIENCE_SECONDS = 60
# desktop-notifier needs a signed program on macOS, which a Python seldom is.
_APPLE_SCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")
# cmd.exe puts a variable's text into its command before it reads that, so these get look-alikes.
_FOR_CMD = str.maketrans('"&|<>^%!()', "”＆｜＜＞＾％！（）")


def give(kind: str, title: str, text: str, command: str | None, platform: str = sys.platform) -> str:
    """Returns what went wrong, if anything did."""
    title, text = printable(shorten(title, 120)), printable(shorten(text, 600))
    if command:
        if platform == "win32":
            title, text = title.translate(_FOR_CMD), text.translate(_FOR_CMD)
        return _run(command, {"NOTICE_KIND": kind, "NOTICE_TITLE": title, "NOTICE_TEXT": text})
    if platform == "darwin":
        return _run(
            ["osascript", *(word for line in _APPLE_SCRIPT for word in ("-e", line)), f"Mailday: {title}", text], {}
        )
    return _show(title, text if platform == "win32" else escape(text, quote=False))


def _run(program: str | list[str], variables: dict[str, str]) -> str:
    try:
        done = subprocess.run(
            program,
            shell=isinstance(program, str),
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return "it did not finish"
    return f"it ended with status {done.returncode}" if done.returncode else ""


def _show(title: str, text: str) -> str:
    import asyncio
    import logging

    from desktop_notifier import DesktopNotifier

    # It logs a traceback where there is no desktop.
    logging.getLogger("desktop_notifier").setLevel(logging.CRITICAL)
    shown: list[bool] = []

    async def send() -> None:
        await DesktopNotifier(app_name="Mailday", app_icon=None).send(
            title, text, on_dispatched=lambda: shown.append(True)
        )

    try:
        asyncio.run(asyncio.wait_for(send(), _PATIENCE_SECONDS))
    except Exception:  # each platform has errors of its own
        shown.clear()
    return "" if shown else "no desktop took it; set `notice_command` to give it in another way"
