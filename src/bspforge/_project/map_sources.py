"""Finding each slot's map in its file, and saying what else the project's WADs hold."""

import os
import re
from collections.abc import Iterator, Sequence

from bspforge._base.errors import BspforgeError, first_few, printable
from bspforge._base.findings import Notice
from bspforge._base.record import Record
from bspforge._base.wad import Lump, Wad
from bspforge._doom.map.combine import extract_as
from bspforge._doom.map.entries import MapFile, MapWad, find_maps, open_maps
from bspforge._project.assets import Asset, assets_of
from bspforge._project.project import Project, Slot

_MOST_NAMED = 5


class MapSource(Record):
    """A slot's map, under the name that it has in its file."""

    slot: Slot
    lumps: list[Lump]
    origin: MapFile

    def alone(self) -> MapFile:
        """A new file of just this map, for a build to change."""
        part = MapWad(Wad(b"PWAD", self.lumps), find_maps(self.lumps, self.slot.path))
        return MapFile(paths=self.origin.paths, stamp=self.origin.stamp, wads=[part])


def _source(slot: Slot, file: MapFile) -> MapSource:
    maps = file.select(slot.marker and [slot.marker])
    if len({entry.name for entry in maps}) > 1:
        if not (own := [entry for entry in maps if entry.name == slot.name]):
            example = f'{slot.name} = {{ file = "...", map = "{maps[0].name}" }}'
            with file.located():
                raise BspforgeError(f"it has {len(maps):,} maps; say which, as in {example}")
        maps = own
    entry = maps[-1]
    if reason := entry.why_incomplete():
        with entry.located():
            raise BspforgeError(reason)
    part = next(part for part in file.wads if entry in part.maps)
    lumps = part.wad.lumps[entry.start :]
    return MapSource(slot=slot, lumps=extract_as(lumps, find_maps(lumps)[0].name), origin=file)


def read_maps(project: Project) -> list[MapSource]:
    files = {path: open_maps(path) for path in dict.fromkeys(slot.path for slot in project.slots)}
    return [_source(slot, files[slot.path]) for slot in project.slots]


def left_out(
    sources: Sequence[MapSource], wads: Sequence[tuple[str, Wad]], known: Sequence[Asset]
) -> Iterator[Notice]:
    """`wads` are those among the resources, and `known` what the release or the game has."""
    files = {os.path.realpath(source.slot.path): source.origin for source in sources}
    for path, wad in wads:
        maps = [entry.name for entry in find_maps(wad.lumps)]
        if not files.pop(os.path.realpath(path), None) and maps:
            some = first_few(maps, _MOST_NAMED)
            text = f"{path}: {some} left out; a map is only taken if [maps] names it"
            yield Notice(kind="map-skipped", message=printable(text))
    data = {(asset.folder, asset.name): asset.data for asset in known}
    for file in files.values():
        extras = (asset for part in file.wads for asset in assets_of(part.wad.lumps, ""))
        if names := [a.name for a in extras if a.data and data.get((a.folder, a.name)) != a.data]:
            some = first_few(names, _MOST_NAMED)
            text = f"{file.paths[0]}: {some} left out; resources may list the file"
            yield Notice(kind="lump-skipped", message=printable(text))


def unknown_slots(
    project: Project, iwad_maps: Sequence[str], assets: Sequence[Asset]
) -> Iterator[Notice]:
    """Those that the game never goes to, unless a MAPINFO of some kind names them."""
    texts = b" ".join(bytes(a.data).upper() for a in assets if a.name.endswith("MAPINFO"))
    for name in (slot.name for slot in project.slots if iwad_maps):
        if name not in iwad_maps and name.encode() not in re.findall(rb"[^\s\"{}\[\]]+", texts):
            padded = re.sub(r"(?<=^MAP)(?=\d$)", "0", name)
            text = f"the game has no map {name}, and no MAPINFO names it"
            hint = f"; did you mean {padded}?" * (padded in iwad_maps)
            yield Notice(kind="unknown-slot", message=printable(text + hint))
