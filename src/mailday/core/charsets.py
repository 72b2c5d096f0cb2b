"""Bytes to text, as a browser does it."""

import codecs
from functools import lru_cache

import webencodings

_STRAY_BYTES = "mailday.western"


def decode(data: bytes, label: str = "") -> str:
    """Read by the byte-order mark, else the label, else as UTF-8. Never fails: stray bytes count as Windows-1252."""
    text: str = webencodings.decode(data, _encoding(label), _STRAY_BYTES)[0]
    return text


@lru_cache(maxsize=256)
def _encoding(label: str) -> webencodings.Encoding:
    """`us-ascii` is mail's default, and so tells nothing. `replacement` would drop the whole text."""
    found = webencodings.lookup(label.strip("\"' "))
    return found if found and found.name != "replacement" and "ascii" not in label.lower() else webencodings.UTF8


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "ignore"), error.end


codecs.register_error(_STRAY_BYTES, _as_western)
