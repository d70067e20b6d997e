"""Reading the PK3 container, which is a ZIP archive."""

import bz2
import io
import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from bspforge._base.errors import BspforgeError, printable

MAX_DIRECTORY_BYTES = 32_000_000  # about 300,000 entries
MAX_ENTRY_BYTES = 1_000_000_000
MAX_INFLATED_BYTES = 2_000_000_000

LOCAL_HEADER = struct.Struct("<4s5H3I2H")

_ENCRYPTED = 0x41
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_STEP = 4096  # zipfile inflates all the LZMA that it reads, and this much gives at most 30 MB
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, NotImplementedError, OSError, OverflowError, ValueError),
)


@contextmanager
def _damaged(what: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        reason = printable(str(error)) or "it ends early"
        raise BspforgeError(f"the {what} is truncated or damaged ({reason})") from error


class _BoundedFile:
    """A file that limits each read, since zipfile loads a directory of any size in one piece."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY_BYTES:
            raise BspforgeError(
                f"the list of entries has {size:,} bytes; the limit is {MAX_DIRECTORY_BYTES:,}"
            )
        return self._file.read(size)


class Entry:
    """A file in a PK3. `start` to `stop` holds its header, its data and any descriptor."""

    __slots__ = ("info", "name", "start", "stop")

    def __init__(self, info: zipfile.ZipInfo, stop: int) -> None:
        self.info = info
        self.name = info.filename.replace("\\", "/").upper()  # as engines match it
        self.start, self.stop = info.header_offset, stop

    @property
    def place(self) -> str:
        return printable(self.info.filename)

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be read, if it cannot."""
        if self.info.flag_bits & _ENCRYPTED:
            return "it is encrypted"
        if (method := self.info.compress_type) not in _METHODS:
            return f"its compression method ({method}) is not Store, Deflate, BZip2 or LZMA"
        return None


def _set_stops(entries: list[Entry]) -> None:
    """Set where each entry ends. Overlapping entries are refused, as they make a ZIP bomb."""
    by_place = sorted(entries, key=lambda entry: entry.start)
    for entry, following in pairwise(by_place):
        entry.stop = min(entry.stop, following.start)
    for entry in by_place:
        if not 0 <= entry.start <= entry.stop - LOCAL_HEADER.size - entry.info.compress_size:
            raise BspforgeError(
                f"the PK3 is damaged: {entry.place} overlaps another entry or lies outside the file"
            )


def check_sizes(entries: Sequence[Entry]) -> None:
    """Refuse entries whose stated sizes are too large. No entry is inflated past that size."""
    for entry in entries:
        if (size := entry.info.file_size) > MAX_ENTRY_BYTES:
            raise BspforgeError(
                f"{entry.place}: it inflates to {size:,} bytes; the limit is {MAX_ENTRY_BYTES:,}"
            )
    if (total := sum(entry.info.file_size for entry in entries)) > MAX_INFLATED_BYTES:
        raise BspforgeError(
            f"the entries to read inflate to {total:,} bytes; the limit is {MAX_INFLATED_BYTES:,}"
        )


def read_local_header(file: io.BufferedReader, entry: Entry) -> tuple[bytes, bytes]:
    """Read an entry's name and extra fields, which may differ from the directory's.

    The file is left at the start of the entry's data.
    """
    file.seek(entry.start)
    *_, name_size, extra_size = LOCAL_HEADER.unpack(file.read(LOCAL_HEADER.size))
    return file.read(name_size), file.read(extra_size)


class Pk3:
    def __init__(self, file: io.BufferedReader) -> None:
        self._file = file
        with _damaged("PK3"):
            self._zip = zipfile.ZipFile(_BoundedFile(file))
        self.comment = self._zip.comment
        self.directory_start = self._zip.start_dir
        self.entries = [Entry(info, self.directory_start) for info in self._zip.infolist()]
        _set_stops(self.entries)

    def read(self, entry: Entry) -> bytes:
        if entry.obstacle:
            raise BspforgeError(f"cannot read: {entry.obstacle}")
        info = entry.info
        with _damaged("entry"), self._zip.open(info) as stream:
            read_local_header(self._file, entry)
            if self._file.tell() + info.compress_size > entry.stop:
                raise zipfile.BadZipFile("it overlaps what follows")
            if info.compress_type == zipfile.ZIP_BZIP2:  # one step of zipfile's can give gigabytes
                packed = self._file.read(info.compress_size)
                data = bz2.BZ2Decompressor().decompress(packed, info.file_size)
            else:
                buffer = io.BytesIO()
                buffer.writelines(iter(lambda: stream.read(_STEP), b""))
                data = buffer.getvalue()
            if (len(data), zlib.crc32(data)) != (info.file_size, info.CRC):
                raise zipfile.BadZipFile("its size or CRC-32 is not the stated one")
        return data
