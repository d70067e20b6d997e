"""Finding the maps in a WAD or PK3, and putting rebuilt ones back."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager

from bspforge._base.archive import open_archive
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import Buffer
from bspforge._base.wad import LostLump, Lump, Wad
from bspforge._doom.map.formats import DOOM, DOOM64, HEXEN, UDMF, MapFormat
from bspforge._doom.map.gl_lumps import find_gl_lumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._base.pk3 import Entry, Pk3

# Engines find these by their distance from the marker.
LUMP_ORDER = (
    *("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS"),
    *("REJECT", "BLOCKMAP", "BEHAVIOR"),
)
SOURCE_LUMPS = ("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS")
BUILT_LUMPS = ("SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP")
_MAP_LUMPS = frozenset(LUMP_ORDER)
_AFTER_TEXTMAP = ("ZNODES", "REJECT", "BLOCKMAP", "BEHAVIOR", "SCRIPTS", "DIALOGUE", "LIGHTMAP")

# A map's new lumps by name. None removes one.
Change = Mapping[str, Buffer | None]


class MapEntry:
    """A map's place in a WAD: `start` is its marker, and `stop` the first lump after it."""

    def __init__(self, wad_lumps: list[Lump], start: int, stop: int) -> None:
        self.start, self.stop = start, stop
        self.marker = wad_lumps[start]
        self.name = printable(self.marker.name)
        self.lumps = {lump.name: lump for lump in wad_lumps[start + 1 : stop]}
        self.followed_by = wad_lumps[stop].name if stop < len(wad_lumps) else ""
        self.gl_lumps: list[Lump] = []
        self.revised: dict[str, Buffer | None] = {}  # how it differs from the file
        self.path = ""  # of the file that it came from
        self.within = ""  # the PK3's entry that holds it

    @property
    def place(self) -> str:
        """Where in its file it is, for errors."""
        return f"{self.within}: {self.name}" if self.within else self.name

    def located(self) -> AbstractContextManager[None]:
        """Errors raised inside get its file and its name."""
        return located(f"{printable(self.path)}: {self.place}")

    @property
    def format(self) -> MapFormat:
        if "TEXTMAP" in self.lumps:
            return UDMF
        if self.followed_by == "LEAFS":
            return DOOM64
        return HEXEN if "BEHAVIOR" in self.lumps else DOOM

    @property
    def sector_count(self) -> int:
        return len(self.data("SECTORS")) // 26

    @property
    def is_nameless(self) -> bool:
        """Its marker is missing, so no engine finds it."""
        return self.marker.name == "THINGS" and "THINGS" not in self.lumps

    def why_incomplete(self) -> str | None:
        """What a binary map lacks that every engine needs."""
        if self.is_nameless:
            return f"lump {self.start} is THINGS: the marker that names the map is missing"
        for name in () if self.format.is_text else SOURCE_LUMPS:
            if name not in self.lumps:
                cause = f"; the map ends at {printable(self.followed_by)}" * bool(self.followed_by)
                return f"the {name} lump is missing{cause}"
        return None

    def lost_lumps(self) -> list[str]:
        """A sentence on each lump that is not there, but that a build can make."""
        lost = [lump.name for lump in self.lumps.values() if isinstance(lump, LostLump)]
        unended = self.format.is_text and "ENDMAP" not in self.lumps
        return [f"the {name} lump lies outside the file" for name in lost] + [
            "the ENDMAP lump is missing"
        ] * unended

    def revise(self, change: Change) -> None:
        """Take on other lumps, in memory. A shallow copy made before keeps the old ones."""
        self.revised = {**self.revised, **change}
        kept = {name: lump for name, lump in self.lumps.items() if name not in change}
        self.lumps = kept | {n: Lump(n.encode(), d) for n, d in change.items() if d is not None}

    def contents(self) -> dict[str, Buffer]:
        return {name: lump.data for name, lump in self.lumps.items()}

    def data(self, name: str) -> Buffer:
        """A lump's bytes; none if it is absent."""
        return self.lumps[name].data if name in self.lumps else b""


def is_map_name(word: str, known: Collection[str] = ()) -> bool:
    """Whether it is one of the games' names for a map, or one of the known ones."""
    return word.upper() in known or bool(re.fullmatch(r"MAP\d\d+|E\d+M\d+", word.upper()))


def _end_of_binary_map(names: list[str], marker: int) -> int | None:
    stop = marker + 1
    while stop < len(names) and names[stop] in _MAP_LUMPS:
        if names[stop] in names[marker + 1 : stop]:
            break
        stop += 1
    # A stray lump that happens to be called SECTORS is no map, but half a map is a damaged one.
    sources = len(set(names[marker + 1 : stop]).intersection(SOURCE_LUMPS))
    return stop if sources > 1 or (sources and is_map_name(names[marker])) else None


def _end_of_text_map(names: list[str], marker: int) -> int:
    for i in range(marker + 2, len(names)):
        if names[i] == "ENDMAP":
            return i + 1
        if names[i] in ("TEXTMAP", "LINEDEFS"):  # the next map's
            break
    stop = marker + 2
    while stop < len(names) and names[stop] in _AFTER_TEXTMAP:
        stop += 1
    return stop


def find_maps(lumps: list[Lump]) -> list[MapEntry]:
    """Every map, recognised by its lumps and so under any name."""
    names = [lump.name for lump in lumps]
    maps: dict[int, MapEntry] = {}
    marker = 0
    while marker + 1 < len(names):
        stop = None
        if names[marker + 1] == "TEXTMAP":
            stop = _end_of_text_map(names, marker)
        elif names[marker + 1] in _MAP_LUMPS:
            stop = _end_of_binary_map(names, marker)
        if stop is not None:
            maps[marker] = MapEntry(lumps, marker, stop)
        marker = stop or marker + 1
    for marker, group in find_gl_lumps(lumps, list(maps)):
        maps[marker].gl_lumps += group
    return list(maps.values())


class MapWad:
    """A WAD and its maps: a file, or a PK3's `entry`, which may give its first map a `name`."""

    def __init__(self, wad: Wad, entry: "Entry | None" = None, name: str | None = None) -> None:
        self.wad, self.entry, self.name = wad, entry, name
        maps = find_maps(wad.lumps)
        self.maps, self.unused = (maps[:1], maps[1:]) if name else (maps, [])
        for found in self.maps:
            found.name = name or found.name
            found.within = entry.place if entry else ""


class MapFile:
    """The maps of a WAD or PK3. Given `wanted`, those in other entries may stay unread.

    Attributes:
        skipped: A sentence on each part of a PK3 that might have been a map to build.
    """

    def __init__(self, path: str, wanted: Collection[str] | None) -> None:
        self.wads: list[MapWad] = []
        self.pk3: Pk3 | None = None
        self.skipped: list[str] = []
        self._unread: list[str] = []
        with open_archive(path) as (archive, self.stamp):
            if isinstance(archive, Wad):
                self.wads.append(MapWad(archive))
            else:
                self.pk3 = archive
                self._read_pk3(archive, wanted and {name.upper() for name in wanted})
        for part in self.wads:
            for entry in part.maps:
                entry.path = path

    def _read_pk3(self, pk3: "Pk3", wanted: Collection[str] | None) -> None:
        from bspforge._doom.map.pk3_wads import read_wads, wad_entries

        entries = wad_entries(pk3)
        if not entries and (deep := next((e for e in pk3.entries if "/MAPS/" in e.name), None)):
            self.skipped.append(f"{deep.place} is inside another folder")
        if wanted is not None:
            self._unread = [name for name in entries.values() if name and name not in wanted]
        for entry, wad in read_wads(pk3, entries, wanted):
            if isinstance(wad, str):
                self.skipped.append(f"{entry.place}: {wad}")
                continue
            with located(entry.place):
                part = MapWad(wad, entry, entries[entry])
            if part.maps:
                self.wads.append(part)
            elif part.name:
                self.skipped.append(f"{entry.place}: it holds no map")
            self.skipped += (
                f"{entry.place}: {other.name}: engines load only the first map of this WAD"
                for other in part.unused
            )

    @property
    def names(self) -> list[str]:
        return [entry.name for part in self.wads for entry in part.maps] + self._unread

    def select(self, names: Iterable[str] | None) -> list[MapEntry]:
        """The named maps in the file's order, or all of them. There must be one."""
        causes = "".join(f"; {text}" for text in self.skipped[:3])
        present = dict.fromkeys(name.upper() for name in self.names)
        if not present:
            where = " at maps/NAME.wad or in a WAD in its root" if self.pk3 else ""
            raise BspforgeError(f"the file holds no map{where}{causes}")
        wanted = present if names is None else dict.fromkeys(name.upper() for name in names)
        if missing := [name for name in wanted if name not in present]:
            raise BspforgeError(
                f"there is no map {printable(', '.join(missing))}; "
                f"the file has {', '.join(present)}{causes}"
            )
        return [entry for part in self.wads for entry in part.maps if entry.name.upper() in wanted]


def load_maps(path: str | os.PathLike[str], names: Iterable[str] | None) -> list[MapEntry]:
    names = None if names is None else list(names)
    with located(printable(os.fspath(path))):
        maps = MapFile(os.fspath(path), names).select(names)
    return [entry for entry in maps if not entry.is_nameless] or maps


def _changed_map(entry: MapEntry, old: list[Lump], changed: Change) -> list[Lump]:
    """The lumps that follow the marker."""
    new = {name: Lump(name.encode(), data) for name, data in changed.items() if data is not None}
    kept = [new.get(lump.name, lump) for lump in old if changed.get(lump.name, b"") is not None]
    present = {lump.name for lump in old}
    added = [lump for name, lump in new.items() if name not in present]
    if entry.format.is_text:  # engines find these by name, anywhere before ENDMAP
        end = kept.pop() if kept[-1].name == "ENDMAP" else Lump(b"ENDMAP", b"")
        return [*kept, *added, end]
    return sorted(kept + added, key=lambda lump: LUMP_ORDER.index(lump.name))


def replace_lumps(lumps: list[Lump], changes: Iterable[tuple[MapEntry, Change]]) -> list[Lump]:
    """The WAD's lumps with those of some maps replaced, added or removed."""
    result: list[Lump] = []
    done = 0
    for entry, changed in changes:
        result += lumps[done : entry.start + 1]
        result += _changed_map(entry, lumps[entry.start + 1 : entry.stop], changed)
        done = entry.stop
    return result + lumps[done:]
