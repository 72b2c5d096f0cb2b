"""The files inside a zip or a tar archive, or a gzipped file, one at a time and never unpacked to disk."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from os.path import commonprefix
from typing import IO, Any, BinaryIO

from mailday.mail import limits
from mailday.mail.message import Unreadable

FAULTS = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError)
_METERED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others unpack all at once
_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_TAR_MARK = slice(257, 262)
_ENCRYPTED = 1


def is_archive(head: bytes) -> bool:
    return head.startswith((_ZIP, _GZIP)) or head[_TAR_MARK] == b"ustar"


class Overgrown(Unreadable):
    """Of the whole archive, not of one file in it."""


class _Metered(io.RawIOBase):
    """Stops an archive that unpacks to far more than mail can."""

    def __init__(self, size: int) -> None:
        self._left = max(size * limits.ARCHIVE_GROWTH, 2 * limits.MESSAGE_BYTES)

    def of(self, source: IO[bytes] | gzip.GzipFile) -> BinaryIO:
        self._source = source
        return self  # type: ignore[return-value]

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(len(buffer))
        buffer[: len(data)] = data
        self._left -= len(data)
        if self._left < 0:
            raise Overgrown(f"it unpacks to over {limits.ARCHIVE_GROWTH} times its size; unpack it first")
        return len(data)


def members(stream: BinaryIO) -> Iterator[tuple[str, int, BinaryIO]]:
    """Each file's path, how many of its folders only wrap the archive's contents, and its content.

    A gzipped file's path is empty. May raise `Unreadable`, or one of `FAULTS`.
    """
    meter = _Metered(stream.seek(0, io.SEEK_END))
    stream.seek(0)
    head = stream.read(len(_ZIP))
    stream.seek(0)
    if head == _ZIP:
        try:
            yield from _zipped(zipfile.ZipFile(stream), meter)
        except (UnicodeDecodeError, NotImplementedError) as error:
            raise zipfile.BadZipFile(error) from error
        return
    plain = gzip.GzipFile(fileobj=stream) if head.startswith(_GZIP) else stream
    is_tar = plain.read(_TAR_MARK.stop)[_TAR_MARK] == b"ustar"
    plain.seek(0)
    if not is_tar:
        yield "", 0, meter.of(plain)
        return
    with tarfile.open(fileobj=meter.of(plain), mode="r|") as tar:
        for member in (member for member in tar if member.isfile()):
            yield member.name, 1, tar.extractfile(member)  # type: ignore[misc]


def _zipped(archive: zipfile.ZipFile, meter: _Metered) -> Iterator[tuple[str, int, BinaryIO]]:
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    folders = [entry.filename.split("/")[:-1] for entry in entries if not entry.filename.startswith("__MACOSX/")]
    shared = len(commonprefix(folders))  # noqa: RUF071  (of lists of names)
    for entry in entries:
        if entry.flag_bits & _ENCRYPTED or entry.compress_type not in _METERED_METHODS:
            raise Unreadable("it has a password, or an unusual compression; unpack it first")
        with archive.open(entry) as content:
            yield entry.filename, shared, meter.of(content)
