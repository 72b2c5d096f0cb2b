"""Putting a backup in the store's place, whole or not at all.

All that needs time or space is done first, in a scratch folder. Then come a few renames, which are taken back at any
fault, and one commit.
"""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from mailday.core.errors import MaildayError
from mailday.store.database import APPLICATION_ID, VERSION, Database, check_version, create_private, explained

Rename = tuple[Path, Path]  # from, to

_PATIENCE_SECONDS = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_MARK = "SELECT value FROM meta WHERE name = 'restored'"


def is_store(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(72)[68:] == APPLICATION_ID.to_bytes(4, "big")


def is_backup(path: Path) -> bool:
    """A store in use is in WAL mode, and a backup never is."""
    with path.open("rb") as file:
        return file.read(19)[18:] == b"\x01" and is_store(path)


def free_name(folder: Path, stem: str, suffix: str = "") -> Path:
    """The first that is not taken, with a number after its stem."""
    return next(path for number in count(1) if not os.path.lexists(path := folder / f"{stem}{number}{suffix}"))


def files_in(backup: Path) -> dict[str, bytes]:
    """The files that a backup holds, by name. It refuses one that is damaged, or newer than this Mailday."""
    remedy = "Give a file that `mailday backup` wrote"
    if not backup.is_file():
        raise MaildayError(f"There is no file {backup}", remedy)
    with explained(backup), closing(_read_only(backup)) as source:
        try:
            (page,) = source.execute("PRAGMA page_size").fetchone()
            # SQLite fills up a last page that is cut short, and may find no fault in it.
            if check_version(source, backup) and _passes_check(source) and backup.stat().st_size % page == 0:
                sql = "SELECT substr(name, 6), CAST(value AS BLOB) FROM meta WHERE name LIKE 'file %' AND value NOTNULL"
                return dict(source.execute(sql))
        except (sqlite3.DatabaseError, UnicodeError):
            pass
    raise MaildayError(f"{backup} is not a whole Mailday backup", remedy)


def restore(backup: Path, path: Path, renames: Sequence[Rename]) -> Path | None:
    """Replaces the store at `path` and makes the `renames`, or does neither. Returns where the old store is kept.

    The backup has passed `files_in`, and no other restore is running.
    """
    saved = free_name(path.parent, "before-restore-", ".backup")
    with _scratch(path.with_name("restore.partial")) as scratch:
        new, old = scratch / "new.db", scratch / "old.db"
        _prepare(backup, new)
        if not (path.exists() and _is_sound(path)):
            # SQLite cannot copy it or write over it, so its files are kept as they are.
            parts = [(Path(f"{path}{suffix}"), Path(f"{saved}{suffix}")) for suffix in ("", "-wal", "-shm")]
            parts = [pair for pair in parts if pair[0].exists()]
            renames = [*renames, *parts, (new, path)]
            with _taken_back_at_a_fault(renames, unless=lambda: False):
                _rename(renames)
            return saved if saved.exists() else None
        with explained(path), closing(_connect(path)) as live:
            _copy(live, old)
            _carry_writes(old, new)
            _write_over(live, new, [*renames, (old, saved)])
        return saved


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _passes_check(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA quick_check").fetchone() == ("ok",))


def _is_sound(path: Path) -> bool:
    """False only for damage: a full disk or a lock is an error, and no reason to put a store aside."""
    with explained(path), closing(_connect(path)) as connection:
        try:
            (owner,) = connection.execute("PRAGMA application_id").fetchone()
            return owner == APPLICATION_ID and _passes_check(connection)
        except UnicodeError:
            return False
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGE:
                raise
            return False


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    shutil.rmtree(folder, ignore_errors=True)  # a restore that was killed leaves it
    try:
        folder.mkdir(mode=0o700)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _copy(source: sqlite3.Connection, target: Path) -> None:
    create_private(target)
    with explained(target), closing(_connect(target)) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


def _prepare(backup: Path, new: Path) -> None:
    """Leaves one file: the backup as a store of the present format."""
    with closing(_read_only(backup)) as source:
        _copy(source, new)
    try:
        with closing(Database(new)) as store:
            store.rows("DELETE FROM meta WHERE name LIKE 'file %'")
            store.rows("INSERT OR REPLACE INTO meta VALUES ('restored', random())")
            store.rows("PRAGMA journal_mode = WAL")
            store.rows("PRAGMA wal_checkpoint(TRUNCATE)")  # closing does it too, but would hide a full disk
    except MaildayError:
        raise
    except Exception as error:  # a migration may fail in any way
        cause = f"{backup} cannot be brought to the present format ({error})"
        raise MaildayError(cause, "Try another backup, and please report this") from error
    for unmigrated in new.parent.glob("*.backup"):
        unmigrated.unlink()


def _carry_writes(old: Path, new: Path) -> None:
    """Servers are not restored, so what is on them is still as the newer journal has it."""
    with closing(Database(new)) as store:
        store.rows("ATTACH ? AS newer", str(old))
        tables = store.value("SELECT count(*) FROM newer.sqlite_master WHERE name IN ('accounts', 'writes')")
        if tables == 2 and store.value("PRAGMA newer.user_version") <= VERSION:
            same = "SELECT name FROM main.accounts AS a JOIN newer.accounts AS b USING (name, added)"
            with store.writing():
                store.rows(f"DELETE FROM main.writes WHERE account IN ({same})")
                store.rows(f"INSERT INTO main.writes SELECT * FROM newer.writes WHERE account IN ({same})")


def _write_over(live: sqlite3.Connection, new: Path, renames: Sequence[Rename]) -> None:
    """In one transaction, since other commands may have the store open. The renames come just before its commit."""

    def before_the_last_page(status: int, pages_left: int, _pages: int) -> None:
        if status == sqlite3.SQLITE_BUSY:
            raise MaildayError("Another program keeps the store locked", "Let it finish and run the command again")
        if status == sqlite3.SQLITE_OK and pages_left == 1:
            _rename(renames)

    with closing(_connect(new)) as source:
        size = live.execute("PRAGMA page_size").fetchone()
        if source.execute("PRAGMA page_size").fetchone() != size:  # a store in use cannot change it
            source.executescript(f"PRAGMA journal_mode = DELETE; PRAGMA page_size = {size[0]}; VACUUM")
        (pages,), mark = source.execute("PRAGMA page_count").fetchone(), source.execute(_MARK).fetchall()
        # The wait for the disk then comes after the commit, and not between it and the renames.
        live.execute("PRAGMA synchronous = NORMAL")
        with _taken_back_at_a_fault(renames, unless=lambda: _has_mark(live, mark)):
            source.backup(live, pages=pages - 1, progress=before_the_last_page)


def _has_mark(live: sqlite3.Connection, mark: object) -> bool:
    """Whether the commit was made: Ctrl-C can arrive just after it."""
    try:
        return live.execute(_MARK).fetchall() == mark
    except sqlite3.Error:
        return False


def _rename(renames: Sequence[Rename]) -> None:
    for source, target in renames:
        source.rename(target)


@contextmanager
def _taken_back_at_a_fault(renames: Sequence[Rename], unless: Callable[[], bool]) -> Iterator[None]:
    try:
        yield
    except BaseException:
        if not unless():
            for source, target in reversed(renames):
                if os.path.lexists(target) and not os.path.lexists(source):
                    target.rename(source)
        raise
