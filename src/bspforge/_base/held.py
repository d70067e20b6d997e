"""Replacing a file that another program holds open, which on Windows no rename can."""

import errno
import io
import os
import time
from collections.abc import Callable

from bspforge._base.errors import BspforgeError, printable

_PAUSES = 0.05, 0.15, 0.3, 0.5


def retry_while_locked(action: Callable[[], object]) -> None:
    """Retry for a second, as virus scanners and indexers briefly lock a newly saved file."""
    for pause in *_PAUSES, 0:
        try:
            action()
            return
        except PermissionError:
            time.sleep(pause)
    raise BspforgeError(
        "cannot write: another program has the file open, or it is protected; "
        "close it there, or name another output"
    )


def replace(scratch: str, target: str) -> None:
    """Replace `target` with `scratch`. A PermissionError leaves both files as they were."""
    try:
        os.replace(scratch, target)
    except PermissionError:
        if not os.path.exists(target):
            raise
        _overwrite(scratch, target)


def _overwrite(scratch: str, target: str) -> None:
    """Write into the open file. That works because engines use fopen, which shares writing."""
    with open(scratch, "rb") as source:
        data = source.read()
    with io.FileIO(target, "r+") as file:
        try:
            _write_over(file, data, scratch)
        except (KeyboardInterrupt, SystemExit):  # half a file would be worse than a delay
            _write_over(file, data, scratch)
            raise


def _write_over(file: io.FileIO, data: bytes, scratch: str) -> None:
    try:
        file.truncate(len(data))  # first, as a refusal of this changes nothing
    except OSError as error:
        if error.errno == errno.EINVAL:  # the C library has no better code for a mapped file
            raise PermissionError from error
        raise
    try:
        done = file.seek(0)
        while done < len(data):
            done += file.write(memoryview(data)[done:])
        os.fsync(file.fileno())
    except OSError as error:
        os.rename(scratch, kept := f"{file.name}.{os.urandom(3).hex()}.new")
        raise BspforgeError(
            f"cannot write: {error.strerror}; the file may be damaged, "
            f"so replace it with {printable(kept)}"
        ) from error
