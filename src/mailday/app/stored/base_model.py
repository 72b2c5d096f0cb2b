"""Finding the reader's base model for this user, and remembering that they were told when there is none."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from mailday.core.errors import MaildayError
from mailday.core.settings import Settings
from mailday.reader.acts import base_model
from mailday.store.database import Database

_FAILED = "base_model_failed"  # the day of the last attempt


def find_base_model(settings: Settings, database: Database, tell: Callable[[str], None] | None) -> Path | None:
    """Its folder, with every file checked. Given a way to tell the user, it is downloaded: at most one try a day."""
    if settings.encoder == "off":
        return None
    folder = settings.encoder if isinstance(settings.encoder, Path) else base_model.cached_folder()
    if not (faulty := base_model.faulty_files(folder)):
        return folder
    if isinstance(settings.encoder, Path):
        raise MaildayError(
            f"{folder / faulty[0]} is missing, cut or altered",
            f"Copy it from {base_model.NAME} at revision {base_model.REVISION[:7]}, or set `encoder` to `hub` or `off`",
        )
    today, failed = datetime.now(UTC).date().isoformat(), database.meta(_FAILED)
    if tell is None or failed == today:
        return None
    try:
        _download(tell)
    except MaildayError as error:
        if not failed:
            tell(f"{error.cause}, so a small built-in model reads your mail, and misses more. {error.remedy}.")
        _note(database, today)
        return None
    return folder


def _download(tell: Callable[[str], None]) -> None:
    if not base_model.may_download():
        raise MaildayError(f"{base_model.NAME} is not in the cache", "Unset HF_HUB_OFFLINE to fetch it")
    tell(
        f"Downloading the reader's base model, {base_model.NAME} ({base_model.MEGABYTES} MB). Nothing of yours is"
        ' sent. To do without it, set encoder = "off".'
    )
    base_model.download()


def forget_failure(database: Database) -> None:
    _note(database, "")


def _note(database: Database, day: str) -> None:
    with database.if_free(), database.writing():
        database.set_meta(_FAILED, day)
