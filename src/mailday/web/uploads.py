"""Files that the browser sends for import. They are kept only until they have been read."""

import re
from collections.abc import AsyncIterator
from pathlib import Path

from mailday.core.errors import MaildayError

MOST_BYTES = 20 * 2**30


def path_of(folder: Path, name: str) -> Path:
    """The same name gives the same path, so a calendar that is sent again replaces itself."""
    return folder / "uploads" / ("file-" + re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)[-100:])


async def receive(folder: Path, name: str, chunks: AsyncIterator[bytes]) -> None:
    path, is_whole = path_of(folder, name), False
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with path.open("wb") as file:
            async for chunk in chunks:
                if file.tell() + len(chunk) > MOST_BYTES:
                    raise MaildayError(f"{name} is over {MOST_BYTES // 2**30} GB", "Give its path instead")
                file.write(chunk)
        is_whole = True
    except OSError as error:
        raise MaildayError(f"{name} could not be taken: {error.strerror}", "Give its path instead") from None
    finally:
        if not is_whole:
            path.unlink(missing_ok=True)
