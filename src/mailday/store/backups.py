"""Putting a backup in the store's place."""

import sqlite3
from contextlib import closing
from pathlib import Path

from mailday.core.errors import MaildayError
from mailday.store.database import APPLICATION_ID, Database, check_version, create_private, explained


def is_store(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(72)[68:] == APPLICATION_ID.to_bytes(4, "big")


def is_backup(path: Path) -> bool:
    """A store in use is in WAL mode, and a backup never is."""
    with path.open("rb") as file:
        return file.read(19)[18:] == b"\x01" and is_store(path)


def restore(backup: Path, path: Path) -> tuple[Path | None, dict[str, bytes]]:
    """Returns where the store that it replaces was saved, and the files that the backup holds."""
    remedy = "Give a file that `mailday backup` wrote"
    if not backup.is_file():
        raise MaildayError(f"There is no file {backup}", remedy)
    with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)) as source:
        try:
            sound = check_version(source, backup) and source.execute("PRAGMA quick_check").fetchone() == ("ok",)
        except sqlite3.DatabaseError:
            sound = False
        if not sound:
            raise MaildayError(f"{backup} is not a whole Mailday backup", remedy)
        if path.exists() and path.samefile(backup):
            raise MaildayError(f"{backup} is the store itself", remedy)
        files = dict(source.execute("SELECT substr(name, 6), value FROM meta WHERE name LIKE 'file %'"))
        saved = _set_aside(path) if path.exists() else None
        create_private(path)
        with explained(path), closing(sqlite3.connect(path, timeout=60)) as target:
            source.backup(target)
            target.execute("PRAGMA journal_mode = WAL")
    if saved and is_backup(saved):
        _carry_writes(saved, path)
    return saved, files


def _carry_writes(saved: Path, path: Path) -> None:
    """Servers are not restored, so what is on them is still as the newer journal has it."""
    with closing(Database(path)) as store:
        store.rows("ATTACH ? AS newer", str(saved))
        same = "SELECT name FROM main.accounts AS a JOIN newer.accounts AS b USING (name, added)"
        with store.writing():
            store.rows(f"DELETE FROM main.writes WHERE account IN ({same})")
            store.rows(f"INSERT INTO main.writes SELECT * FROM newer.writes WHERE account IN ({same})")


def _set_aside(path: Path) -> Path:
    names = (path.with_name(f"before-restore-{number}.backup") for number in range(1, 1_000_000))
    saved = next(name for name in names if not name.exists())
    try:
        with closing(Database(path)) as current:
            current.verify()
            current.back_up(saved)
    except MaildayError:
        # Too damaged to copy through SQLite: keep the files as they are.
        for suffix in ("", "-wal", "-shm"):
            if (file := path.with_name(path.name + suffix)).exists():
                file.replace(saved.with_name(saved.name + suffix))
    return saved
