"""Merging WADs, and extracting maps. A map's GL lumps go where it goes."""

from collections.abc import Collection

from bspforge._base.errors import BspforgeError
from bspforge._base.wad import Lump
from bspforge._doom.map.entries import MapEntry, find_maps
from bspforge._doom.map.gl_lumps import renamed_gl_lumps


def merge_wads(earlier: list[Lump], later: list[Lump]) -> list[Lump]:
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


def _scripts(lumps: list[Lump], entry: MapEntry) -> list[Lump]:
    """The source of its scripts, which comes next, or after its GL lumps."""
    gl_lumps = set(entry.gl_lumps)
    nearby = lumps[entry.stop : entry.stop + len(gl_lumps) + 1]
    following = [lump for lump in nearby if lump not in gl_lumps][:1]
    return [lump for lump in following if lump.name == "SCRIPTS"]


def extract_maps(lumps: list[Lump], wanted: Collection[str]) -> list[Lump]:
    """The maps of these names alone."""
    result: list[Lump] = []
    for entry in find_maps(lumps):
        if entry.name in wanted:
            result += lumps[entry.start : entry.stop] + _scripts(lumps, entry) + entry.gl_lumps
    return result


def marker_name(name: str) -> bytes:
    if len(name) > 8 or not name.isascii():
        raise BspforgeError(
            f"{name}: cannot extract: in a WAD, a map's name has at most 8 ASCII characters"
        )
    return name.encode()


def extract_as(lumps: list[Lump], name: str) -> list[Lump]:
    """The first map alone, under this name."""
    entry = find_maps(lumps)[0]
    marker, gl_lumps = entry.marker, entry.gl_lumps
    if entry.name != name:
        marker = Lump(marker_name(name), marker.data)
        gl_lumps = renamed_gl_lumps(gl_lumps, marker.stored_name)
    return [marker, *lumps[entry.start + 1 : entry.stop], *_scripts(lumps, entry), *gl_lumps]
