"""Text made safe to store and print."""

import re
import unicodedata

_ASCII_CONTROLS = bytes([*range(9), *range(14, 32), 127])
_ASCII_LINE_BREAKS = bytes.maketrans(b"\x0b\x0c\r", b"\n\n\n")
# Controls, surrogates, and the invisible marks that pad previews or turn text around.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_LINE_BREAKS = "\x0b\x0c\r\u2028\u2029"


def clean(text: str) -> str:
    """Text that is safe to store and print: tabs and line feeds are its only control characters."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if text.isascii():
        return text.encode().translate(_ASCII_LINE_BREAKS, _ASCII_CONTROLS).decode()
    for line_break in _LINE_BREAKS:
        text = text.replace(line_break, "\n")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ")


def squeezed(text: str) -> str:
    """Clean text with one space between its words. Few gaps are wider, so it is quicker not to split at each."""
    if not text.isascii():
        return " ".join(text.split())
    runs = text.replace("\n", " ").replace("\t", " ").split("  ")
    return " ".join(filter(None, map(str.strip, runs)))


def one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isascii() and text.isprintable() else " ".join(clean(text).split())
