"""Reading stored mail again."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from mailday.app.mail.workers import batches, in_order
from mailday.app.workspace import Workspace
from mailday.core.records import Skipped
from mailday.mail.parse import parse
from mailday.reader.reader import Reader
from mailday.store import messages
from mailday.store.intake import Intake
from mailday.store.rows import MessageRow, row_of

_Source = tuple[int, str, bytes]


def _read_again(reader: Reader, sources: list[_Source]) -> list[tuple[int, MessageRow | Skipped]]:
    def read(written: str, data: bytes) -> MessageRow | Skipped:
        try:
            return row_of(reader.read(parse(data), datetime.fromisoformat(written)), reader.stamp, b"")
        except Exception as error:  # its old reading stays
            return Skipped(f"the stored message of {written}", f"Mailday failed on it ({error!r}); please report this")

    return [(key, read(written, data)) for key, written, data in sources]


def reprocess(workspace: Workspace, progress: Callable[[int], None], workers: int) -> tuple[int, list[Skipped]]:
    """Decisions are not touched: the next fold applies them to the new readings."""
    database, done, skipped = workspace.database(), 0, []
    jobs = batches(messages.sources(database), lambda source: len(source[2]))
    for batch in in_order(partial(_read_again, Reader.of(workspace.settings)), jobs, workers):
        with database.writing() as connection:
            for key, row in batch:
                if isinstance(row, Skipped):
                    skipped.append(row)
                else:
                    Intake(connection).reread(key, row)
                    done += 1
            database.changed()
        progress(len(batch))
    workspace.refresh()
    return done, skipped
