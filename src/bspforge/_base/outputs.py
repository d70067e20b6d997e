"""The files that one run writes. None may replace an input, another, or a file of another kind."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack

from bspforge._base import files, replacing
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.findings import Notice

_HEAD_BYTES = 1 << 16


class Kind:
    """A type of output file. It is recognised by its first bytes, as editors use any ending.

    `test` is a function of those bytes, or a pattern that they must start with.
    """

    def __init__(self, name: str, test: bytes | Callable[[bytes], object]) -> None:
        self.name, self._test = name, test

    def fits(self, head: bytes) -> bool:
        test = self._test
        return bool(re.match(test, head, re.DOTALL) if isinstance(test, bytes) else test(head))


WAD = Kind("WAD", lambda head: head.startswith((b"IWAD", b"PWAD")))
PK3 = Kind("PK3", rb"PK(\x03\x04|\x05\x06)")
PNG = Kind("PNG picture", rb"\x89PNG")
PAGE = Kind("HTML page", rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype\s+)?html")


class Outputs:
    """Claim each output before the work, and write them all after it.

    The inputs are those named here, and every file that is read inside the `with` block.
    With `new_folders`, the outputs' folders are made when they are written.
    """

    def __init__(self, *inputs: str | os.PathLike[str] | None, new_folders: bool = False) -> None:
        self._inputs = {files.identity(os.fspath(path)) for path in inputs if path is not None}
        self._new_folders = new_folders
        self._claims: dict[str, tuple[Kind, files.Stamp | None]] = {}
        self._taken: set[files.Identity] = set()

    def __enter__(self) -> "Outputs":
        self._token = files.FILES_READ.set(self._inputs)
        return self

    def __exit__(self, *_: object) -> None:
        files.FILES_READ.reset(self._token)

    def unguarded(self) -> "Outputs":
        """A block in which files are read that an output may then replace."""
        return Outputs()

    def claim(self, path: str, kind: Kind, rewrites: files.Stamp | None = None) -> None:
        """Reserve a path for an output, or fail if writing there would be unsafe.

        An input can be claimed only to be rewritten in place; `rewrites` is then the stamp that it
        had when it was read.
        """
        with located(printable(path)):
            # Until a file exists, nothing tells whether its folder ignores letter case.
            exists = os.path.exists(path)
            identity = files.identity(path) if exists else os.path.realpath(path).casefold()
            if identity in self._taken:
                raise BspforgeError("two outputs would be written to this one file")
            self._check(path, kind, rewrites)
            replacing.check_writable(path, new_folders=self._new_folders)
        self._taken.add(identity)
        self._claims[path] = kind, rewrites

    def check(self) -> None:
        """Check every claim again, since files may have been read or changed in the meantime."""
        for path, (kind, rewrites) in self._claims.items():
            with located(printable(path)):
                self._check(path, kind, rewrites)

    def _check(self, path: str, kind: Kind, rewrites: files.Stamp | None) -> None:
        old = replacing.old_status(path)
        if rewrites is not None:
            if not old or files.stamp_of(old) != rewrites:
                raise BspforgeError(
                    "the file has been saved again since it was read; it is left as saved"
                )
        elif old and files.identity(path) in self._inputs:
            raise BspforgeError("this would replace a file that is read; name another output")
        elif old and old.st_size:
            with files.failing_as("read"), open(path, "rb") as file:
                head = file.read(_HEAD_BYTES)
            if not kind.fits(head):
                raise BspforgeError(
                    f"this file is no {kind.name}, so it is not replaced; "
                    "remove it, or name another output"
                )

    def write(self, contents: Mapping[str, Iterable[files.Buffer]]) -> list[Notice]:
        """Write claimed files from their pieces. No file is replaced until all are written."""
        notices: list[Notice] = []
        renames = []
        with ExitStack() as scratches:
            for path, chunks in contents.items():
                assert path in self._claims
                with located(place := printable(path)):
                    target = os.path.realpath(path)  # a symbolic link stays one
                    folder = os.path.dirname(target)
                    if self._new_folders:
                        with files.failing_as("make the folder"):
                            os.makedirs(folder, exist_ok=True)
                    scratch = scratches.enter_context(replacing.scratch_name(folder))
                    losses = replacing.write_replacement(scratch, target, chunks)
                notices += (Notice(kind="file-replaced", message=f"{place}: {t}") for t in losses)
                renames.append((place, scratch, target))
            self.check()
            for place, scratch, target in renames:
                with located(place), files.failing_as("write"):
                    replacing.put_in_place(scratch, target)
        return notices
