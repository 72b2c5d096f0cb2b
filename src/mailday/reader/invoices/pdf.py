"""Opens a PDF within limits, for its embedded files and its text."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from mailday.reader.invoices.layout import Glyph, lay_out

LARGEST_PDF = 25_000_000
LARGEST_STREAM = 20_000_000  # unpacked
LARGEST_UNPACKED = 200_000_000
FIRST_PAGES = 6
LAST_PAGES = 2
MOST_SECONDS = 5  # of processor time
MOST_MEMORY = 500_000_000
MOST_PAGE_CHARACTERS = 30_000
MOST_EMBEDDED_FILES = 10
_FEWEST_CHARACTERS = 20
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_DICTIONARY_REACH = 1000
_IMAGE = re.compile(rb"/Subtype\s*+/Image")

T = TypeVar("T")


class UnreadablePdf(Exception):
    """Its text goes on from the file's name: "is encrypted"."""


def embedded_xml(data: bytes) -> list[bytes]:
    return _within_limits(_embedded_xml, data)


def page_text(data: bytes) -> str:
    """The first and the last pages, which hold the number and the total, laid out as they look."""
    text = _within_limits(_page_text, data)
    if len(text.strip()) < _FEWEST_CHARACTERS:
        raise UnreadablePdf("has no text: it may be a scan")
    return text


def _within_limits(read: Callable[[bytes], T], data: bytes) -> T:
    """PDFium cannot be stopped inside a page, and must never run in two threads at once."""
    if len(data) > LARGEST_PDF:
        raise UnreadablePdf(f"is larger than {LARGEST_PDF // 1_000_000} MB")
    from mailday.reader.invoices.confinement import Crashed, Limits, OutOfMemory, OutOfTime, confined

    try:
        return confined(read, data, Limits(MOST_SECONDS, MOST_MEMORY))
    except OutOfTime:
        raise UnreadablePdf(f"takes more than {MOST_SECONDS} seconds to read") from None
    except OutOfMemory:
        raise UnreadablePdf(f"takes more than {MOST_MEMORY // 1_000_000} MB of memory to read") from None
    except Crashed:
        raise UnreadablePdf("made the PDF reader crash") from None


def _embedded_xml(data: bytes) -> list[bytes]:
    import pypdfium2

    files = []
    with _opened(data) as document:
        for index in range(min(document.count_attachments(), MOST_EMBEDDED_FILES)):
            with suppress(pypdfium2.PdfiumError):  # the pages may still be readable
                attachment = document.get_attachment(index)
                if attachment.get_name().lower().endswith(".xml"):
                    files.append(bytes(attachment.get_data()))
    return files


def _page_text(data: bytes) -> str:
    with _opened(data) as document:
        count = len(document)
        numbers = sorted({*range(min(count, FIRST_PAGES)), *range(max(0, count - LAST_PAGES), count)})
        return "\n\n".join(lay_out(_glyphs(document[number])) for number in numbers)


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    _check_unpacked_size(data)
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise UnreadablePdf("is encrypted" if locked else "is damaged") from error


def _check_unpacked_size(data: bytes) -> None:
    """A small file can unpack to gigabytes, and this refuses it sooner than the limits. PDFium leaves images packed."""
    total = position = 0
    while stream := _STREAM.search(data, position):
        dictionary = data[max(position, stream.start() - _DICTIONARY_REACH) : stream.start()].rpartition(b" obj")[2]
        position = end if (end := data.find(b"endstream", stream.end())) >= 0 else len(data)
        if _IMAGE.search(dictionary):
            continue
        with suppress(zlib.error):  # not packed, or packed in another way
            size = len(zlib.decompressobj().decompress(data[stream.end() : position], LARGEST_STREAM + 1))
            total += size
            if size > LARGEST_STREAM or total > LARGEST_UNPACKED:
                raise UnreadablePdf("is too large once unpacked")


def _glyphs(page: Any) -> Iterator[Glyph]:
    from pypdfium2 import raw

    text, turns = page.get_textpage(), page.get_rotation() // 90
    box = raw.FS_RECTF()
    for index in range(min(text.count_chars(), MOST_PAGE_CHARACTERS)):
        code = raw.FPDFText_GetUnicode(text, index)
        char = chr(code) if code < 0x110000 else " "
        if not char.isprintable() or char == " " or not raw.FPDFText_GetLooseCharBox(text, index, box):
            yield Glyph(" ", 0, 0, 0, 0)
            continue
        left, bottom, right, top = box.left, box.bottom, box.right, box.top
        for _ in range(turns):
            left, bottom, right, top = bottom, -right, top, -left
        yield Glyph(char, left, right, bottom, top)
    page.close()  # now, so that eight pages never count against the memory together
