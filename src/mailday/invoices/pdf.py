"""Opens a PDF within limits, for its embedded files and its text."""

import re
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mailday.invoices.layout import Glyph, lay_out

LARGEST_PDF = 25_000_000
LARGEST_STREAM = 20_000_000  # unpacked
LARGEST_UNPACKED = 200_000_000
FIRST_PAGES = 6
LAST_PAGES = 2
MOST_SECONDS = 5  # of processor time, checked between pages
MOST_PAGE_CHARACTERS = 30_000
MOST_EMBEDDED_FILES = 10
_FEWEST_CHARACTERS = 20
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_DICTIONARY_REACH = 1000
_IMAGE = re.compile(rb"/Subtype\s*+/Image")

# PDFium must never run in two threads at once.
_pdfium_lock = threading.Lock()


class UnreadablePdf(Exception):
    """Its text goes on from the file's name: "is encrypted"."""


class Pdf:
    def __init__(self, document: Any) -> None:
        self._document = document

    def embedded_xml(self) -> Iterator[bytes]:
        import pypdfium2

        for index in range(min(self._document.count_attachments(), MOST_EMBEDDED_FILES)):
            try:
                attachment = self._document.get_attachment(index)
                if attachment.get_name().lower().endswith(".xml"):
                    yield bytes(attachment.get_data())
            except pypdfium2.PdfiumError:
                continue  # the pages may still be readable

    def text(self) -> str:
        """The first and the last pages, which hold the number and the total, laid out as they look."""
        deadline = time.thread_time() + MOST_SECONDS
        count = len(self._document)
        pages = []
        for number in sorted({*range(min(count, FIRST_PAGES)), *range(max(0, count - LAST_PAGES), count)}):
            if time.thread_time() > deadline:
                raise UnreadablePdf(f"takes more than {MOST_SECONDS} seconds to read")
            pages.append(lay_out(_glyphs(self._document[number])))
        text = "\n\n".join(pages)
        if len(text.strip()) < _FEWEST_CHARACTERS:
            raise UnreadablePdf("has no text: it may be a scan")
        return text


@contextmanager
def read_pdf(data: bytes) -> Iterator[Pdf]:
    if len(data) > LARGEST_PDF:
        raise UnreadablePdf(f"is larger than {LARGEST_PDF // 1_000_000} MB")
    _check_unpacked_size(data)
    import pypdfium2

    with _pdfium_lock:
        try:
            with pypdfium2.PdfDocument(data) as document:
                yield Pdf(document)
        except pypdfium2.PdfiumError as error:
            locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
            raise UnreadablePdf("is encrypted" if locked else "is damaged") from error


def _check_unpacked_size(data: bytes) -> None:
    """PDFium cannot be stopped inside a page, and a small file can unpack to gigabytes. It leaves images packed."""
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
