"""Writing a first bspforge.toml from what a folder holds."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import find_file
from bspforge._base.findings import Notice
from bspforge._base.outputs import Kind, Outputs
from bspforge._doom.check.project.files import no_project
from bspforge._doom.check.project.identity import game_of_map
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.games.specials import line_special
from bspforge._doom.map.entries import MapEntry, is_map_name, open_maps
from bspforge._doom.map.model import Map
from bspforge._project.assets import ARCHIVES, PATCHES, SUBFOLDERS, assets_of, is_text_lump
from bspforge._project.paths import files_in, iwad_folders, natural_order
from bspforge._project.project import FILE_NAME, TREES, VERSION

_OUTPUTS = "build"
_RESOURCE_FOLDERS = *SUBFOLDERS, "lumps"
_PORTS = {"vanilla": "doom", "boom": "boom", "mbf21": "mbf21"}
_IWADS = {
    "doom": ("doom2.wad", "freedoom2.wad"),
    "episodes": ("doom.wad", "freedoom1.wad"),
    "heretic": ("heretic.wad", "blasphem.wad"),
    "hexen": ("hexen.wad",),
    "strife": ("strife1.wad",),
}
_SPECIALS = ("linedefs", line_special), ("sectors", sector_special)
_SLOT_IN_NAME = re.compile(r"(?i)(?<![a-z])(?:map[ _-]?(\d{1,2})|(e\dm\d))(?!\d)")


class _Found(NamedTuple):
    file: str
    entry: MapEntry
    is_alone: bool


class _Survey:
    """Paths are from the folder, with forward slashes."""

    def __init__(self, folder: str) -> None:
        self.maps: list[_Found] = []
        self.resources: dict[str, None] = {}
        self.iwads: list[str] = []
        self.notices: list[Notice] = []
        skipped = {os.path.realpath(os.path.join(folder, name)) for name in (_OUTPUTS, TREES)}
        for parts in files_in(folder, skipped):
            name, tops = parts[-1], [part.lower() in _RESOURCE_FOLDERS for part in parts[:-1]]
            if any(tops):
                self.resources["/".join(parts[: tops.index(True) + 1]) + "/"] = None
            elif name.lower().endswith(ARCHIVES):
                self._add_archive(os.path.join(folder, *parts), "/".join(parts))
            elif name.lower().endswith(PATCHES) or is_text_lump(name.partition(".")[0].upper()):
                self.resources["/".join(parts)] = None

    def _add_archive(self, path: str, file: str) -> None:
        try:
            opened = open_maps(path)
        except BspforgeError as error:
            self.notices.append(Notice(kind="file-skipped", message=f"{error}; it is left out"))
            return
        assets = [asset for part in opened.wads for asset in assets_of(part.wad.lumps, path)]
        if (
            not opened.pk3
            and opened.wads[0].wad.kind == b"IWAD"
            and any(a.name == "PLAYPAL" for a in assets)
        ):
            self.iwads.append(file)
            return
        self.maps += (_Found(file, entry, len(opened.maps) == 1) for entry in opened.maps)
        if not opened.maps or any(asset.data for asset in assets):
            self.resources[file] = None


def _wanted_slot(found: _Found) -> tuple[int, str]:
    """With its rank. A file's name comes before a marker, which is often MAP01."""
    if found.is_alone and (named := _SLOT_IN_NAME.search(os.path.basename(found.file))):
        return 0, named[2].upper() if named[2] else f"MAP{int(named[1]):02}"
    return 1, found.entry.name


def _slots(maps: Sequence[_Found]) -> dict[str, _Found]:
    """A map whose slot is taken gets the first free one."""
    slots: dict[str, _Found] = {}
    ordered = sorted(maps, key=lambda found: _wanted_slot(found)[0])
    homeless = [
        found
        for found in ordered
        if not is_map_name(name := _wanted_slot(found)[1])
        or slots.setdefault(name, found) is not found
    ]
    names: Iterator[str] = (f"MAP{number:02}" for number in count(1))
    if slots and all(name.startswith("E") for name in slots):
        names = (f"E{episode}M{number}" for episode in count(1) for number in range(1, 10))
    slots |= zip((name for name in names if name not in set(slots)), homeless, strict=False)
    return dict(sorted(slots.items(), key=lambda pair: natural_order(pair[0])))


def _game_and_target(maps: Sequence[_Found]) -> tuple[str, str]:
    """The first target that has all of the maps' specials."""
    levels = []
    for found in maps:
        with found.entry.located():
            levels.append(Map(found.entry, checked=False))
    things = no_project().thing_types
    games = Counter(game_of_map(level, lambda name: things(name, "zdoom")) for level in levels)
    game = games.most_common(1)[0][0]
    if any(level.format.is_text or (level.has_args and game != "hexen") for level in levels):
        return game, "zdoom"
    needed = 0
    for level, (table, look_up) in product(levels * (game == "doom"), _SPECIALS):
        for number in getattr(level, table).values("special") - {0}:
            ports = [i for i, port in enumerate(_PORTS.values()) if look_up(port, number)]
            needed = max([needed, *ports[:1]])
    return game, list(_PORTS)[needed]


def _text(value: object) -> str:
    """JSON's strings and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False)


def _lines(folder: str, survey: _Survey) -> Iterator[str]:
    slots, (game, target) = _slots(survey.maps), _game_and_target(survey.maps)
    names = _IWADS["episodes" if game == "doom" and next(iter(slots)).startswith("E") else game]
    at_hand = [*survey.iwads, *(name for name in names if find_file(name, iwad_folders()))]
    stem = re.sub(r"[^\w-]+", "-", os.path.basename(os.path.abspath(folder))).strip("-").lower()
    output = f"{_OUTPUTS}/{stem or 'release'}.wad"
    yield "# `bspforge make` turns this folder into the release."
    yield f"version = {VERSION}"
    yield f"output = {_text(output)}  # or a .pk3"
    iwad = "# " * (not at_hand) + f"iwad = {_text([*at_hand, *names][0])}"
    yield f"{iwad}  # also looked for in DOOMWADDIR and DOOMWADPATH"
    yield f"target = {_text(target)}  # vanilla, limit-removing, boom, mbf21 or zdoom"
    yield f"resources = {_text(list(survey.resources))}  # a later one overrides an earlier one"
    yield from ("", "[build]  # any flag of `bspforge build`", '# effort = "best"', "", "[maps]")
    for name, found in slots.items():
        file = _text(found.file)
        table = f"{{ file = {file}, map = {_text(found.entry.name)} }}"
        yield f"{name} = {file if found.is_alone or found.entry.name == name else table}"


def init(folder: str) -> tuple[str, str, list[Notice]]:
    """The file's path and text, and what was left out."""
    if old := find_file(FILE_NAME, [folder]):
        raise BspforgeError(
            f"{printable(os.path.normpath(old))} exists already; edit it, or remove it first"
        )
    if not (survey := _Survey(folder * (folder != "."))).maps:
        raise BspforgeError(f"{printable(os.path.abspath(folder))} has no WAD with a map")
    path = os.path.normpath(os.path.join(folder, FILE_NAME))
    text = "".join(f"{line}\n" for line in _lines(folder, survey))
    outputs = Outputs()
    outputs.claim(path, Kind("empty file", rb"\Z"))
    return path, text, survey.notices + outputs.write({path: [text.encode(errors="replace")]})
