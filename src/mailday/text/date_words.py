"""The files in data/dates, from which the date lexicon and the guess at a writer's locale both draw."""

from typing import Any

from mailday.text.datafiles import languages_in, read_toml


def languages() -> tuple[str, ...]:
    return languages_in("dates")


def read_data(name: str) -> dict[str, Any]:
    return read_toml(f"dates/{name}.toml")


def listed(phrases: str) -> list[str]:
    """The members of a comma-separated list."""
    return [phrase.strip() for phrase in phrases.split(",") if phrase.strip()]
