"""A Quake 3 level, from a .bsp or a PK3, as a Scene or a summary."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import open_file, read_file
from bspforge._base.findings import Notice
from bspforge._base.pk3 import Entry, Pk3, check_sizes
from bspforge._base.record import Record
from bspforge._quake3 import ibsp, light, placement
from bspforge._quake3.attached_models import carry_attached, place_attached
from bspforge._quake3.autosprites import rig_autosprites
from bspforge._quake3.files import GameFiles
from bspforge._quake3.flares import add_flares
from bspforge._quake3.fogs import Fogs
from bspforge._quake3.ibsp import Ibsp
from bspforge._quake3.items import add_items
from bspforge._quake3.models import Models
from bspforge._quake3.movers import add_movers
from bspforge._quake3.portals import add_portals
from bspforge._quake3.scripts import Materials
from bspforge._quake3.scripts_stage import SCREEN_OFF
from bspforge._quake3.surfaces import Surfaces, build_surfaces
from bspforge._quake3.visibility import bound_faces, build_visibility
from bspforge._scene.model import Pose, Scene
from bspforge._scene.obstacles import Surroundings

StrPath = str | os.PathLike[str]

_MOST_NAMED = 100
_SOLID = 0x1  # the contents that items rest on
_COLOUR_CODE = re.compile(r"\^[0-9A-Za-z]")
_KINDS = {"polygon": ibsp.POLYGON, "patch": ibsp.PATCH, "mesh": ibsp.MESH, "flare": ibsp.FLARE}


class Quake3Info(Record):
    """What a Quake 3 level holds.

    Attributes:
        message: Its title, without colour codes.
        faces: How many there are of each kind: "polygon", "patch", "mesh" and "flare".
        triangles: How many are drawn, with those of the patches.
        entities: How many there are of each class.
    """

    name: str
    version: int
    message: str
    faces: dict[str, int]
    triangles: int
    materials: int
    lightmaps: int
    leaves: int
    clusters: int
    brushes: int
    models: int
    entities: dict[str, int]
    spawns: int


def _short_name(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/").lower()).name.removesuffix(".bsp")


def _is_pk3(path: str) -> bool:
    with located(printable(path)), open_file(path) as (file, _):
        return file.read(2) == b"PK"


def _choose(names: list[str], wanted: str | None, just_one: bool) -> list[str]:
    if not names:
        raise BspforgeError("it has no Quake 3 level (maps/*.bsp)")
    listed = printable(", ".join(names[:_MOST_NAMED])) + ", ..." * (len(names) > _MOST_NAMED)
    if wanted is not None:
        if _short_name(wanted) not in names:
            raise BspforgeError(f"it has no map {printable(wanted)}; it has {listed}")
        return [_short_name(wanted)]
    if just_one and len(names) > 1:
        raise BspforgeError(f"it has {len(names)} levels; name one of {listed}")
    return names


def _read_entry(pk3: Pk3, entry: Entry) -> bytes:
    with located(entry.place):
        if (size := entry.info.file_size) > ibsp.MAX_BYTES:
            raise BspforgeError(f"it inflates to {size:,} bytes; the limit is {ibsp.MAX_BYTES:,}")
        return pk3.read(entry)


def _read_maps(path: str, wanted: str | None, just_one: bool) -> Iterator[tuple[str, str, bytes]]:
    """Each map's name, its place for messages, and its bytes."""
    place, is_pk3 = printable(path), _is_pk3(path)
    with located(place):
        if not is_pk3:
            (name,) = _choose([_short_name(path)], wanted, just_one)
            yield name, place, read_file(path, ibsp.MAX_BYTES)[0]
            return
        with open_file(path) as (file, _):
            pk3 = Pk3(file)
            maps = {_short_name(e.name): e for e in pk3.entries if e.name.endswith(".BSP")}
            names = _choose(sorted(maps), wanted, just_one)
            check_sizes([maps[name] for name in names])
            for name in names:
                yield name, f"{place}: {maps[name].place}", _read_entry(pk3, maps[name])


def _game_paths(path: str, data: Sequence[StrPath]) -> list[str]:
    is_pk3, folder = _is_pk3(path), Path(path).absolute().parent
    if not is_pk3 and folder.name.lower() == "maps":
        folder = folder.parent
    return ([os.fspath(one) for one in data] or [str(folder)]) + [path] * is_pk3


def _bare_scene(
    name: str, level: Ibsp, placed: list[placement.Placed], surfaces: Surfaces
) -> Scene:
    """What needs no file but the level."""
    solid = [one for one in placed if one.is_solid]
    solids = placement.brush_solids(level, solid, placement.BLOCKS_PLAYER)
    solids.triangles = surfaces.obstacles
    spawns, notices = placement.find_spawns(level), []
    if not spawns:
        spawns = [Pose(placement.middle_of(level, placed[0]))]
        message = "the level has no spawn point, so the view starts in its middle"
        notices.append(Notice(kind="no-spawn", message=message))
    if len(level.lightmaps) and (level.faces["lightmap"] >= len(level.lightmaps)).any():
        message = "some faces name a lightmap that does not exist, and are lit by their vertices"
        notices.append(Notice(kind="missing-lightmap", message=message))
    return Scene(
        name=name,
        vertices=surfaces.vertices,
        indices=surfaces.indices,
        faces=surfaces.faces,
        materials=[],
        images={},
        spawns=spawns,
        lightmap=light.atlas(level.lightmaps),
        visibility=build_visibility(level, surfaces),
        solids=solids,
        triggers=placement.find_triggers(level, placed),
        physics=placement.find_physics(level),
        notices=notices,
        quake_mipmaps=True,
        is_sealed=True,
    )


def _ground(scene: Scene, level: Ibsp, placed: list[placement.Placed]) -> Surroundings:
    """What items rest on: movers too, but not what blocks only players."""
    solids = placement.brush_solids(level, [one for one in placed if one.is_solid], _SOLID)
    solids.triangles = scene.solids.triangles
    return Surroundings(solids, [each for start in scene.actions for each in start().obstacles])


def _never_drawn(scene: Scene, placed: list[placement.Placed]) -> list[str]:
    stages = (stage for material in scene.materials for stage in material.stages)
    movers = (one.entity for one in placed if one.is_shown)
    counts = {
        "videos": sum(stage.colour is SCREEN_OFF for stage in stages),
        "lights on movers": sum("light" in mover or "color" in mover for mover in movers),
    }
    return [f"{what} ({count:,})" for what, count in counts.items() if count]


def load_scene(path: StrPath, map_name: str | None = None, data: Sequence[StrPath] = ()) -> Scene:
    """`data` is the PK3s and folders that have the textures; by default, the level's own folder."""
    path = os.fspath(path)
    ((name, place, content),) = _read_maps(path, map_name, just_one=True)
    with located(place):
        level = Ibsp(content)
        placed = placement.place_models(level)
        surfaces = build_surfaces(level, placed)
        scene = _bare_scene(name, level, placed, surfaces)
    with GameFiles(_game_paths(path, data)) as files:
        scripts = Materials(files)
        fogs = Fogs(level, scripts)
        scene.materials = [
            replace(scripts.material(level.shader_name(shader), lit), fog=fogs.numbered(fog))
            for shader, lit, fog in surfaces.material_keys
        ]
        fogs.spread_over_skies(scene)
        with located(place):
            add_movers(scene, level, placed, surfaces)
            add_portals(scene, level)
            models = Models(scene, level, files, scripts, fogs)
            add_items(scene, level, models, _ground(scene, level, placed))
            carried = place_attached(scene, placed, models)
            models.finish()
            carry_attached(scene, carried)
            rig_autosprites(scene)
            add_flares(scene, level, scripts, fogs)
        bound_faces(scene)
        scene.images = scripts.images
        scene.notices[:0] = [*files.notices, *scripts.notices]
    scene.undrawn += _never_drawn(scene, placed)
    return scene


def _summary(name: str, level: Ibsp) -> Quake3Info:
    surfaces = build_surfaces(level, placement.place_models(level))
    return Quake3Info(
        name=name,
        version=level.version,
        message=_COLOUR_CODE.sub("", placement.world_entity(level).get("message", "")),
        faces={word: int(np.sum(level.faces["kind"] == kind)) for word, kind in _KINDS.items()},
        triangles=len(surfaces.indices) // 3,
        materials=len({key[:2] for key in surfaces.material_keys}),
        lightmaps=len(level.lightmaps),
        leaves=len(level.leaves),
        clusters=int(level.leaves["cluster"].max(initial=-1)) + 1,
        brushes=len(level.brushes),
        models=len(level.models),
        entities=dict(sorted(Counter(entity.kind for entity in level.entities).items())),
        spawns=len(placement.find_spawns(level)),
    )


def describe(path: StrPath, map_name: str | None = None) -> list[Quake3Info]:
    """A summary of the named map, or of each map in the file."""
    summaries = []
    for name, place, content in _read_maps(os.fspath(path), map_name, just_one=False):
        with located(place):
            summaries.append(_summary(name, Ibsp(content)))
    return summaries
