"""Changing a setting in config.toml. The user's other lines and comments stay."""

from collections.abc import Mapping
from pathlib import Path

import tomlkit

from mailday.core.errors import MaildayError
from mailday.core.settings import CONFIG_FILE, OPTIONS, check_file_names, config_folder, config_text_of, written_form
from mailday.core.textfiles import write_private


def save_settings(home: Path | None, typed: Mapping[str, str]) -> dict[str, object]:
    """All or none. An empty value brings back the default. Returns the values as they were written."""
    path = config_folder(home) / CONFIG_FILE
    check_file_names(typed, "Mailday")
    try:
        document = tomlkit.parse(config_text_of(path.read_bytes()) if path.exists() else "")
    except ValueError as error:
        raise MaildayError(f"{path} is not valid TOML: {error}", 'Write each line as key = "value"') from None
    written = {}
    for name, text in typed.items():
        try:
            value = OPTIONS[name].read(text) if text.strip() else None
        except ValueError as error:
            raise MaildayError(f"`{text}` is not a valid `{name}`", str(error)) from None
        written[name] = written_form(name, value.absolute() if isinstance(value, Path) else value)
        keys = [key for key in document if key.lower().replace("-", "_") == name]
        is_replaced = written[name] is not None and keys == [name] and not isinstance(document[name], Mapping)
        for key in () if is_replaced else keys:
            del document[key]
        if written[name] is not None:
            document[name] = written[name]
    write_private(path, tomlkit.dumps(document).encode())
    return written
