"""A Doom, Hexen or UDMF map as a Scene."""

import os
from collections.abc import Sequence

from bspforge._doom.build.load_order import LoadOrder
from bspforge._doom.games.things import PLAYER_RADIUS
from bspforge._doom.map.resources import Resources
from bspforge._doom.scene.flats import flats
from bspforge._doom.scene.looks import Looks
from bspforge._doom.scene.places import spawns, teleports
from bspforge._doom.scene.plan import Plan
from bspforge._doom.scene.polygons import joined, mesh
from bspforge._doom.scene.solids import solids
from bspforge._doom.scene.visibility import visibility
from bspforge._doom.scene.walls import walls
from bspforge._scene.model import Physics, Scene

# No lift moves, so the player can jump.
# A box that touches a ceiling is stopped, and Doom's player fits under one of 56.
PHYSICS = Physics(radius=PLAYER_RADIUS, height=55.75, eye=41, step=24)


def load_scene(
    paths: Sequence[str],
    map_name: str | None = None,
    compat: str | os.PathLike[str] | None = None,
) -> Scene:
    """Later files override earlier ones. With no name: the first map of the last that has any."""
    load_order = LoadOrder(paths, compat)
    name = load_order.latest[0] if map_name is None else load_order.find(map_name)
    plan = load_order.read(name, Plan)
    with Resources(paths) as resources:
        looks = Looks(resources, name.upper())
        polygons = joined([*flats(plan, looks), walls(plan, looks)])
    return Scene(
        name,
        *mesh(polygons, looks.sizes),
        materials=looks.materials,
        images=looks.images,
        spawns=spawns(plan),
        visibility=visibility(plan, polygons),
        solids=solids(plan),
        triggers=list(teleports(plan)),
        physics=PHYSICS,
        notices=[*load_order.notices, *looks.notices],
    )
