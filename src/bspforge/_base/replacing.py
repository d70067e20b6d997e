"""Replacing files whole or not at all: each is written beside its place, and then renamed."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer, failing_as, status_of_file


@contextmanager
def scratch_name(folder: str) -> Iterator[str]:
    """Yield an unused path in the folder, and afterwards remove any file that is left there."""
    path = os.path.join(folder, f".bspforge-{os.urandom(6).hex()}.tmp")
    try:
        yield path
    finally:
        with suppress(OSError):
            os.unlink(path)


def old_status(path: str) -> os.stat_result | None:
    with failing_as("write"), suppress(FileNotFoundError, NotADirectoryError):
        return status_of_file(path)
    return None


def _sticky_bit_forbids(folder: str, old: os.stat_result) -> bool:
    """In a folder such as /tmp, only an owner may replace a file."""
    if sys.platform == "win32":
        return False
    status = os.stat(folder)
    return bool(status.st_mode & stat.S_ISVTX) and os.geteuid() not in (
        0,
        old.st_uid,
        status.st_uid,
    )


def check_writable(path: str, *, new_folders: bool) -> None:
    """Raise an error now if writing to the path is sure to fail, so that no work is wasted."""
    old, folder = old_status(path), os.path.dirname(os.path.realpath(path))
    while new_folders and not os.path.exists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder) or not os.path.basename(path):
        action = "make the folder" if new_folders else "write"
        raise BspforgeError(f"cannot {action}: there is no such folder")
    if old and not os.access(path, os.W_OK):
        raise BspforgeError("cannot write: the file is read-only")
    if old and sys.platform == "win32":
        from bspforge._base import held  # noqa: PLC0415 - only for Windows

        with failing_as("write"):
            held.retry_while_locked(lambda: open(path, "r+b").close())
    # Only trying tells: os.access knows nothing of Windows' permissions.
    with failing_as("write in its folder"), scratch_name(folder) as scratch:
        open(scratch, "xb").close()
        if old and _sticky_bit_forbids(folder, old):
            raise BspforgeError("cannot write: in this folder, only its owner may replace it")


def _copy_permissions(descriptor: int, target: str, old: os.stat_result) -> None:
    """Give the new file the old one's owner, mode and attributes, as far as that is allowed.

    On Windows a new file takes its permissions from the folder.
    """
    if sys.platform != "win32":
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):
                os.fchown(descriptor, owner, group)
        with suppress(OSError):
            os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(target):  # access control lists are among these
                with suppress(OSError):
                    os.setxattr(descriptor, name, os.getxattr(target, name))


def write_replacement(scratch: str, target: str, chunks: Iterable[Buffer]) -> list[str]:
    """Write the file that is to replace `target`, at the path `scratch`.

    Returns a sentence on each property of the old file that could not be kept.
    """
    old = old_status(target)
    with failing_as("write"), open(scratch, "xb", buffering=1 << 18) as file:
        if old:
            _copy_permissions(file.fileno(), target, old)
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())
        new = os.fstat(file.fileno())
    if not old:
        return []
    losses = {
        "its owner cannot be kept": new.st_uid != old.st_uid,
        "its group cannot be kept": new.st_gid != old.st_gid,
        "its hard links cannot be kept, as it is replaced whole; "
        "its other names still have the old contents": old.st_nlink > 1,
    }
    return [text for text, is_lost in losses.items() if is_lost]


def put_in_place(scratch: str, target: str) -> None:
    if sys.platform == "win32":
        from bspforge._base import held  # noqa: PLC0415 - only for Windows

        held.retry_while_locked(lambda: held.replace(scratch, target))
    else:
        os.replace(scratch, target)
