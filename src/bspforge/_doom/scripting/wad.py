"""A WAD or PK3 whose maps a script edits, and saves."""

from __future__ import annotations

import copy
import os
import re
import time
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from bspforge._base import wad as container
from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import same_file
from bspforge._base.findings import Notice
from bspforge._base.outputs import Outputs
from bspforge._base.record import changed
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.build.format_policy import why_unbuilt
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.output import claim_output
from bspforge._doom.build.pipeline import build_and_write
from bspforge._doom.build.report import BuildReport
from bspforge._doom.build.run import Watchers
from bspforge._doom.build.selection import Selection
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import (
    LUMP_ORDER,
    MapEntry,
    MapFile,
    MapWad,
    is_reserved_name,
    open_maps,
)
from bspforge._doom.map.model import Map
from bspforge._doom.scripting.fields import EditError
from bspforge._doom.scripting.level import Level, MapFormatName
from bspforge._doom.scripting.staleness import KeptFormats, has_new_build_input, needs_build
from bspforge._doom.scripting.tables import Uncopyable

# ACS's header, and at the offset that it gives a directory of no scripts and no strings.
_EMPTY_BEHAVIOR = b"ACS\0\x08" + bytes(11)


def _blank_map(name: str, format: str, namespace: str) -> list[container.Lump]:
    lumps = dict.fromkeys(LUMP_ORDER[: LUMP_ORDER.index("BEHAVIOR")], b"")
    if format == "hexen":
        lumps["BEHAVIOR"] = _EMPTY_BEHAVIOR
    elif format == "udmf":
        lumps = {"TEXTMAP": f'namespace = "{namespace}";\n'.encode(), "ENDMAP": b""}
    return [container.Lump(n.encode(), data) for n, data in [(name.upper(), b""), *lumps.items()]]


class _Levels(Uncopyable, Mapping[str, Level]):
    """A Wad's maps. Each is read when first asked for, so a damaged one stops no work on others."""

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


class Wad(Uncopyable):
    """`Wad()` is an empty PWAD, and `load_wad` reads one, or a PK3. See docs/scripting.md."""

    def __init__(self) -> None:
        part = MapWad(container.Wad(b"PWAD", []), [])
        self._file = MapFile(paths=[], stamp=None, wads=[part])
        self._levels = _Levels([])
        self._absolute_path = ""  # of its file, since a script may change its folder

    @property
    def maps(self) -> Mapping[str, Level]:
        """Its maps by name, in any letter case. Of two with one name, the later counts."""
        return self._levels

    def add_map(
        self,
        name: str,
        format: MapFormatName = "doom",
        *,
        namespace: str = "zdoom",
    ) -> Level:
        """Append an empty map, and return it. `namespace` applies only to UDMF.

        Raises:
            BspforgeError: The name is taken or will not do, or this is a PK3.
        """
        if self._file.pk3:
            raise EditError(f"{name}: a map can be added to a WAD, but not to a PK3")
        if format not in ("doom", "hexen", "udmf") or not re.fullmatch(r"[\w.-]+", namespace):
            raise EditError(f"{name}: there is no format {format!r} with namespace {namespace!r}")
        if not re.fullmatch(r"[!-~]{1,8}", name):
            raise EditError(f"{name!r} is no name for a map: give 1 to 8 ASCII characters")
        if is_reserved_name(name):
            raise EditError(f"{name!r} is no name for a map: engines take it for a part of one")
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

    def _source_path(self) -> str | None:
        """The path of its file, in the user's spelling as long as that still leads there."""
        if not self._file.paths:
            return None
        spelt, absolute = self._file.paths[0], self._absolute_path
        leads_there = os.path.exists(spelt) and os.path.realpath(spelt) == os.path.realpath(
            absolute
        )
        return spelt if leads_there else absolute

    def _with_edits(self, path: str) -> MapFile:
        """A copy of the file, under this path, whose entries have the edited lumps."""
        parts = []
        for part in self._file.wads:
            parts.append(MapWad(part.wad, [], part.entry, part.name))
            for old in part.maps:
                level = self._levels.opened.get(old)
                new = level._edited_entry() if level else copy.copy(old)
                new.path = path
                parts[-1].maps.append(new)
        return changed(self._file, paths=[path], wads=parts)

    def _maps_to_build(self, edited: MapFile, options: BuildOptions) -> Selection:
        asked = edited.select(options.maps) if options.maps else []
        maps: dict[MapEntry, dict[str, int]] = {}
        notices = []
        for old, new in zip(self._file.maps, edited.maps, strict=True):
            level = self._levels.opened.get(old)
            is_edited = level and level.linedefs and new.revised != old.revised
            if new not in asked and not (is_edited and needs_build(old, new, options)):
                continue
            if reason := why_unbuilt(new, options):
                with new.located():
                    raise BspforgeError(reason)
            maps[new] = {}
            keeps_nodes = options.nodes == "keep" and find_tree(old.contents())
            if keeps_nodes and has_new_build_input(old, new, options):
                text = f"{new.name}: its nodes are kept, but no longer fit the edited map"
                notices.append(Notice(kind="stale-nodes", message=text))
        return Selection(maps=maps, notices=notices)

    def _continue_from(self, saved: MapFile, packed: Collection[MapEntry]) -> None:
        """Take on the saved lumps, so that later edits are judged against those."""
        for old, new in zip(self._file.maps, saved.maps, strict=True):
            if new.revised != old.revised:
                old.revise(new.revised)
                if level := self._levels.opened.get(old):
                    level._continue_from_save(packed=new in packed and not new.format.is_text)

    def _reopen_source(self, path: str) -> None:
        """Note the file's new version. A PK3's other entries are copied from it at each save."""
        file = open_maps(path)
        entries = {part.entry.place: part.entry for part in file.wads if part.entry}
        for part in self._file.wads:
            part.entry = part.entry and entries[part.entry.place]
        self._file = changed(self._file, paths=[path], stamp=file.stamp, pk3=file.pk3)
        self._absolute_path = str(Path(path).absolute())

    def save(
        self, path: str | os.PathLike[str] | None = None, options: BuildOptions | None = None
    ) -> BuildReport:
        """Write the file, whole or not at all, and build the maps whose edits need it.

        Args:
            path: None replaces the file that was loaded, or that a new Wad was first saved to.
            options: The options of those builds. The maps that they name are built in any case.

        Raises:
            BspforgeError: A map cannot be built, or the file cannot be written.
            ValueError: There is no path, or the options ask for extracting or patching.
        """
        started, options, source = (
            time.perf_counter(),
            options or BuildOptions(),
            self._source_path(),
        )
        if (output := source if path is None else os.fspath(path)) is None:
            raise ValueError("a new WAD needs a path to be saved to")
        if options.extract or options.compat is not None:
            raise ValueError("save neither extracts nor patches; use build or patch")
        in_place = source is None or same_file(source, output)
        if self._file.pk3 and not in_place and output.lower().endswith(".wad"):
            raise BspforgeError(f"{printable(output)}: a PK3 is saved as a PK3; name it .pk3")
        for level in self._levels.opened.values():
            level._edits.remove_marked()
        file = self._with_edits(source or output)
        selection = self._maps_to_build(file, options)
        # That goal is only for vanilla's format, whatever the map had before.
        storage = Storage() if options.goal == "vanilla" else KeptFormats()
        with Outputs(source) as outputs:
            claim_output(outputs, file, output, options)
            report = build_and_write(
                file, selection, outputs, output, options, storage, Watchers(), started
            )
        if not options.dry_run:
            self._continue_from(file, selection.maps if options.pack_sidedefs else ())
            if in_place:
                self._reopen_source(source or output)
        return report


def load_wad(path: str | os.PathLike[str]) -> Wad:
    """Open a WAD or a PK3.

    Raises:
        BspforgeError: The file cannot be read, or is neither.
    """
    wad = Wad()
    wad._file = open_maps(os.fspath(path))
    wad._levels = _Levels(wad._file.maps)
    wad._absolute_path = str(Path(path).absolute())
    return wad
