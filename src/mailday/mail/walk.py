"""The files under the user's paths, in a fixed order, with what their folders say about them."""

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, reduce
from pathlib import Path

from msgspec import Struct

from mailday.core.errors import MaildayError
from mailday.core.records import Skipped
from mailday.mail.folders import Level, is_plainly_a_mailbox
from mailday.mail.wordlists import words

_HOUSEKEEPING = re.compile("|".join(map(fnmatch.translate, words("folders", "housekeeping"))))
_HOUSEKEEPING_FOLDERS = re.compile("|".join(map(fnmatch.translate, words("folders", "housekeeping folders"))))
_MAILDIR_PARTS = ("cur", "new")


class File(Struct, frozen=True):
    path: str
    place: str  # the mail folder that holds it
    level: Level  # of that folder
    given: bool = False  # named by the user, and so never passed over in silence

    @property
    def is_housekeeping(self) -> bool:
        return not self.given and bool(_HOUSEKEEPING.match(os.path.basename(self.path).lower()))


def walk(paths: Iterable[Path]) -> Iterator[File | Skipped]:
    """Raises at once if a path does not exist."""
    paths = list(paths)
    for path in paths:
        try:
            path.stat()
        except PermissionError:
            continue  # named when it is opened
        except (OSError, ValueError):
            raise MaildayError(f"{shown_path(str(path))} does not exist", "Check the path") from None
    return _walk(paths)


def member_of(archive: File, path: str, wrappers: int) -> File:
    """A file inside an archive, whose mailbox starts below its first folders. With no path, that which was gzipped."""
    if not path:
        return File(archive.path.removesuffix(".gz"), archive.place, archive.level, given=True)
    folders = [name for name in path.split("/")[:-1] if name not in (".", *_MAILDIR_PARTS)]
    top = min(len(folders), 2 if folders[:1] == ["Takeout"] else wrappers)  # Google's has a folder for each product
    level = reduce(Level.below, folders[top:], Level(Level().role_of(folders[top - 1])) if top else Level())
    place = os.path.join(archive.place, os.path.basename(archive.path), *folders)
    return File(f"{archive.path}/{path}", shown_path(place), level)


def shown_path(path: str) -> str:
    """A file name can hold control characters, and bytes that are not text."""
    return path if path.isprintable() else "".join(char if char.isprintable() else "?" for char in path)


def cannot_open(path: str, error: OSError) -> Skipped:
    remedy = "; check its permissions (macOS asks for Full Disk Access)" if isinstance(error, PermissionError) else ""
    return Skipped(shown_path(path), f"it cannot be read: {error.strerror or error}{remedy}")


def _walk(paths: list[Path]) -> Iterator[File | Skipped]:
    visited: set[str] = set()
    around = cache(_around)
    for path in paths:
        parent, name = os.path.split(os.path.abspath(path))
        level = around(parent)
        if not os.path.isdir(path):
            yield File(str(path), _place(os.path.realpath(path.parent)), level, given=True)
        elif level.in_mailbox:
            yield from _walk_folder(str(path), level.below(name), visited)
        else:  # it may be a mailbox, or one of its folders
            yield from _walk_folder(str(path), Level(level.role_of(name)), visited)


def _around(folder: str) -> Level:
    """Of the folder that holds a given path. It gives no role itself, but may show that the path is a subfolder."""
    top = Level(in_mailbox=True)
    if is_plainly_a_mailbox(_names(folder)):
        return top
    parent, name = os.path.split(folder)
    if is_plainly_a_mailbox(_names(parent)):
        return Level(names_count=top.below(name).names_count, in_mailbox=True)
    return Level()


def _names(folder: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)
    return []


def _walk_folder(top: str, level: Level, visited: set[str]) -> Iterator[File | Skipped]:
    pending = [(top, level)]
    while pending:
        folder, level = pending.pop()
        real = os.path.realpath(folder)
        if real in visited:
            continue
        visited.add(real)
        try:
            files, folders = _listing(folder)
        except OSError as error:
            yield cannot_open(folder, error)
            continue
        names = folders if os.path.basename(folder) in _MAILDIR_PARTS else files + folders
        place, level = _place(real), level.holding(names)
        for name in files:
            yield File(os.path.join(folder, name), place, level)
        pending += [(os.path.join(folder, name), level.below(name)) for name in reversed(folders)]


def _listing(folder: str) -> tuple[list[str], list[str]]:
    """The names of the files, and of the folders that can hold mail. Pipes and dead links are left out."""
    files, folders = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            is_link = entry.is_symlink()
            if os.path.isfile(entry) if is_link else entry.is_file():
                files.append(entry.name)
            elif os.path.isdir(entry) and not _HOUSEKEEPING_FOLDERS.match(entry.name.lower()):
                folders.append(entry.name)
    if "cur" in folders and "tmp" in folders:  # a Maildir's deliveries in progress
        folders.remove("tmp")
    if "Messages" in folders and "Attachments" in folders:  # Apple's, read with their messages
        folders.remove("Attachments")
    return sorted(files), sorted(folders)


def _place(folder: str) -> str:
    """A message moves from `new` to `cur`, and among Apple's inner folders, without leaving its mailbox."""
    path = Path(folder)
    if path.name in _MAILDIR_PARTS:
        path = path.parent
    elif path.name == "Messages":
        path = next((parent for parent in path.parents if parent.suffix in (".mbox", ".imapmbox")), path)
    return shown_path(str(path))
