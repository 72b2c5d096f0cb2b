"""Getting the user's attention. A notice's text comes from mail, so it is never part of a command line's code."""

import os
import shutil
import subprocess
from html import escape

from mailday.core.phrasing import printable, shorten

_PATIENCE_SECONDS = 60
_APPLE_SCRIPT = ("on run words", "display notification (item 2 of words) with title (item 1 of words)", "end run")


def give(kind: str, title: str, text: str, command: str | None) -> str:
    """Returns what went wrong, if anything did."""
    title, text = printable(shorten(title, 120)), printable(shorten(text, 600))
    program = command or _desktop(f"Mailday: {title}", text)
    if not program:
        return ""
    variables = os.environ | {"NOTICE_KIND": kind, "NOTICE_TITLE": title, "NOTICE_TEXT": text}
    try:
        done = subprocess.run(
            program,
            shell=bool(command),
            env=variables,
            stdin=subprocess.DEVNULL,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return "it did not finish"
    return f"it ended with status {done.returncode}" if done.returncode else ""


def _desktop(title: str, text: str) -> list[str]:
    if program := shutil.which("notify-send"):
        return [program, "--app-name=Mailday", "--", title, escape(text, quote=False).replace("\\", "\\\\")]
    if program := shutil.which("osascript"):
        return [program, *(word for line in _APPLE_SCRIPT for word in ("-e", line)), title, text]
    return []
