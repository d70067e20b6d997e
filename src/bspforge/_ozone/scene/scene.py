"""Loading a world as a Scene."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from bspforge._base.errors import located, printable
from bspforge._base.findings import Fault, Notice, abridged
from bspforge._ozone.art import Art
from bspforge._ozone.assets import Assets, paths_in
from bspforge._ozone.collision import HEIGHT, WIDTH, Collision
from bspforge._ozone.entities import Zone, zones
from bspforge._ozone.faults import in_file, make_fault
from bspforge._ozone.models import KINDS, Models
from bspforge._ozone.scene import atmosphere, markers
from bspforge._ozone.scene.brushes import add_brushes, add_skybox, add_terrain
from bspforge._ozone.scene.meshes import AXES, MeshBuilder, boxes_to_scene
from bspforge._ozone.scene.props import add_prop
from bspforge._ozone.scene.wind import Winds
from bspforge._ozone.shapes import Reals, position
from bspforge._ozone.statement import Statement
from bspforge._ozone.world import World, load_world, world_name
from bspforge._scene.camera import Camera
from bspforge._scene.model import Pose, Scene, Solids, Zones, box_planes

_STAND_INS = {
    "playerstart": "The view starts over the south edge.",
    "light": "The view adds two, which the engine will not.",
}


def _solids(boxes: Reals, ground: Reals) -> Solids:
    return Solids(
        box_planes(boxes_to_scene(boxes)).astype(np.float32),
        6 * np.arange(len(boxes) + 1, dtype=np.int32),
        (ground * AXES.factors).astype(np.float32),
    )


def _spawn(starts: Sequence[Statement], bounds: Reals, ground: Reals) -> Pose:
    """The first start, lifted onto the terrain as in the engine; or a place over the south edge."""
    if starts:
        (x, y, z), yaw = position(starts[0]), starts[0]["yaw"]
    else:
        low, high = bounds[:, :3].min(0, initial=0), bounds[:, 3:].max(0, initial=0)
        (x, y, z), yaw = ((low[0] + high[0]) / 2, low[1] + WIDTH, high[2] + HEIGHT), 180
    lows, highs = ground.min(1), ground.max(1)
    is_over = ((lows[:, :2] - WIDTH <= (x, y)) & (highs[:, :2] + WIDTH >= (x, y))).all(1)
    seen = AXES.to_scene(Camera((x, y, float(highs[is_over, 2].max(initial=z))), yaw))
    return Pose(seen.position, seen.yaw)


def _file_notices(
    path: str, world: World, assets: Assets, found_zones: list[Zone], damaged: dict[str, Fault]
) -> Iterator[Notice]:
    named = [(name, each.line) for each in world.statements for name in paths_in(each)]
    named += [(zone.sky, zone.statement.line) for zone in found_zones if zone.sky]
    lines = dict(reversed(named))
    for name in dict.fromkeys([*(name for name, _ in named), *damaged]):
        if fault := damaged.get(name) or assets.path_fault(name):
            yield in_file(fault, path, lines.get(name)).notice()
    for file, script in assets.scripts.items():
        faults = [(None, script)] if isinstance(script, Fault) else script.faults
        yield from (in_file(fault, file, line).notice() for line, fault in faults)


def _scene(path: str, world: World, is_carved: bool) -> Scene:
    statements, assets, builder = world.statements, Assets(world), MeshBuilder()
    art, models, collision = Art(assets), Models(assets, with_art=True), Collision(statements)
    of_kind: dict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        of_kind[statement.kind].append(statement)
    found_zones = list(zones(statements, assets.definitions))
    props = [prop for kind in KINDS for prop in of_kind[kind]]
    winds = Winds(of_kind["WindZone"], props + of_kind["ParticleEmitter"])

    add_brushes(builder, art, collision, is_carved)
    for skybox in of_kind["skybox"]:
        add_skybox(builder, art, skybox)
    lands = [add_terrain(builder, art, heightmap) for heightmap in of_kind["heightmap"]]
    ground = np.vstack([np.zeros((0, 3, 3)), *(land.positions[land.triangles] for land in lands)])
    for prop in props:
        if not add_prop(builder, art, models, winds, prop):
            markers.add_missing_model(builder, prop)
    markers.add_markers(builder, statements, found_zones)
    markers.add_collision(builder, collision.boxes)

    lights = [atmosphere.light_of(light, assets.definitions) for light in of_kind["light"]]
    scene = Scene(
        world_name(path),
        *builder.arrays(),
        materials=list(builder.materials),
        images=art.images,
        spawns=[_spawn(of_kind["playerstart"], collision.bounds, ground)],
        solids=_solids(collision.boxes, ground),
        physics=atmosphere.physics_of(),
        environment=atmosphere.default_environment(art, next(reversed(of_kind["levelinfo"]), None)),
        zones=Zones(atmosphere.zone_of(art, zone) for zone in found_zones),
        lights=lights or atmosphere.DEFAULT_LIGHTS,
        emitters=[atmosphere.emitter_of(art, winds, each) for each in of_kind["ParticleEmitter"]],
        weather=next(map(atmosphere.weather_from, reversed(of_kind["particles"])), None),
        axes=AXES,
    )
    notices = [
        *world.notices,
        *(
            in_file(fault, path, collision.brushes[n].line).notice()
            for n, fault in collision.overruns()
        ),
        *_file_notices(path, world, assets, found_zones, art.faults | models.faults),
        *(
            in_file(make_fault("stand-in", f"there is no {kind}", remedy), path).notice()
            for kind, remedy in _STAND_INS.items()
            if not of_kind[kind]
        ),
    ]
    scene.notices = list(abridged(notices))
    return scene


def load_scene(path: str, is_carved: bool = False) -> Scene:
    world = load_world(path)
    with located(printable(path)):
        return _scene(path, world, is_carved)
