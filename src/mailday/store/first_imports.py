"""When mail was first imported: what was already old then is an archive."""

from datetime import datetime

from mailday.store import changes
from mailday.store.database import Database


def _stored(database: Database, name: str) -> datetime | None:
    return datetime.fromisoformat(stored) if (stored := database.meta(name)) else None


def earliest(database: Database) -> datetime | None:
    """Of any file or account."""
    return _stored(database, "first_import")


def begin(database: Database, now: datetime, account_added: datetime | None) -> datetime:
    """The first import of an account or, with none, of files. It is never in the future, whatever clock noted it."""
    with database.writing() as connection:
        noted = account_added or _stored(database, "first_file_import")
        began = min(noted or now, now)
        # Stored mail from after `now` would show that it is the present clock that is behind.
        was_ahead = noted and noted > now and not database.value("SELECT 1 FROM messages WHERE at > ?", now.timestamp())
        if was_ahead:
            sql = "UPDATE messages SET first_import = ?1 WHERE first_import > ?1 RETURNING key"
            changes.note(connection, "copy", (key for (key,) in database.rows(sql, now.timestamp())))
        if not account_added and (was_ahead or not noted):
            database.set_meta("first_file_import", began.isoformat())
        database.set_meta("first_import", min(earliest(database) or began, began).isoformat())
    return began
