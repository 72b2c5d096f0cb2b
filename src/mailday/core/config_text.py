"""Reading and turning off the `rules` line of a config.toml, whose other lines stay as the user wrote them."""

from pathlib import Path

from mailday.core import setting_values
from mailday.core.settings import parse_config
from mailday.core.textfiles import decode


def _values(data: bytes) -> dict[str, object] | None:
    try:
        return parse_config(data)
    except (ValueError, RecursionError):
        return None


def rules_path(data: bytes) -> Path | None:
    """As it is written, so it may be relative to the file's folder."""
    values = _values(data) or {}
    return setting_values.path(values["rules"]) if "rules" in values else None


def without_rules(data: bytes) -> bytes:
    """The same settings but for `rules`, which becomes a comment. The text must be valid TOML."""
    kept, entry = [], []
    for line in decode(data).split("\n"):
        entry.append(line)
        # A value may run over several lines: it ends where it can be read.
        if (values := _values("\n".join(entry).encode())) is not None:
            kept += [f"# {part}" for part in entry] if "rules" in values else entry
            entry = []
    return "\n".join(kept + entry).encode()
