"""The maps of several files, of which the later override the earlier."""

import copy
import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.findings import Notice
from bspforge._base.record import Record
from bspforge._doom.build.in_memory import NODES_ONLY, patch_in_memory
from bspforge._doom.map.entries import MapEntry, open_maps

T = TypeVar("T")


class LoadOrder(Record):
    """The maps that an engine would see after loading some files in order.

    Attributes:
        maps: The last map of each name.
        latest: The names in the last file that has maps.
    """

    maps: dict[str, MapEntry]
    latest: list[str]
    notices: list[Notice]

    @property
    def title(self) -> str:
        return self.file_of(self.latest[0])

    def file_of(self, name: str) -> str:
        """The name, without its folder, of the file that a map comes from."""
        return printable(os.path.basename(self.maps[name].path))

    def find(self, wanted: str) -> str:
        """A map's name as the files have it."""
        for name in self.maps:
            if name.upper() == wanted.upper():
                return name
        raise BspforgeError(
            f"there is no map {printable(wanted.upper())}; the files have {', '.join(self.maps)}"
        )

    def read(self, name: str, reader: Callable[[MapEntry], T]) -> T:
        """Call `reader` on a copy of the map's entry. Its errors get the file's and map's names."""
        with self.maps[name].located():
            return reader(copy.copy(self.maps[name]))


def load_in_order(paths: Sequence[str], compat: str | os.PathLike[str] | None) -> LoadOrder:
    maps: dict[str, MapEntry] = {}
    latest: list[str] = []
    skipped: list[str] = []
    for path in paths:
        file = open_maps(path)
        found = {entry.name: entry for entry in file.maps}
        maps |= found
        latest = list(found) or latest
        skipped += (f"{printable(path)}: {text}" for text in file.skipped)
    if not maps:
        files = printable(" or ".join(paths))
        raise BspforgeError("; ".join([f"there is no map in {files}", *skipped[:3]]))
    notices = [Notice(kind="map-skipped", message=text) for text in skipped]
    if compat is not None:
        notices += patch_in_memory(compat, list(maps.values()), NODES_ONLY, complete=False)
    return LoadOrder(maps=maps, latest=latest, notices=notices)
