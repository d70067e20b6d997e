"""Finding the maps in a WAD or PK3, and putting rebuilt ones back."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager

from bspforge._base.archive import open_archive
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import Buffer, Stamp
from bspforge._base.record import Record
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

    def __init__(self, wad_lumps: list[Lump], start: int, stop: int, path: str) -> None:
        self.start, self.stop = start, stop
        self.marker = wad_lumps[start]
        self.name = printable(self.marker.name)
        self.lumps = {lump.name: lump for lump in wad_lumps[start + 1 : stop]}
        self.followed_by = wad_lumps[stop].name if stop < len(wad_lumps) else ""
        self.gl_lumps: list[Lump] = []
        self.revised: dict[str, Buffer | None] = {}  # how it differs from the file
        self.path = path  # of the file that it came from
        self.within = ""  # the PK3's entry that holds it

    @property
    def place(self) -> str:
        """The map's name, after that of the PK3's entry that holds it, for errors."""
        return f"{self.within}: {self.name}" if self.within else self.name

    def located(self) -> AbstractContextManager[None]:
        """A context that puts the file's and the map's names before any error."""
        return located(f"{printable(self.path)}: {self.place}" if self.path else self.place)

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
        """Whether its marker is missing, so that no engine finds it."""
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
        """A sentence on each lump that is lost, but that a build can make again."""
        lost = [lump.name for lump in self.lumps.values() if isinstance(lump, LostLump)]
        unended = self.format.is_text and "ENDMAP" not in self.lumps
        return [f"the {name} lump lies outside the file" for name in lost] + [
            "the ENDMAP lump is missing"
        ] * unended

    def revise(self, change: Change) -> None:
        """Change lumps in memory. A shallow copy of the entry made earlier keeps the old ones."""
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


def is_reserved_name(name: str) -> bool:
    """Whether a marker of this name would be taken for a part of some map."""
    others = "TEXTMAP", "ENDMAP", "LEAFS", *_AFTER_TEXTMAP
    return name.upper() in (*LUMP_ORDER, *others) or name.upper().startswith("GL_")


def marker_name(name: str) -> bytes:
    if len(name) > 8 or not name.isascii():
        raise BspforgeError(
            f"{name}: cannot extract: in a WAD, a map's name has at most 8 ASCII characters"
        )
    return name.encode()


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


def find_maps(lumps: list[Lump], path: str = "") -> list[MapEntry]:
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
            maps[marker] = MapEntry(lumps, marker, stop, path)
        marker = stop or marker + 1
    for marker, group in find_gl_lumps(lumps, list(maps)):
        maps[marker].gl_lumps += group
    return list(maps.values())


class MapWad:
    """A WAD and its maps: a file, or a PK3's `entry`, which may give its first map a `name`."""

    def __init__(
        self, wad: Wad, maps: list[MapEntry], entry: "Entry | None" = None, name: str | None = None
    ) -> None:
        self.wad, self.maps, self.entry, self.name = wad, maps, entry, name


class MapFile(Record):
    """The maps of a WAD, of a PK3, or of several WADs that were merged.

    Attributes:
        stamp: The version of the first of `paths` that was read.
        skipped: A sentence on each part of a PK3 that might have been a map to build.
        unread: The names of a PK3's maps that were not wanted.
    """

    paths: Sequence[str]
    stamp: Stamp | None
    wads: list[MapWad]
    pk3: "Pk3 | None" = None
    skipped: Sequence[str] = ()
    unread: Sequence[str] = ()

    @property
    def maps(self) -> list[MapEntry]:
        return [entry for part in self.wads for entry in part.maps]

    @property
    def names(self) -> list[str]:
        return [*(entry.name for entry in self.maps), *self.unread]

    def located(self) -> AbstractContextManager[None]:
        """A context that puts the file's name before any error."""
        return located(printable("+".join(self.paths)))

    def select(self, names: Iterable[str] | None) -> list[MapEntry]:
        """The named maps in the file's order, or all of them. There must be one."""
        causes = "".join(f"; {text}" for text in self.skipped[:3])
        present = dict.fromkeys(name.upper() for name in self.names)
        wanted = present if names is None else dict.fromkeys(name.upper() for name in names)
        with self.located():
            if not present:
                where = " at maps/NAME.wad or in a WAD in its root" if self.pk3 else ""
                raise BspforgeError(f"the file holds no map{where}{causes}")
            if missing := [name for name in wanted if name not in present]:
                raise BspforgeError(
                    f"there is no map {printable(', '.join(missing))}; "
                    f"the file has {', '.join(present)}{causes}"
                )
        return [entry for entry in self.maps if entry.name.upper() in wanted]


def _pk3_maps(path: str, stamp: Stamp, pk3: "Pk3", wanted: Collection[str] | None) -> MapFile:
    from bspforge._doom.map import pk3_wads  # noqa: PLC0415 - zipfile: 6 ms

    entries, wads, skipped = pk3_wads.wad_entries(pk3), [], []
    if not entries and (deep := next((e for e in pk3.entries if "/MAPS/" in e.name), None)):
        skipped.append(f"{deep.place} is inside another folder")
    for entry, wad in pk3_wads.read_wads(pk3, entries, wanted):
        if isinstance(wad, str):
            skipped.append(f"{entry.place}: {wad}")
            continue
        name, maps = entries[entry], find_maps(wad.lumps, path)
        if name:
            skipped += [f"{entry.place}: it holds no map"] * (not maps)
            skipped += (
                f"{entry.place}: {other.name}: engines load only the first map of this WAD"
                for other in maps[1:]
            )
            del maps[1:]
        for found in maps:
            found.name, found.within = name or found.name, entry.place
        if maps:
            wads.append(MapWad(wad, maps, entry, name))
    unread = [name for name in entries.values() if name and wanted and name not in wanted]
    return MapFile(paths=[path], stamp=stamp, wads=wads, pk3=pk3, skipped=skipped, unread=unread)


def open_maps(path: str, wanted: Collection[str] | None = None) -> MapFile:
    """Every verb opens a WAD or PK3 here. Maps that are not `wanted` may stay unread."""
    with located(printable(path)), open_archive(path) as (archive, stamp):
        if isinstance(archive, Wad):
            part = MapWad(archive, find_maps(archive.lumps, path))
            return MapFile(paths=[path], stamp=stamp, wads=[part])
        return _pk3_maps(path, stamp, archive, wanted and {name.upper() for name in wanted})


def load_maps(path: str | os.PathLike[str], names: Iterable[str] | None) -> list[MapEntry]:
    names = None if names is None else list(names)
    maps = open_maps(os.fspath(path), names).select(names)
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
