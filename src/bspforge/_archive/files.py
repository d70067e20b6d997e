"""Reading a file, and replacing one whole or not at all."""

import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from bspforge._errors import BspforgeError, located, printable

Buffer = bytes | memoryview

MAX_TEXT_BYTES = 1_000_000

# Tells one version of a file from the next.
Stamp = tuple[int, int, int]


@contextmanager
def _failing_as(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BspforgeError(f"cannot {action}: {error.strerror or error}") from error


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns


def _status_of_file(path: str) -> os.stat_result:
    status = os.stat(path)
    # Opening a pipe could wait forever, and replacing a device would break it.
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or device"
        raise BspforgeError(f"this is {kind}, not a file")
    return status


@contextmanager
def open_file(path: str) -> Iterator[tuple[io.BufferedReader, Stamp]]:
    with _failing_as("read"):
        status = _status_of_file(path)
        with open(path, "rb") as file:
            yield file, _stamp(status)


@contextmanager
def reopen_file(path: str, expected: Stamp) -> Iterator[io.BufferedReader]:
    """For copying from a file that was read before. It must be that version, start to finish."""

    def check() -> None:
        if _stamp(os.stat(path)) != expected:
            raise BspforgeError(
                f"{printable(path)} was saved again during the build; it is left as saved"
            )

    with _failing_as(f"read {printable(path)}"):
        check()
        with open(path, "rb") as file:
            yield file
        check()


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


def read_lines(path: str) -> list[str]:
    """A small text file's lines, without comments from `#` on."""
    return [line.partition("#")[0].strip() for line in read_text(path).splitlines()]


def md5_of(path: str) -> str:
    import hashlib

    with _failing_as("read"), open(path, "rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def find_file(name: str, folders: Iterable[str]) -> str | None:
    """The first file of this name, in any letter case: these names come from DOS."""
    for folder in folders:
        with suppress(OSError):
            found = [entry for entry in os.listdir(folder or ".") if entry.lower() == name.lower()]
            if found:
                return os.path.join(folder, name if name in found else min(found))
    return None


def same_file(first: str, second: str) -> bool:
    return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))


def check_writable(path: str) -> None:
    """Fail now, rather than after the work, where a write is sure to."""
    with _failing_as("write"):
        if not os.path.exists(path):
            if not os.path.isdir(os.path.dirname(os.path.realpath(path))) or path.endswith("/"):
                raise BspforgeError("cannot write: there is no such folder")
            return
        _status_of_file(path)
        if not os.access(path, os.W_OK):
            raise BspforgeError("cannot write: the file is read-only")


def replace_file(path: str, chunks: Iterable[Buffer], expected: Stamp | None = None) -> None:
    """Write beside `path`, then rename over it, unless it is no longer the `expected` version."""
    check_writable(path)
    target = os.path.realpath(path)  # a symbolic link stays one
    scratch = os.path.join(os.path.dirname(target), f".bspforge-{os.urandom(6).hex()}.tmp")
    with _failing_as("write"):
        try:
            with open(scratch, "xb", buffering=1 << 18) as file:
                with suppress(OSError):  # a new file, or a file system without modes
                    os.chmod(scratch, stat.S_IMODE(os.stat(target).st_mode))
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            if expected is not None and _stamp(os.stat(target)) != expected:
                raise BspforgeError(
                    "the file was saved again during the build; it is left as saved"
                )
            os.replace(scratch, target)
        except BaseException:
            with suppress(OSError):
                os.unlink(scratch)
            raise


def write_all(contents: dict[str, bytes], sources: list[str]) -> None:
    for path in contents:
        with located(printable(path)):
            check_writable(path)
            if any(same_file(path, source) for source in sources):
                raise BspforgeError("this would replace a file that is read")
    for path, data in contents.items():
        with located(printable(path)):
            replace_file(path, [data])
