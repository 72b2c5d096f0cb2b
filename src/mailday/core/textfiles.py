"""Text files as people save them."""

import os
from pathlib import Path


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, Windows-1252, or UTF-16 with its mark, with `\\n` for every line end."""
    if data.isascii():  # spares `plan` an import
        text = data.decode()
    else:
        from mailday.core import charsets

        text = charsets.decode(data)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_private(path: Path, data: bytes) -> None:
    """Whole or not at all, and readable by its owner alone."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
