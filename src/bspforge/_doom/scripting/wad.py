"""A WAD or PK3 whose maps a script edits, and saves."""

from __future__ import annotations

import copy
import os
import re
import time
from collections.abc import Iterator, Mapping
from typing import Literal

from bspforge._base import wad as container
from bspforge._base.errors import BspforgeError
from bspforge._base.files import same_file
from bspforge._base.outputs import Outputs
from bspforge._base.record import changed
from bspforge._doom.build.format_policy import why_unbuilt
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.output import claim_output
from bspforge._doom.build.pipeline import build_and_write
from bspforge._doom.build.report import BuildReport
from bspforge._doom.build.run import Watchers
from bspforge._doom.build.selection import Selection
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import LUMP_ORDER, MapEntry, MapFile, MapWad, open_maps
from bspforge._doom.map.model import Map
from bspforge._doom.scripting.fields import EditError
from bspforge._doom.scripting.level import Level
from bspforge._doom.scripting.staleness import needs_build

# ACS's header, and at the offset that it gives a directory of no scripts and no strings.
_EMPTY_BEHAVIOR = b"ACS\0\x08" + bytes(11)


def _blank_map(name: str, format: str, namespace: str) -> list[container.Lump]:
    lumps = dict.fromkeys(LUMP_ORDER[: LUMP_ORDER.index("BEHAVIOR")], b"")
    if format == "hexen":
        lumps["BEHAVIOR"] = _EMPTY_BEHAVIOR
    elif format == "udmf":
        lumps = {"TEXTMAP": f'namespace = "{namespace}";\n'.encode(), "ENDMAP": b""}
    return [container.Lump(n.encode(), data) for n, data in [(name.upper(), b""), *lumps.items()]]


class _Levels(Mapping[str, Level]):
    """Each is read when it is first asked for, so that a map at fault stops no work on others."""

    def __init__(self, entries: list[MapEntry]) -> None:
        self.entries = {entry.name.upper(): entry for entry in entries if not entry.is_nameless}
        self.opened: dict[MapEntry, Level] = {}

    def __getitem__(self, name: str) -> Level:
        if name not in self:
            raise KeyError(f"there is no map {name}; there are {', '.join(self) or 'none'}")
        entry = self.entries[name.upper()]
        if entry not in self.opened:
            with entry.located():
                # Unchecked, so that a script can mend a wrong number.
                self.opened[entry] = Level(entry, Map(entry, checked=False))
        return self.opened[entry]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name.upper() in self.entries

    def __iter__(self) -> Iterator[str]:
        return iter(list(self.entries))

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"<maps {', '.join(self)}>"


class Wad:
    """`Wad()` is an empty PWAD, and `load_wad` reads one, or a PK3. See docs/scripting.md."""

    def __init__(self) -> None:
        part = MapWad(container.Wad(b"PWAD", []), [])
        self._file = MapFile(paths=[], stamp=None, wads=[part])
        self._levels = _Levels([])

    @property
    def maps(self) -> Mapping[str, Level]:
        """By name, in any letter case. Of two with one name it has the later, as engines do."""
        return self._levels

    def add_map(
        self,
        name: str,
        format: Literal["doom", "hexen", "udmf"] = "doom",
        *,
        namespace: str = "zdoom",
    ) -> Level:
        """Append an empty map. `namespace` is UDMF's.

        Raises:
            BspforgeError: The name is taken or will not do, or this is a PK3.
        """
        if self._file.pk3:
            raise EditError(f"{name}: a map can be added to a WAD, but not to a PK3")
        if format not in ("doom", "hexen", "udmf") or not re.fullmatch(r"[\w.-]+", namespace):
            raise EditError(f"{name}: there is no format {format!r} with namespace {namespace!r}")
        if not re.fullmatch(r"[!-~]{1,8}", name) or name.upper() in (*LUMP_ORDER, "TEXTMAP"):
            raise EditError(f"{name!r} is no name for a map: give 1 to 8 ASCII characters")
        if name in self.maps:
            raise EditError(f"there is a map {name.upper()} already")
        part = self._file.wads[0]
        start = len(part.wad.lumps)
        part.wad = container.Wad(
            part.wad.kind, part.wad.lumps + _blank_map(name, format, namespace)
        )
        entry = MapEntry(part.wad.lumps, start, len(part.wad.lumps), "".join(self._file.paths))
        part.maps.append(entry)
        self._levels.entries[entry.name] = entry
        return self.maps[name]

    def _with_edits(self, options: BuildOptions) -> tuple[MapFile, list[MapEntry]]:
        """A copy of the file, and those of its maps that are to be built."""
        asked = self._file.select(options.maps) if options.maps else []
        parts, to_build = [], []
        for part in self._file.wads:
            parts.append(MapWad(part.wad, [], part.entry, part.name))
            for old in part.maps:
                level = self._levels.opened.get(old)
                new = level._edited_entry() if level else copy.copy(old)
                parts[-1].maps.append(new)
                is_edited = level and level.linedefs and new.revised
                if old in asked or (is_edited and needs_build(old, new, options)):
                    if reason := why_unbuilt(new, options):
                        with new.located():
                            raise BspforgeError(reason)
                    to_build.append(new)
        return changed(self._file, wads=parts), to_build

    def _follow_source(self) -> None:
        """The source has been replaced. A PK3's other entries are copied from it at each save."""
        file = open_maps(self._file.paths[0])
        entries = {part.entry.place: part.entry for part in file.wads if part.entry}
        for part in self._file.wads:
            part.entry = part.entry and entries[part.entry.place]
        self._file = changed(self._file, stamp=file.stamp, pk3=file.pk3)

    def save(
        self, path: str | os.PathLike[str] | None = None, options: BuildOptions | None = None
    ) -> BuildReport:
        """Write the file, whole or not at all, and build the maps whose edits need it.

        Args:
            path: None replaces the file that was loaded.
            options: For those builds. The maps that it names are built in any case.

        Raises:
            BspforgeError: A map cannot be built, or the file cannot be written.
            ValueError: There is no path, or the options ask for extracting or patching.
        """
        started, options, sources = time.perf_counter(), options or BuildOptions(), self._file.paths
        if path is None and not sources:
            raise ValueError("a new WAD needs a path to be saved to")
        if options.extract or options.compat is not None:
            raise ValueError("save neither extracts nor patches; use build or patch")
        output = sources[0] if path is None else os.fspath(path)
        file, to_build = self._with_edits(options)
        file = changed(file, paths=sources or [output])
        selection = Selection(maps={entry: {} for entry in to_build}, notices=[])
        with Outputs(*sources) as outputs:
            claim_output(outputs, file, output, options)
            report = build_and_write(
                file, selection, outputs, output, options, Storage(), Watchers(), started
            )
        if sources and same_file(sources[0], output):
            self._follow_source()
        return report


def load_wad(path: str | os.PathLike[str]) -> Wad:
    """Open a WAD or a PK3.

    Raises:
        BspforgeError: The file cannot be read, or is neither.
    """
    wad = Wad()
    wad._file = open_maps(os.fspath(path))
    wad._levels = _Levels(wad._file.maps)
    return wad
