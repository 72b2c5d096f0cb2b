"""A local folder of .ics files, or of such folders, as vdirsyncer and khal keep them."""

import os
import stat
from contextlib import suppress
from datetime import date
from pathlib import Path

from mailday.core.accounts import Account, RemoteError
from mailday.core.records import Skipped
from mailday.sources import progress
from mailday.sources.calendar_source import Changes

MAX_BYTES = 64 * 2**20


def check(account: Account, today: date) -> str:
    read(account, "", today)
    return "the calendar can be read"


def read(account: Account, state: str, today: date) -> Changes:
    loaded = progress.load(state, dict[str, str])
    before = loaded or {}
    root = Path(account.url).expanduser()
    try:
        folders = [root, *(path for path in _visible(root) if path.is_dir())]
        chosen, skipped = progress.choose(account, {folder: _names(folder) for folder in folders}, bool(before))
        files = [path for folder in chosen for path in _visible(folder) if path.suffix.lower() == ".ics"]
    except OSError as error:
        cause = f"The folder {_printable(error.filename or root)} cannot be read ({error.strerror})"
        raise RemoteError(cause, "Check that it is there and yours to read, or remove the account") from None
    after, updated = {}, {}
    for path in files:
        name = _printable(path.relative_to(root).as_posix())
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                continue
            version = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"
            if version != before.get(name):
                if status.st_size > MAX_BYTES:
                    raise OSError(0, "it is too large")
                updated[name] = path.read_bytes()
            after[name] = version
        except OSError as error:
            skipped.append(Skipped(name, (error.strerror or "it cannot be read").lower()))
            if name in before:
                after[name] = ""  # keeps the last good copy, and tries again
    removed = tuple(sorted(before.keys() - after.keys()))
    return Changes(progress.dump(after), updated, removed, whole=loaded is None, skipped=tuple(skipped))


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _names(folder: Path) -> tuple[str, ...]:
    with suppress(OSError):
        if shown := (folder / "displayname").read_text(encoding="utf-8", errors="replace").strip():
            return shown, _printable(folder.name)
    return (_printable(folder.name),)


def _printable(path: str | Path) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")
