"""Backing up and restoring: the store, with config.toml and the rules inside it."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mailday.app.workspace import Workspace
from mailday.core import config_text
from mailday.core.errors import MaildayError
from mailday.core.settings import CONFIG_FILE, RULES_FILE, STORE_FILE, config_folder, data_folder, rules_file_at
from mailday.core.textfiles import write_private
from mailday.store import backups, locks

# In a backup, beside CONFIG_FILE and RULES_FILE: the rules that a setting named. Their path is not kept.
_NAMED_RULES = "named rules"

_Files = dict[Path, bytes | None]  # what each should hold; None if it should not be there


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _rules_at(path: Path) -> bytes | None:
    """None if there are none that can be read."""
    try:
        return _content(rules_file_at(path))
    except (OSError, ValueError):
        return None


def back_up(workspace: Workspace, target: Path) -> Path:
    """Returns the file that it wrote."""
    if not workspace.path.exists():
        raise MaildayError("There is nothing to back up yet", "Run `mailday import PATH` first")
    if target.is_dir():
        target /= f"mailday-{workspace.settings.clock():%Y-%m-%d-%H%M%S}.backup"
    if target.exists() and not backups.is_backup(target):
        raise MaildayError(f"{target} is there already, and is not a backup", "Choose another name")
    folder = config_folder(workspace.settings.home)
    files = {name: _content(folder / name) for name in (CONFIG_FILE, RULES_FILE)}
    if named := workspace.settings.rules:
        files[_NAMED_RULES] = _rules_at(named)
        if files[_NAMED_RULES] is None:
            workspace.warn(f"The backup lacks your rules, as {named} cannot be read. Mend that, and back up again.")
    workspace.database().back_up(target, {name: data for name, data in files.items() if data is not None})
    return target


def restore(backup: Path, home: Path | None, rules: Path | None, warn: Callable[[str], None]) -> list[Path]:
    """All or nothing. Returns where what it replaced is kept.

    It reads no config.toml but the backup's, which may be what mends it. `rules` is from the option or the variable.
    """
    store, notes = data_folder(home) / STORE_FILE, list[str]()
    files = backups.files_in(backup)
    if store.exists() and store.samefile(backup):
        raise MaildayError(f"{backup} is the store itself", "Give a file that `mailday backup` wrote")
    try:
        wanted = _wanted(files, config_folder(home), rules, notes.append)
        with locks.exclusive(store.parent, "restore"), _staged(wanted) as (set_aside, put_in):
            saved = backups.restore(backup, store, set_aside + put_in)
    except OSError as error:
        cause = f"Nothing was restored: {error.strerror} ({error.filename or config_folder(home)})"
        raise MaildayError(cause, "Check its permissions and the free space, then run the command again") from None
    for note in notes:
        warn(note)
    return [path for path in (saved, *(kept for _, kept in set_aside)) if path]


def _wanted(files: Mapping[str, bytes], folder: Path, given: Path | None, note: Callable[[str], None]) -> _Files:
    """A path that is named inside the backup is only ever read. If it will not do, the rules go beside config.toml."""
    config, beside, named = (files.get(name) for name in (CONFIG_FILE, RULES_FILE, _NAMED_RULES))
    usual = folder / RULES_FILE
    in_use = beside if named is None else named
    wanted: _Files = {folder / CONFIG_FILE: config, usual: in_use}
    written = config_text.rules_path(config or b"")
    if config and written is not None and not (in_use is not None and folder / written in (usual, usual.parent)):
        there = _rules_at(folder / written)
        if there is not None and named in (None, there):
            wanted[usual] = beside
        else:
            wanted[folder / CONFIG_FILE] = config_text.without_rules(config)
            now = "the default rules hold" if in_use is None else f"the rules are now in {usual}"
            lack = "has other rules than the backup" if there is not None else "is not there"
            lack += ", and the backup does not hold it" * (named is None)
            note(f"{folder / written} {lack}. So `rules` is turned off in config.toml, and {now}.")
    if given and in_use is not None:
        file = rules_file_at(given) if given.exists() or given.suffix.lower() == ".md" else given / usual.name
        if file.resolve() == usual.resolve():
            wanted[usual] = in_use
        elif not os.path.lexists(file):
            wanted[file] = in_use
        elif _rules_at(file) != in_use:
            note(f"{file} has other rules than the backup, and holds while --rules or MAILDAY_RULES names it.")
    if beside not in (None, wanted[usual]):
        wanted[usual.with_suffix(".unused")] = beside
    return wanted


@contextmanager
def _staged(wanted: _Files) -> Iterator[tuple[list[backups.Rename], list[backups.Rename]]]:
    """Writes each new file next to its place. Gives the renames that set the old ones aside, and that put these in."""
    set_aside, put_in = [], []
    with ExitStack() as cleanup:
        for path, data in wanted.items():
            if _content(path) == data:
                continue
            if os.path.lexists(path):
                set_aside.append((path, backups.free_name(path.parent, f"{path.name}.before-restore-")))
            if data is not None:
                staged = path.with_name(f".{path.name}.restoring")
                made = [parent for parent in staged.parents if not parent.exists()]
                cleanup.callback(_remove, staged, made)
                write_private(staged, data)
                put_in.append((staged, path))
        yield set_aside, put_in


def _remove(staged: Path, folders: list[Path]) -> None:
    """A folder stays if it has come to hold anything."""
    for remove in (staged.unlink, *(folder.rmdir for folder in folders)):
        with suppress(OSError):
            remove()
