"""Reading stored mail again."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial

from mailday.app.mail.workers import batches, in_order
from mailday.app.stored.base_model import forget_failure
from mailday.app.stored.messages import current_reading
from mailday.app.workspace import Workspace
from mailday.core.records import Skipped
from mailday.mail.parse import parse
from mailday.reader.reader import Reader
from mailday.store import messages
from mailday.store.intake import Intake
from mailday.store.rows import MessageRow, row_of
from mailday.triage.identity import Me

_Source = tuple[int, str, bytes]
_CAUGHT_UP = "caught_up"


def _read_again(reader: Reader, sources: list[_Source]) -> list[tuple[int, MessageRow | Skipped]]:
    me = Me(reader.addresses)

    def read(written: str, data: bytes) -> MessageRow | Skipped:
        try:
            message = parse(data)
            reading = reader.read(message, datetime.fromisoformat(written), skim=me.overhears(message))
            return row_of(reading, reader.stamp, b"")
        except Exception as error:  # its old reading stays
            return Skipped(f"the stored message of {written}", f"Mailday failed on it ({error!r}); please report this")

    return [(key, read(written, data)) for key, written, data in sources]


def _reread(
    workspace: Workspace, reader: Reader, sources: Iterable[_Source], progress: Callable[[int], None], workers: int
) -> tuple[int, list[Skipped]]:
    database, done, skipped = workspace.database(), 0, []
    for batch in in_order(partial(_read_again, reader), batches(sources, lambda source: len(source[2])), workers):
        with database.writing() as connection:
            for key, row in batch:
                if isinstance(row, Skipped):
                    skipped.append(row)
                else:
                    Intake(connection).reread(key, row)
                    done += 1
            database.changed()
        progress(len(batch))
    return done, skipped


def reprocess(workspace: Workspace, progress: Callable[[int], None], workers: int) -> tuple[int, list[Skipped]]:
    """Decisions are not touched: the next fold applies them to the new readings."""
    forget_failure(workspace.database())
    outcome = _reread(
        workspace, workspace.reader(fetch=True), messages.sources(workspace.database()), progress, workers
    )
    workspace.refresh()
    return outcome


def catch_up(workspace: Workspace, workers: int) -> list[Skipped]:
    """Reads recent mail again, on all cores, once the version, the user's addresses or the model at hand differ."""
    database, reader = workspace.database(), workspace.reader(model=False)
    if workspace.is_empty() or database.meta(_CAUGHT_UP) == _state(reader, workspace.settings.encoder != "off"):
        return []
    reader = workspace.reader(fetch=True)
    if database.meta(_CAUGHT_UP) == (state := _state(reader, reader.base_model is not None)):
        return []
    assert reader.recent
    rows = messages.by_keys(database, messages.live_keys(database, reader.recent, reader.recent, None))
    stale = [(row.key, row.written) for row in rows if current_reading(row, reader) is None]
    sources = ((key, written, messages.source(database, key)) for key, written in stale)
    skipped = _reread(workspace, reader, sources, lambda _: None, workers)[1]
    with database.writing():
        database.set_meta(_CAUGHT_UP, state)
    return skipped


def _state(reader: Reader, has_encoder: bool) -> str:
    return f"{reader.stamp} {has_encoder} {reader.recent} {' '.join(reader.addresses)}"
