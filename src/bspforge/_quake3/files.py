"""The game's files: PK3s and folders laid over each other, with names in any letter case."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Self

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import open_file, read_file
from bspforge._base.findings import Notice
from bspforge._base.pk3 import MAX_ENTRY_BYTES, Pk3


def plain_name(name: str) -> str:
    """A file's name in a normal form: lower case, with forward slashes."""
    return name.replace("\\", "/").strip("/").lower()


class _Pk3Layer:
    def __init__(self, path: str, stack: ExitStack) -> None:
        self.path = path
        with located(printable(path)), ExitStack() as opening:
            self._pk3 = Pk3(opening.enter_context(open_file(path))[0])
            stack.callback(opening.pop_all().close)
        self._entries = {
            plain_name(entry.name): entry
            for entry in self._pk3.entries
            if not entry.name.endswith("/")
        }

    def place(self, name: str) -> str | None:
        entry = self._entries.get(name)
        return f"{printable(self.path)}: {entry.place}" if entry else None

    def read(self, name: str, limit: int) -> bytes:
        entry = self._entries[name]
        if (size := entry.info.file_size) > limit:
            raise BspforgeError(f"it inflates to {size:,} bytes; the limit is {limit:,}")
        return self._pk3.read(entry)

    def names(self, prefix: str) -> list[str]:
        return [name for name in self._entries if name.startswith(prefix)]


class _FolderLayer:
    """Only names that a folder lists are followed, so `..` leads nowhere and links cannot loop."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._listings: dict[str, dict[str, list[str]]] = {}

    def _listing(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            try:
                names = sorted(os.listdir(folder))
            except (NotADirectoryError, FileNotFoundError):
                names = []
            except OSError as error:
                raise BspforgeError(
                    f"{printable(folder)}: cannot read: {error.strerror}"
                ) from error
            for name in names:
                listing.setdefault(name.lower(), []).append(os.path.join(folder, name))
        return self._listings[folder]

    def _matches(self, name: str) -> list[str]:
        paths = [self.path]
        for part in filter(None, name.split("/")):
            found = (path for folder in paths for path in self._listing(folder).get(part, ()))
            paths = list({os.path.realpath(path): path for path in found}.values())
        return paths

    def file(self, name: str) -> str | None:
        return next(filter(os.path.isfile, self._matches(name)), None)

    def place(self, name: str) -> str | None:
        path = self.file(name)
        return path and printable(path)

    def read(self, name: str, limit: int) -> bytes:
        return read_file(self.file(name) or name, limit)[0]

    def names(self, prefix: str) -> list[str]:
        listed = {prefix + name for path in self._matches(prefix) for name in self._listing(path)}
        return sorted(filter(self.file, listed))


class GameFiles:
    """A later path wins. A folder brings its PK3s in alphabetical order, then its loose files."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self._layers: list[_Pk3Layer | _FolderLayer] = []
        self.notices: list[Notice] = []
        with ExitStack() as stack:
            for path in [os.fspath(path) for path in paths]:
                if os.path.isdir(path):
                    folder = _FolderLayer(path)
                    packs = [folder.file(n) for n in folder.names("") if n.endswith(".pk3")]
                    for pack in filter(None, packs):
                        self._add_found(pack, stack)
                    self._layers.append(folder)
                else:
                    self._layers.append(_Pk3Layer(path, stack))
            self._stack = stack.pop_all()
        self._layers.reverse()

    def _add_found(self, path: str, stack: ExitStack) -> None:
        """Add a PK3 from a folder. The user did not name it, so damage is only a notice."""
        try:
            self._layers.append(_Pk3Layer(path, stack))
        except BspforgeError as error:
            self.notices.append(Notice(kind="data-skipped", message=f"{error}; it is left out"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def place(self, name: str) -> str | None:
        """Where the file is, for a message; None if there is no such file."""
        name = plain_name(name)
        return next(filter(None, (layer.place(name) for layer in self._layers)), None)

    def read(self, name: str, limit: int = MAX_ENTRY_BYTES) -> bytes | None:
        name = plain_name(name)
        for layer in self._layers:
            if place := layer.place(name):
                with located(place):
                    return layer.read(name, limit)
        return None

    def listing(self, folder: str, ending: str) -> list[str]:
        """A folder's files in lower case, in the engine's order: the winning layer's first."""
        prefix = f"{plain_name(folder)}/".lstrip("/")
        names = (name for layer in self._layers for name in layer.names(prefix))
        return [
            name
            for name in dict.fromkeys(names)
            if name.endswith(ending.lower()) and "/" not in name[len(prefix) :]
        ]

    def names(self, folder: str, ending: str) -> list[str]:
        """The same files as `listing`, sorted."""
        return sorted(self.listing(folder, ending))
