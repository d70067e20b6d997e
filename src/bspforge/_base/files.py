"""Reading files, and telling one from another."""

import io
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from bspforge._base.errors import BspforgeError, printable

Buffer = bytes | memoryview

MAX_TEXT_BYTES = 1_000_000

# Tells one version of a file from the next.
Stamp = tuple[int, int, int]

# A file's identity, which is the same under each of its names.
Identity = tuple[int, int] | str

# The files that the current run has read, so that no output replaces one of them.
FILES_READ: ContextVar[set[Identity]] = ContextVar("FILES_READ")


@contextmanager
def failing_as(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BspforgeError(f"cannot {action}: {error.strerror or error}") from error


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns


def status_of_file(path: str) -> os.stat_result:
    status = os.stat(path)
    # Opening a pipe could wait forever, and replacing a device would break it.
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or device"
        raise BspforgeError(f"this is {kind}, not a file")
    return status


@contextmanager
def open_file(path: str) -> Iterator[tuple[io.BufferedReader, Stamp]]:
    with failing_as("read"):
        status = status_of_file(path)
        FILES_READ.get(set()).add(identity(path))
        with open(path, "rb") as file:
            yield file, stamp_of(status)


@contextmanager
def reopen_file(path: str, expected: Stamp) -> Iterator[io.BufferedReader]:
    """Open a file that was read before. It is an error if it has changed, or changes meanwhile."""

    def check() -> None:
        if stamp_of(os.stat(path)) != expected:
            raise BspforgeError(
                f"{printable(path)} has been saved again since it was read; it is left as saved"
            )

    with failing_as(f"read {printable(path)}"):
        check()
        with open(path, "rb") as file:
            yield file
        check()


def read_again(path: str, expected: Stamp) -> Iterator[bytes]:
    """Read a file again, in pieces; see `reopen_file`."""
    with reopen_file(path, expected) as file:
        yield from iter(lambda: file.read(1 << 20), b"")


def read_file(path: str, limit: int) -> tuple[bytes, Stamp]:
    with open_file(path) as (file, stamp):
        if (size := os.fstat(file.fileno()).st_size) > limit:
            raise BspforgeError(f"the file has {size:,} bytes; the limit is {limit:,}")
        return file.read(), stamp


def decode_text(data: Buffer, limit: int = MAX_TEXT_BYTES, errors: str = "replace") -> str:
    if len(data) > limit:
        raise BspforgeError(f"the text has {len(data):,} bytes; the limit is {limit:,}")
    if b"\0" in bytes(data).rstrip(b"\0"):
        raise BspforgeError("this is not UTF-8 text; it may have been saved as UTF-16")
    return str(data, "utf-8-sig", errors).rstrip("\0\x1a")  # DOS editors end with Ctrl-Z


def read_text(path: str) -> str:
    return decode_text(read_file(path, MAX_TEXT_BYTES)[0])


def split_lines(text: str) -> list[str]:
    """Split at CR and LF, as editors do. `str.splitlines` also splits at form feeds and more."""
    return re.split(r"\r\n?|\n", text)


def read_lines(path: str) -> list[str]:
    """A small text file's lines, without comments from `#` on."""
    return [line.partition("#")[0].strip() for line in split_lines(read_text(path))]


def md5_of(path: str) -> str:
    import hashlib  # noqa: PLC0415 - it loads OpenSSL

    with failing_as("read"), open(path, "rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def find_file(name: str, folders: Iterable[str]) -> str | None:
    """The first file of this name, in any letter case: these names come from DOS."""
    for folder in folders:
        with suppress(OSError):
            found = [entry for entry in os.listdir(folder or ".") if entry.lower() == name.lower()]
            if found:
                return os.path.join(folder, name if name in found else min(found))
    return None


def identity(path: str) -> Identity:
    with suppress(OSError):
        if (status := os.stat(path)).st_ino:  # some network drives number no files
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def same_file(first: str, second: str) -> bool:
    return identity(first) == identity(second)
