"""Bytes to clean text, whatever charset they claim."""

import codecs
import re
import unicodedata
from functools import lru_cache

# Mail programs write the wider charset under the narrower one's name.
_WIDER = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
}
_ALIASES = {"windows-874": "cp874", "windows-31j": "cp932", "iso-8859-8-i": "iso8859-8", "unicode-1-1-utf-7": "utf-7"}
_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "charmap"}
_SEVEN_BIT_OR_WIDE = ("iso2022", "utf-7", "utf-16", "utf-32", "hz")
_ASCII_CONTROLS = bytes([*range(9), *range(14, 32), 127])
_ASCII_LINE_BREAKS = bytes.maketrans(b"\x0b\x0c\r", b"\n\n\n")
# Controls, surrogates, and the invisible marks that pad previews or turn text around.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_LINE_BREAKS = "\x0b\x0c\r\u2028\u2029"
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def decode(data: bytes, label: str = "") -> str:
    """Trust the bytes over the label: other text is almost never valid UTF-8 by chance."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    codec = _codec(label)
    if not codec and b"\x1b" in data and b"\x1b$B" in data:
        codec = _WIDER["iso2022_jp"]
    if codec.startswith(_SEVEN_BIT_OR_WIDE) and (data.isascii() or b"\0" in data):
        return data.decode(codec, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        if codec and not codec.startswith(_SEVEN_BIT_OR_WIDE):
            return data.decode(codec, "replace")
        return _STRAY_BYTE.sub(_as_western, data.decode("utf-8", "surrogateescape"))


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


@lru_cache(maxsize=256)
def _codec(label: str) -> str:
    """Python's name for a charset; empty if the label is unknown or is the default, and so tells nothing."""
    label = label.strip("\"' ").lower().removeprefix("x-")
    try:
        name = codecs.lookup(_ALIASES.get(label, label)).name
        b"a".decode(name, "replace")  # refuses codecs that are not for text, such as zlib
    except (LookupError, ValueError):
        return ""
    return "" if name in _NOT_CHARSETS or name in ("ascii", "utf-8") else _WIDER.get(name, name)


def _as_western(stray: re.Match[str]) -> str:
    return bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "ignore")
