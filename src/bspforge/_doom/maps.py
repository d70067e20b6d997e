"""Finding the maps among a WAD's lumps, and putting rebuilt ones back."""

import os
import re
from collections.abc import Collection, Iterable, Mapping

from bspforge._archive.files import Buffer
from bspforge._archive.wad import Lump, load_wad
from bspforge._errors import BspforgeError, located, printable

# Engines find these by their distance from the marker.
LUMP_ORDER = (
    *("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS"),
    *("REJECT", "BLOCKMAP", "BEHAVIOR"),
)
SOURCE_LUMPS = ("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS")
BUILT_LUMPS = ("SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP")
_MAP_LUMPS = frozenset(LUMP_ORDER)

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

    @property
    def format(self) -> str:
        if "TEXTMAP" in self.lumps:
            return "udmf"
        if self.followed_by == "LEAFS":
            return "doom64"
        return "hexen" if "BEHAVIOR" in self.lumps else "doom"

    @property
    def sector_count(self) -> int:
        return len(self.data("SECTORS")) // 26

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
    try:
        return names.index("ENDMAP", marker) + 1
    except ValueError:
        raise BspforgeError(f"{printable(names[marker])}: the ENDMAP lump is missing") from None


def find_maps(lumps: list[Lump]) -> list[MapEntry]:
    """Every map, recognised by its lumps and so under any name."""
    names = [lump.name for lump in lumps]
    maps = []
    marker = 0
    while marker + 1 < len(names):
        stop = None
        if names[marker : marker + 2] == ["THINGS", "LINEDEFS"]:
            raise BspforgeError(
                f"lump {marker} is THINGS: the marker that names the map is missing"
            )
        if names[marker + 1] == "TEXTMAP":
            stop = _end_of_text_map(names, marker)
        elif names[marker + 1] in _MAP_LUMPS:
            stop = _end_of_binary_map(names, marker)
        if stop is not None:
            maps.append(MapEntry(lumps, marker, stop))
        marker = stop or marker + 1
    return maps


def select_maps(maps: list[MapEntry], names: Iterable[str] | None) -> list[MapEntry]:
    """The named maps in the WAD's order, or all of them. There must be one."""
    if not maps:
        raise BspforgeError("the file holds no map")
    if names is None:
        return maps
    wanted = [name.upper() for name in names]
    present = dict.fromkeys(entry.name.upper() for entry in maps)
    if missing := [name for name in wanted if name not in present]:
        raise BspforgeError(
            f"there is no map {printable(', '.join(missing))}; the file has {', '.join(present)}"
        )
    return [entry for entry in maps if entry.name.upper() in wanted]


def load_maps(path: str | os.PathLike[str], names: Iterable[str] | None) -> list[MapEntry]:
    with located(printable(os.fspath(path))):
        return select_maps(find_maps(load_wad(os.fspath(path))[0].lumps), names)


def _changed_map(entry: MapEntry, old: list[Lump], changed: Change) -> list[Lump]:
    """The lumps that follow the marker."""
    new = {name: Lump(name.encode(), data) for name, data in changed.items() if data is not None}
    kept = [new.get(lump.name, lump) for lump in old if changed.get(lump.name, b"") is not None]
    added = [lump for name, lump in new.items() if name not in entry.lumps]
    if entry.format == "udmf":  # engines find these by name, anywhere before ENDMAP
        return [*kept[:-1], *added, kept[-1]]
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


def merge_wads(earlier: list[Lump], later: list[Lump]) -> list[Lump]:
    """Both WADs' lumps, with a later map in the place of an earlier one of its name."""
    newer = {entry.name: entry for entry in find_maps(later)}
    result: list[Lump] = []
    moved: set[int] = set()
    done = 0
    for entry in find_maps(earlier):
        if other := newer.get(entry.name):
            result += earlier[done : entry.start] + later[other.start : other.stop]
            moved.update(range(other.start, other.stop))
            done = entry.stop
    return result + earlier[done:] + [lump for i, lump in enumerate(later) if i not in moved]


def extract_maps(lumps: list[Lump], names: Iterable[str] | None) -> list[Lump]:
    """The named maps alone, and the two lumps that Hexen needs to play them."""
    result: list[Lump] = []
    for entry in select_maps(find_maps(lumps), names):
        result += lumps[entry.start : entry.stop + (entry.followed_by == "SCRIPTS")]
    extras = {lump.name: lump for lump in lumps if lump.name in ("MAPINFO", "SNDINFO")}
    return result + list(extras.values())
