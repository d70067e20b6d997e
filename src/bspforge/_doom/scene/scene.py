"""A Doom, Hexen or UDMF map as a Scene."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from bspforge._doom.build.load_order import load_in_order
from bspforge._doom.games.things import PLAYER_RADIUS
from bspforge._doom.map.arrays import Ints
from bspforge._doom.map.artwork import Artwork
from bspforge._doom.map.mod import Mod
from bspforge._doom.map.resources import Resources
from bspforge._doom.scene.action import MapAction
from bspforge._doom.scene.flats import Flats
from bspforge._doom.scene.gaps import Gaps
from bspforge._doom.scene.mesh import joined, triangulated
from bspforge._doom.scene.places import spawns, teleports
from bspforge._doom.scene.plan import FLOOR, make_plan
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.solids import solids
from bspforge._doom.scene.things import Things
from bspforge._doom.scene.undrawn import undrawn
from bspforge._doom.scene.visibility import visibility
from bspforge._doom.scene.walls import Walls
from bspforge._scene.action import Part
from bspforge._scene.model import Physics, Scene

# The player keeps the viewer's jump. The height is just under Doom's 56 units, because a body is
# stopped by a ceiling that it touches.
PHYSICS = Physics(radius=PLAYER_RADIUS, height=55.75, eye=41, step=24)

_ANY_HEIGHT = 65536
# The other games' tables of translucency. Hexen has Heretic's.
_GAME_LUMPS = {"XLATAB": "strife", "TINTTAB": "heretic"}


def _game(resources: Resources, artwork: Artwork) -> str:
    found = (game for lump, game in _GAME_LUMPS.items() if resources.find(lump))
    return "doom" if artwork.sprite_letters("POSS") else next(found, "doom")


def _movers(setting: Setting, planes: Sequence[Ints]) -> Iterator[Part]:
    """`planes` are those that each face moves with, for one run of faces after another."""
    count, faces, first = setting.plan.sector_count, defaultdict(list), 0
    for each in planes:
        rows = np.where(each < 2 * count, each, each - count)  # a roof is its ceiling
        moves = setting.mechanisms.is_moving[rows]
        for face in np.flatnonzero(moves.any(1)).tolist():
            faces[int(rows[face, moves[face].argmax()])].append(first + face)
        first += len(rows)
    for plane, group in sorted(faces.items()):
        kind = "floor" if plane // count == FLOOR else "ceiling"
        yield Part(f"{kind} of sector {plane % count}", "mover", group)


def _scene(name: str, setting: Setting, things: Things) -> Scene:
    gaps = Gaps(setting)
    surfaces = Flats(setting, gaps), Walls(setting, gaps)
    polygons = joined([each.polygons for each in (*surfaces, things)])
    feet = things.feet(setting.relief.shapes)
    vertices = np.concatenate(
        [each.vertices(np.arange(len(each.planes)), setting.rest) for each in surfaces]
        + [things.vertices(feet, setting.rest.lights, 0, None)]
    )
    changes = np.asarray(setting.is_moving.reshape(3, -1).any(0))
    moves = np.concatenate([changes[each.sources].any(1) for each in surfaces])
    margins = np.vstack(
        [
            np.outer(moves, (0, 0, _ANY_HEIGHT)),
            np.tile((things.reach, things.reach, _ANY_HEIGHT), (len(feet), 1)),
        ]
    )
    fixed, moving = solids(setting)
    return Scene(
        name,
        vertices,
        *triangulated(polygons),
        materials=setting.materials.made,
        images=setting.materials.images,
        spawns=spawns(setting),
        visibility=visibility(setting.plan, polygons, vertices["position"], margins),
        solids=fixed,
        triggers=list(teleports(setting)),
        physics=PHYSICS,
        parts=[
            *_movers(setting, [each.planes for each in surfaces]),
            *things.parts(len(moves), feet),
        ],
        actions=[partial(MapAction, setting, surfaces, things, vertices, moving)],
    )


def load_scene(
    paths: Sequence[str],
    map_name: str | None = None,
    compat: str | os.PathLike[str] | None = None,
) -> Scene:
    """Later files override earlier ones. With no name: the first map of the last that has any."""
    load_order = load_in_order(paths, compat)
    name = load_order.latest[0] if map_name is None else load_order.find(map_name)
    with Resources(paths) as resources:
        artwork, mod = Artwork(resources), Mod(resources)
        game = _game(resources, artwork)
        setting = Setting(load_order.read(name, partial(make_plan, game=game)), artwork)
        things = Things(setting, mod.things if game == "doom" and artwork.has_palette else None)
        scene = _scene(name, setting, things)
        scene.undrawn = undrawn(setting, things, mod)
    scene.notices = [*load_order.notices, *setting.materials.notices, *mod.notices]
    return scene
