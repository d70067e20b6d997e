"""Merging WADs, and extracting maps. A map's GL lumps go where it goes."""

from collections.abc import Collection, Sequence
from functools import reduce

from bspforge._base.errors import BspforgeError
from bspforge._base.record import changed
from bspforge._base.wad import Lump, Wad
from bspforge._doom.map.entries import MapEntry, MapFile, MapWad, find_maps, marker_name
from bspforge._doom.map.gl_lumps import renamed_gl_lumps


def _merged_lumps(earlier: list[Lump], later: list[Lump]) -> list[Lump]:
    """Both WADs' lumps, with a later map in the place of an earlier one of its name."""
    newer = {entry.name: entry for entry in find_maps(later)}
    stand_ins: dict[Lump, list[Lump]] = {}
    for entry in find_maps(earlier):
        if other := newer.get(entry.name):
            moved = later[other.start : other.stop] + other.gl_lumps
            gone = earlier[entry.start : entry.stop] + entry.gl_lumps + moved
            stand_ins |= {lump: [] for lump in gone}
            stand_ins[entry.marker] = moved
    return [kept for lump in earlier + later for kept in stand_ins.get(lump, [lump])]


def merge_files(files: Sequence[MapFile]) -> MapFile:
    """Merge the files into one WAD. Each map remembers the file that it came from."""
    for file in files:
        if file.pk3:
            with file.located():
                raise BspforgeError(
                    "a PK3 cannot be merged; --extract turns its maps into a WAD that can"
                )
    wads = [file.wads[0].wad for file in files]
    lumps = reduce(_merged_lumps, (wad.lumps for wad in wads))
    homes = {entry.marker: entry.path for file in files for entry in file.maps}
    maps = find_maps(lumps)
    for entry in maps:
        entry.path = homes.get(entry.marker, files[0].paths[0])
    paths = [path for file in files for path in file.paths]
    return changed(files[0], paths=paths, wads=[MapWad(Wad(wads[0].kind, lumps), maps)])


def _scripts(lumps: list[Lump], entry: MapEntry) -> list[Lump]:
    """The lump with a map's script source, which follows the map or its GL lumps."""
    gl_lumps = set(entry.gl_lumps)
    nearby = lumps[entry.stop : entry.stop + len(gl_lumps) + 1]
    following = [lump for lump in nearby if lump not in gl_lumps][:1]
    return [lump for lump in following if lump.name == "SCRIPTS"]


def extract_maps(lumps: list[Lump], wanted: Collection[str]) -> list[Lump]:
    """The lumps of the wanted maps, and no others."""
    result: list[Lump] = []
    for entry in find_maps(lumps):
        if entry.name in wanted:
            result += lumps[entry.start : entry.stop] + _scripts(lumps, entry) + entry.gl_lumps
    return result


def extract_as(lumps: list[Lump], name: str) -> list[Lump]:
    """The lumps of the first map, renamed to `name`."""
    entry = find_maps(lumps)[0]
    marker, gl_lumps = entry.marker, entry.gl_lumps
    if entry.name != name:
        marker = Lump(marker_name(name), marker.data)
        gl_lumps = renamed_gl_lumps(gl_lumps, marker.stored_name)
    return [marker, *lumps[entry.start + 1 : entry.stop], *_scripts(lumps, entry), *gl_lumps]


def without_maps(lumps: list[Lump]) -> list[Lump]:
    """The lumps that are no part of any map."""
    in_maps = set(extract_maps(lumps, {entry.name for entry in find_maps(lumps)}))
    return [lump for lump in lumps if lump not in in_maps]
