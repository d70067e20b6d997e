"""A level's mirrors and portals, as locateCamera and R_GetPortalOrientations set them up."""

import math
from collections import defaultdict
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

from bspforge._quake3.entities import Entity
from bspforge._quake3.ibsp import Ibsp
from bspforge._quake3.motions import Named, has_flag
from bspforge._quake3.placement import is_in_game, named_in
from bspforge._scene.effects import Placement, Portal, Reals
from bspforge._scene.materials import SORT_PORTAL
from bspforge._scene.model import Scene

MAX_FACES = 1024  # more show no view

_NEAR = 64  # how far its entity may be from a portal's plane
_SLOW, _FAST, _STILL = 1, 2, 4  # spawnflags of a camera
_SWAY = 4


def _unit(vector: Reals) -> Reals:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)


def _axes(forward: Reals, side: int = 1) -> Reals:
    """The second is the engine's PerpendicularVector, on which a portal's roll depends."""
    least = np.eye(3)[np.round(abs(forward), 6).argmin()]
    second = side * _unit(least - forward * (least @ forward))
    return np.array([forward, second, np.cross(forward, second)])


@cache
def _network_directions() -> Reals:
    """The 162 that the game can send: an icosahedron's faces, with their sides cut in four."""
    golden = (1 + math.sqrt(5)) / 2
    corners = [np.roll((x, 0, z), by) for x, z, by in product((1, -1), (golden, -golden), range(3))]
    fours = np.array(list(combinations_with_replacement(corners, 4)))
    sums = fours[(fours @ fours.swapaxes(1, 2) > 0).all((1, 2))].sum(1)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))


def _aim(camera: Entity, named: Named) -> Reals:
    if targets := named.get(camera.get("target", "").lower()):
        way = np.subtract(targets[0].vector("origin"), camera.vector("origin"))
        if way.any():
            return _unit(way)
    pitch, yaw = camera.vector("angles")[0], camera.yaw
    if pitch == 0 and yaw in (-1, -2):
        return np.array((0, 0, 1.0 if yaw == -1 else -1.0))
    pitch, yaw = math.radians(pitch), math.radians(yaw)
    level = math.cos(pitch)
    return np.array((math.cos(yaw) * level, math.sin(yaw) * level, -math.sin(pitch)))


def _portal(
    faces: list[int], plane: Reals, entity: Entity, named: Named, reach: float
) -> Portal | None:
    origin, axes = entity.vector("origin"), _axes(_unit(plane[:3]))
    entrance = Placement(origin - axes[0] * (axes[0] @ origin - plane[3]), axes)
    if "target" not in entity:
        return Portal(faces, entrance, Placement(entrance.origin, axes * [[-1], [1], [1]]), origin)
    if not (cameras := named.get(entity["target"].lower())):
        return None
    camera = cameras[0]
    place = camera.vector("origin")
    aim = _network_directions()[(_network_directions() @ _aim(camera, named)).argmax()]
    far_side = Placement(np.array(place), _axes(aim, -1) * [[-1], [-1], [1]])
    roll = int(camera.number("roll") / 360 * 256) % 256 * 360 // 256  # it is sent as a byte
    if has_flag(camera, _STILL):
        return Portal(faces, entrance, far_side, place, reach, roll)
    if spin := 25 if has_flag(camera, _SLOW) else 75 * has_flag(camera, _FAST):
        return Portal(faces, entrance, far_side, place, reach, spin=spin)
    return Portal(faces, entrance, far_side, place, reach, roll, sway=_SWAY)


def add_portals(scene: Scene, level: Ibsp) -> None:
    is_portal = np.array([material.sort == SORT_PORTAL for material in scene.materials], bool)
    faces = np.flatnonzero(is_portal[scene.faces["material"]] & (scene.faces["count"] > 0))
    entities = [e for e in level.entities if e.kind == "misc_portal_surface" and is_in_game(e)]
    origins = np.reshape([entity.vector("origin") for entity in entities], (-1, 3))
    alike: dict[tuple[int, float, tuple[float, ...]], list[int]] = defaultdict(list)
    for face in faces[:MAX_FACES].tolist():
        material, first, count = scene.faces[face].tolist()
        points = scene.vertices["position"][scene.indices[first : first + count]].astype(float)
        normal = _unit(np.cross(points[1::3] - points[::3], points[2::3] - points[::3]).sum(0))
        near = np.flatnonzero(abs((origins - points[0]) @ normal) <= _NEAR)
        if len(near) and normal.any():
            nearest = near[np.linalg.norm(origins[near] - points.mean(0), axis=1).argmin()]
            plane = (*normal.round(5).tolist(), round(float(normal @ points[0]), 2))
            reach = max((stage.reach for stage in scene.materials[material].stages), default=0)
            alike[int(nearest), reach, plane].append(face)
    named = named_in(level)
    for (number, reach, plane), own in alike.items():
        if portal := _portal(own, np.array(plane), entities[number], named, reach):
            scene.portals.append(portal)
    if blind := len(faces) - sum(len(portal.faces) for portal in scene.portals):
        scene.undrawn.append(f"views in portals that lack their entities ({blind:,})")
