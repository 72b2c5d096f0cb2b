"""Opening, migrating and copying the database file."""

import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from mailday.core.errors import MaildayError

MIGRATIONS = Path(__file__).parent / "migrations"
VERSION = 3
APPLICATION_ID = 0x4D444159  # "MDAY"

_PATIENCE_SECONDS = 120
_PAGE_BYTES = 16384  # a message fits one page, which makes storing a fifth quicker
_FAULTS = {
    sqlite3.SQLITE_FULL: ("The disk that holds {} is full", "Free some space and run the command again"),
    sqlite3.SQLITE_READONLY: ("{} is read-only", "Allow writing to it and its folder, or use another --home"),
    sqlite3.SQLITE_CANTOPEN: ("Cannot open {}", "Allow writing to it and its folder, or use another --home"),
    sqlite3.SQLITE_BUSY: ("Another program keeps {} locked", "Let it finish and run the command again"),
    sqlite3.SQLITE_IOERR: ("Cannot read or write {}", "Check the disk and its free space, then run the command again"),
    sqlite3.SQLITE_CORRUPT: ("{} is damaged", "Run `mailday restore BACKUP`, or move it away and import again"),
    sqlite3.SQLITE_NOTADB: (
        "{} is not a Mailday store",
        "Run `mailday restore BACKUP`, or move it away and import again",
    ),
}


@contextmanager
def explained(path: Path | None) -> Iterator[None]:
    """Turn the faults that a user can mend into errors with their remedy."""
    try:
        yield
    except sqlite3.Error as error:
        fault = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if fault is None:
            raise
        raise MaildayError(fault[0].format(path), fault[1]) from None


def create_private(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        raise MaildayError(f"Cannot create {path}: {error.strerror}", "Choose a folder that you may write to") from None


class Database:
    """With no path, an empty store in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        if path and not path.exists():
            create_private(path)
        with explained(path):
            self._connection = sqlite3.connect(path or ":memory:", timeout=_PATIENCE_SECONDS, isolation_level=None)
            try:
                self._migrate()
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._connection.close()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with explained(self.path):
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and one writer at a time. Nested uses share the outer transaction."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that see one state."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        connection = self._connection
        with explained(self.path):
            if connection.in_transaction:
                yield connection
                return
            connection.execute(begin)
            with connection:
                yield connection

    def verify(self) -> None:
        if self.value("PRAGMA quick_check") != "ok":
            cause, remedy = _FAULTS[sqlite3.SQLITE_CORRUPT]
            raise MaildayError(cause.format(self.path), remedy)

    def meta(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def set_meta(self, name: str, value: object) -> None:
        self.rows("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    def changed(self) -> None:
        """Call within any write, other than a decision, that can change what a page shows."""
        self.rows("INSERT OR REPLACE INTO meta VALUES ('revision', random())")

    @contextmanager
    def if_free(self) -> Iterator[None]:
        """For writes that only save time: a reader neither waits for an import nor fails on a full disk."""
        self.rows("PRAGMA busy_timeout = 50")
        try:
            yield
        except MaildayError:
            pass
        finally:
            self.rows(f"PRAGMA busy_timeout = {_PATIENCE_SECONDS * 1000}")

    def back_up(self, target: Path, files: Mapping[str, bytes] | None = None) -> None:
        partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
        create_private(partial)
        try:
            with explained(target), closing(sqlite3.connect(partial)) as copy:
                self._connection.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                with copy:
                    copy.execute("DELETE FROM meta WHERE name LIKE 'file %'")
                    copy.executemany("INSERT INTO meta VALUES ('file ' || ?, ?)", (files or {}).items())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def _migrate(self) -> None:
        version = check_version(self._connection, self.path)
        if version == VERSION:
            return
        if version and self.path:
            self.back_up(self.path.with_name(f"{self.path.stem}-format-{version}.backup"))
        self._connection.execute(f"PRAGMA page_size = {_PAGE_BYTES}")  # only a new file takes it
        self._use_wal()
        with self.writing() as connection:
            # Another command may have migrated it while this one waited.
            for number in range(check_version(connection, self.path) + 1, VERSION + 1):
                _migrate_to(number, connection)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {VERSION}")

    def _use_wal(self) -> None:
        # SQLite does not wait for this lock by itself.
        for attempts_left in reversed(range(100)):
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not attempts_left:
                    raise
                time.sleep(0.05)


def _migrate_to(number: int, connection: sqlite3.Connection) -> None:
    anchors = []
    if number == 2:
        from mailday.store.migrations.format_1_anchors import recover

        anchors = recover(connection)
    for statement in (MIGRATIONS / f"{number:03}.sql").read_text(encoding="utf-8").split(";\n"):
        connection.execute(statement)
    if anchors:
        connection.executemany("INSERT INTO anchors VALUES (?, ?, ?, ?, ?)", anchors)


def check_version(connection: sqlite3.Connection, path: Path | None) -> int:
    version, owner, tables = connection.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
        raise MaildayError(f"{path} is another program's database", "Choose another file or --home")
    if version > VERSION:
        raise MaildayError(f"{path} was written by a newer Mailday (format {version})", "Upgrade Mailday to open it")
    return int(version)
