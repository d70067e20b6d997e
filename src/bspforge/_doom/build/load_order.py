"""The maps of several files, of which the later override the earlier."""

import copy
import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.findings import Notice
from bspforge._doom.build.in_memory import NODES_ONLY, patch_in_memory
from bspforge._doom.map.entries import MapEntry, MapFile

T = TypeVar("T")


class LoadOrder:
    """Attributes:
    maps: By name, each with the path of its file.
    latest: The names in the last file that has maps.
    """

    def __init__(self, paths: Sequence[str], compat: str | os.PathLike[str] | None) -> None:
        self.maps: dict[str, tuple[str, MapEntry]] = {}
        self.latest: list[str] = []
        self.notices: list[Notice] = []
        skipped: list[str] = []
        for path in paths:
            with located(printable(path)):
                file = MapFile(path, None)
            found = {entry.name: (path, entry) for part in file.wads for entry in part.maps}
            self.maps |= found
            self.latest = list(found) or self.latest
            skipped += (f"{printable(path)}: {text}" for text in file.skipped)
        if not self.maps:
            files = printable(" or ".join(paths))
            raise BspforgeError("; ".join([f"there is no map in {files}", *skipped[:3]]))
        self.notices += (Notice(kind="map-skipped", message=text) for text in skipped)
        if compat is not None:
            homes = list(self.maps.values())
            self.notices += patch_in_memory(compat, homes, NODES_ONLY, complete=False)
        self.title = printable(os.path.basename(self.maps[self.latest[0]][0]))

    def find(self, wanted: str) -> str:
        """A map's name as the files have it."""
        for name in self.maps:
            if name.upper() == wanted.upper():
                return name
        raise BspforgeError(
            f"there is no map {printable(wanted.upper())}; the files have {', '.join(self.maps)}"
        )

    def read(self, name: str, reader: Callable[[MapEntry], T]) -> T:
        """The reader may revise the entry. Its errors get the file and the map."""
        path, entry = self.maps[name]
        with located(printable(path)), located(entry.place):
            return reader(copy.copy(entry))
