"""Markers for entities that have no model here, and the collision boxes."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from bspforge._ozone.collision import HEIGHT, WIDTH
from bspforge._ozone.entities import Zone, box_of, colour_of
from bspforge._ozone.scene.meshes import MeshBuilder
from bspforge._ozone.shapes import Mesh, Numbers, Reals, mesh_of, position, yaw_matrix
from bspforge._ozone.statement import Statement
from bspforge._scene.materials import SORT_BLENDED, Group, Material, Stage

Colour = tuple[float, ...]  # from 0 to 255

_COLOURS: dict[str, Colour] = {
    "playerstart": (90, 255, 140),
    "pickup": (255, 214, 64),
    "npc": (240, 70, 70),
    "emitter": (80, 220, 220),
    "ParticleEmitter": (255, 140, 60),
    "PathNode": (255, 120, 255),
    "WindZone": (200, 255, 240),
    "trigger": (255, 160, 40),
    "portal": (190, 110, 255),
    "water": (60, 140, 255),
    "ladder": (220, 180, 90),
    "sky": (150, 210, 255),
    "reverb": (170, 170, 170),
    "sound": (80, 220, 220),
}
_MISSING_MODEL: Colour = 150, 200, 150
_COLLISION: Colour = 60, 255, 120
_MOST_BOXES = 100_000  # in the overlay

_BALL = mesh_of(Statement("sph 0 0 0 0.4 4"))
_FIGURE = mesh_of(Statement(f"cyl 0 0 {HEIGHT} 0.35 0.7 {HEIGHT} 8"))
_PYRAMID = mesh_of(Statement("pyr 0 0 2 1.5 1.5 2"))
_CORNERS = np.array(list(product((0, 3), (1, 4), (2, 5))))  # indices into a box's six numbers
_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])
_SIDES = np.array(
    [
        (a, a | u, a | u | v, a, a | u | v, a | v)
        for w, u, v in ((1, 2, 4), (2, 4, 1), (4, 1, 2))
        for a in (0, w)
    ]
)
_COLLISION_FILL = Material(
    "collision",
    (
        Stage(
            colour="vertex",
            alpha=0.1,
            blend=("src_alpha", "one_minus_src_alpha"),
            depth_write=False,
        ),
    ),
    cull="none",
    sort=SORT_BLENDED,
    polygon_offset=True,
    group="collision",
)


def _plain(group: Group, is_wire: bool = False) -> Material:
    stage = Stage(colour="vertex", depth_write=not is_wire)
    return Material(
        group,
        (stage,),
        sort=SORT_BLENDED + 1 if is_wire else 0,
        group=group,
        is_wire=is_wire,
    )


def _bare(points: ArrayLike, indices: Numbers) -> Mesh:
    positions = np.reshape(points, (-1, 3))
    return Mesh(positions, positions * 0, positions[:, :2] * 0, indices.reshape(-1, 3))


def _of_boxes(boxes: Reals, pattern: Numbers) -> Mesh:
    rows = boxes.reshape(-1, 6)
    return _bare(rows[:, _CORNERS], np.add.outer(8 * np.arange(len(rows)), pattern))


def _add_shape(
    builder: MeshBuilder, shape: Mesh, entity: Statement, colour: Colour, group: Group
) -> None:
    shades = 0.7 + shape.normals @ (0.12, 0.06, 0.25)
    colours = np.column_stack([np.outer(shades, colour), np.full(len(shades), 255)])
    builder.add(
        shape._replace(positions=shape.positions + position(entity)), _plain(group), colours
    )


def _add_box(builder: MeshBuilder, box: Reals, colour: Colour) -> None:
    builder.add(_of_boxes(box, _EDGES), _plain("markers", True), (*colour, 255))


def _add_line(builder: MeshBuilder, start: ArrayLike, end: ArrayLike, colour: Colour) -> None:
    builder.add(
        _bare(np.array([start, end]), np.tile([0, 1], 3)), _plain("markers", True), (*colour, 255)
    )


def add_missing_model(builder: MeshBuilder, prop: Statement) -> None:
    _add_shape(builder, _PYRAMID, prop, _MISSING_MODEL, "things")


def add_markers(
    builder: MeshBuilder, statements: Sequence[Statement], zones: Sequence[Zone]
) -> None:
    for zone in zones:
        _add_box(builder, box_of(zone.statement), _COLOURS[zone.type])
    nodes = {each["name"]: each for each in reversed(statements) if each.kind == "PathNode"}
    for entity in statements:
        colour = _COLOURS.get(entity.kind, ())
        match entity.kind:
            case "pickup" | "npc":
                _add_shape(
                    builder, _FIGURE if entity.kind == "npc" else _BALL, entity, colour, "things"
                )
            case "light":
                _add_shape(builder, _BALL, entity, colour := colour_of(entity, gain=255), "markers")
                if entity["type"] == "spot":
                    _add_line(
                        builder, position(entity), [entity[f"t{axis}"] for axis in "xyz"], colour
                    )
            case "emitter" | "ParticleEmitter" | "PathNode":
                _add_shape(builder, _BALL, entity, colour, "markers")
                for name in nodes.keys() & entity["next"].split(",") if "next" in entity else ():
                    _add_line(builder, position(entity), position(nodes[name]), colour)
            case "trigger" | "portal" | "WindZone":
                _add_box(builder, box_of(entity), colour)
            case "playerstart":  # a pad, since the camera starts inside the body
                feet, half = np.add(position(entity), (0, 0, 0.05)), (WIDTH / 2, WIDTH / 2, 0)
                _add_box(builder, np.concatenate([feet - half, feet + half]), colour)
                _add_line(builder, feet, feet + (0, -WIDTH, 0) @ yaw_matrix(-entity["yaw"]), colour)


def add_collision(builder: MeshBuilder, boxes: Reals) -> None:
    shown = boxes[:_MOST_BOXES] + 0.01 * np.array([-1, -1, -1, 1, 1, 1])  # clear of the surfaces
    builder.add(_of_boxes(shown, _SIDES), _COLLISION_FILL, (*_COLLISION, 255))
    builder.add(_of_boxes(shown, _EDGES), _plain("collision", True), (*_COLLISION, 255))
