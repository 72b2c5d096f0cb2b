"""One process at a time. SQLite's lock works on every platform, and ends with the process that holds it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mailday.core.errors import MaildayError
from mailday.store.database import create_private, explained

_PATIENCE_SECONDS = 30


@contextmanager
def exclusive(folder: Path, job: str, patience: float = _PATIENCE_SECONDS) -> Iterator[None]:
    path = folder / f"{job}.lock"
    if not path.exists():
        create_private(path)
    with closing(sqlite3.connect(path, timeout=patience, isolation_level=None)) as connection:
        with explained(path):
            try:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise MaildayError(f"Another {job} is still running", "Let it finish; it does the same work") from None
        yield
