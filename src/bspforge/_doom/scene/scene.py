"""A Doom, Hexen or UDMF map as a Scene."""

import os
from collections.abc import Sequence

from bspforge._doom.build.load_order import load_in_order
from bspforge._doom.games.things import PLAYER_RADIUS
from bspforge._doom.map.resources import Resources
from bspforge._doom.scene.flats import flats
from bspforge._doom.scene.materials import MaterialSet
from bspforge._doom.scene.mesh import joined, mesh
from bspforge._doom.scene.places import spawns, teleports
from bspforge._doom.scene.plan import make_plan
from bspforge._doom.scene.solids import solids
from bspforge._doom.scene.visibility import visibility
from bspforge._doom.scene.walls import walls
from bspforge._scene.model import Physics, Scene

# The player keeps the viewer's jump, since no lift moves. The height is just under Doom's 56 units,
# because a body is stopped by a ceiling that it touches.
PHYSICS = Physics(radius=PLAYER_RADIUS, height=55.75, eye=41, step=24)


def load_scene(
    paths: Sequence[str],
    map_name: str | None = None,
    compat: str | os.PathLike[str] | None = None,
) -> Scene:
    """Later files override earlier ones. With no name: the first map of the last that has any."""
    load_order = load_in_order(paths, compat)
    name = load_order.latest[0] if map_name is None else load_order.find(map_name)
    plan = load_order.read(name, make_plan)
    with Resources(paths) as resources:
        materials = MaterialSet(resources, name.upper())
        polygons = joined([*flats(plan, materials), walls(plan, materials)])
    return Scene(
        name,
        *mesh(polygons, materials.sizes),
        materials=materials.made,
        images=materials.images,
        spawns=spawns(plan),
        visibility=visibility(plan, polygons),
        solids=solids(plan),
        triggers=list(teleports(plan)),
        physics=PHYSICS,
        notices=[*load_order.notices, *materials.notices],
    )
