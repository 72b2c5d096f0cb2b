"""The word lists and weights in `data/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent / "data"


def read_text(name: str) -> str:
    return (DATA / name).read_text(encoding="utf-8")


@cache
def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(read_text(name))


@cache
def languages_in(folder: str) -> tuple[str, ...]:
    """The languages that have a file there, such as `en.toml`."""
    return tuple(sorted(path.stem for path in (DATA / folder).glob("??.toml")))
