"""WADs and PK3s in layers, as an engine loads them: the last of a name is the one in force."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import ExitStack
from functools import cached_property

from bspforge._base.archive import open_archive
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import Buffer
from bspforge._base.pk3 import Entry, Pk3
from bspforge._base.wad import Lump, Wad
from bspforge._doom.map.namespaces import with_folders
from bspforge._doom.map.pk3_wads import read_wads, wad_entries

MAX_RESOURCE_BYTES = 100_000_000
PALETTE_BYTES = 256 * 3

# Names in these folders are apart from those of pictures and definitions.
_OTHER_NAMESPACES = ("ACS/", "MAPS/", "MUSIC/", "SOUNDS/", "VOICES/", "VOXELS/")

_FILTER = re.compile("^FILTER/[^/]+/")  # a folder that is the root for some games only


class Resource:
    """A lump or a PK3's entry. Errors name it by `place`."""

    def __init__(self, path: str, archive: Wad | Pk3, item: Lump | Entry) -> None:
        self._archive, self._item = archive, item
        name = item.place if isinstance(item, Entry) else printable(item.name)
        self.place = f"{printable(path)}: {name}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Resource) and self._item is other._item

    def __hash__(self) -> int:
        return hash(self._item)

    def read(self) -> Buffer:
        item = self._item
        size = item.info.file_size if isinstance(item, Entry) else len(item.data)
        if size > MAX_RESOURCE_BYTES:
            raise BspforgeError(f"it has {size:,} bytes; the limit is {MAX_RESOURCE_BYTES:,}")
        if isinstance(item, Lump):
            return item.data
        assert isinstance(self._archive, Pk3)
        return self._archive.read(item)


def _entry_names(pk3: Pk3) -> Iterator[tuple[str, Entry]]:
    """Yield each name by which an entry can be found: 8 letters, base name and full path.

    The most exact names come last, so that they win in a dict.
    """
    files = [entry for entry in pk3.entries if not entry.name.endswith("/")]
    bases = [
        (posixpath.splitext(posixpath.basename(entry.name))[0], entry)
        for entry in files
        if not entry.name.startswith(_OTHER_NAMESPACES)
    ]
    yield from ((base[:8], entry) for base, entry in bases)
    yield from bases
    yield from ((entry.name, entry) for entry in files)


def _in_folder(pk3: Pk3, folder: str) -> Iterator[tuple[str, Entry]]:
    for entry in pk3.entries:
        if entry.name.startswith(f"{folder.upper()}/") and not entry.name.endswith("/"):
            yield posixpath.splitext(posixpath.basename(entry.name))[0][:8], entry


def _between_markers(wad: Wad, folder: str) -> Iterator[tuple[str, Lump]]:
    return ((lump.name, lump) for its, lump in with_folders(wad.lumps) if its == folder)


def _wads_in_root(pk3: Pk3) -> Iterator[tuple[str, Wad]]:
    in_root = {entry: name for entry, name in wad_entries(pk3).items() if name is None}
    for entry, wad in read_wads(pk3, dict(in_root), None):
        if isinstance(wad, Wad):
            yield entry.place, wad


class Resources:
    """Lumps and entries by name. It is a context manager, as a PK3 is read on demand."""

    def __init__(
        self,
        paths: Iterable[str],
        *,
        inner_wads: bool = False,
        unwritten: Mapping[str, Wad | Pk3] | None = None,
    ) -> None:
        """With `inner_wads`, the WADs in a PK3's root are layers after it, as in ZDoom.

        `unwritten` stands in for the files of some of the paths.
        """
        self._layers: list[tuple[str, Wad | Pk3, dict[str, Lump | Entry]]] = []
        with ExitStack() as files:
            for path in paths:
                with located(printable(path)):
                    archive = (unwritten or {}).get(path) or files.enter_context(
                        open_archive(path)
                    )[0]
                    self._add(path, archive)
                    if inner_wads and isinstance(archive, Pk3):
                        for place, wad in _wads_in_root(archive):
                            self._add(f"{path}: {place}", wad)
            self._files = files.pop_all()

    def _add(self, path: str, archive: Wad | Pk3) -> None:
        names: dict[str, Lump | Entry] = (
            {lump.name: lump for lump in archive.lumps}
            if isinstance(archive, Wad)
            else dict(_entry_names(archive))
        )
        self._layers.append((path, archive, names))

    def __enter__(self) -> "Resources":
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def find(self, name: str) -> Resource | None:
        """Find a resource by lump name, base name or full path, in any letter case."""
        name = name.upper()
        for path, archive, names in reversed(self._layers):
            if name in names:
                return Resource(path, archive, names[name])
        return None

    def find_all(self, name: str) -> Iterator[Resource]:
        """Every lump of this name, and every such entry in a PK3's root, in load order."""
        for path, archive, _ in self._layers:
            items: Iterable[Lump | Entry] = (
                (lump for lump in archive.lumps if lump.name == name)
                if isinstance(archive, Wad)
                else (e for e in archive.entries if _FILTER.sub("", e.name).split(".")[0] == name)
            )
            yield from (Resource(path, archive, item) for item in items)

    def names_in(self, path: str) -> Set[str]:
        """The names that one of the files has."""
        return next(names.keys() for each, _, names in self._layers if each == path)

    def is_iwad(self, path: str) -> bool:
        """Whether the header of one of the files says so."""
        archive = next(archive for each, archive, _ in self._layers if each == path)
        return isinstance(archive, Wad) and archive.kind == b"IWAD"

    def lump_names(self) -> Iterator[str]:
        """Those of all the WADs, as one directory."""
        for _, archive, _ in self._layers:
            if isinstance(archive, Wad):
                yield from (lump.name for lump in archive.lumps)

    def namespace(self, folder: str) -> Iterator[tuple[str, Resource]]:
        """All "flats", "patches", "sprites" or "textures" with their names, in load order."""
        for path, archive, _ in self._layers:
            for name, item in (
                _between_markers(archive, folder)
                if isinstance(archive, Wad)
                else _in_folder(archive, folder)
            ):
                yield name, Resource(path, archive, item)

    @cached_property
    def palette(self) -> bytes:
        """PLAYPAL's first palette: red, green and blue for each index."""
        if not (resource := self.find("PLAYPAL")):
            raise BspforgeError("it needs a palette, but no file has a PLAYPAL; add the IWAD")
        with located(resource.place):
            if len(data := resource.read()) < PALETTE_BYTES:
                raise BspforgeError(f"it has {len(data)} bytes; a palette has {PALETTE_BYTES}")
        return bytes(data[:PALETTE_BYTES])
