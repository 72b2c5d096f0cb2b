"""Reading stored mail again, backing up and restoring."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from mailday.app.mail.workers import batches, in_order
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.records import Skipped
from mailday.core.settings import CONFIG_FILE, RULES_FILE, STORE_FILE, config_folder, data_folder
from mailday.core.textfiles import write_private
from mailday.mail.parse import parse
from mailday.reader.reader import Reader
from mailday.store import backups, messages
from mailday.store.intake import Intake
from mailday.store.rows import MessageRow, row_of

_KEPT_FILES = (CONFIG_FILE, RULES_FILE)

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
    workspace.agenda()
    return done, skipped


def back_up(workspace: Workspace, target: Path) -> Path:
    """The store, with the config and rules files inside it."""
    if not workspace.path.exists():
        raise MaildayError("There is nothing to back up yet", "Run `mailday import PATH` first")
    if target.is_dir():
        target /= f"mailday-{workspace.settings.clock():%Y-%m-%d-%H%M%S}.backup"
    if target.exists() and not backups.is_backup(target):
        raise MaildayError(f"{target} is there already, and is not a backup", "Choose another name")
    folder = config_folder(workspace.settings.home)
    files = {name: (folder / name).read_bytes() for name in _KEPT_FILES if (folder / name).is_file()}
    workspace.database().back_up(target, files)
    return target


def restore(backup: Path, home: Path | None) -> list[Path]:
    """Returns where what it replaced was saved. It reads no settings: they may be what is broken."""
    saved, files = backups.restore(backup, data_folder(home) / STORE_FILE)
    kept = [saved] if saved else []
    for name in _KEPT_FILES:
        path = config_folder(home) / name
        if path.exists() and path.read_bytes() != files.get(name):
            names = (path.with_name(f"{path.name}.before-restore-{number}") for number in range(1, 1_000_000))
            kept.append(path.replace(next(name for name in names if not name.exists())))
        if name in files and not path.exists():
            write_private(path, files[name])
    return kept
