"""Things as sprites: those of one player on Ultra-Violence, as they wait."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bspforge._doom.bsp.tree_arrays import subsectors_at
from bspforge._doom.games.slots import PLAYER_SLOT, Slot
from bspforge._doom.games.things import DEATHMATCH_START, PLAYER_STARTS, thing_types
from bspforge._doom.map.arrays import Floats, Ints, numbers
from bspforge._doom.map.flags import thing_flags
from bspforge._doom.map.model import Map
from bspforge._doom.map.patched_things import PatchedThings
from bspforge._doom.map.sprites import ROTATIONS
from bspforge._doom.scene.materials import translucent
from bspforge._doom.scene.mesh import Polygons, Vertices, colours
from bspforge._doom.scene.plan import CEILING
from bspforge._doom.scene.sectors import WALL
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.slopes import height_at
from bspforge._doom.scene.sprite_sheets import View, sprite_sheet
from bspforge._scene.action import Part
from bspforge._scene.camera import Camera
from bspforge._scene.materials import SORT_SEE_THROUGH, Material, Stage
from bspforge._scene.model import VERTEX

_UNSEEN_ROLES = "slope", "stack", "destination", "map spot", "polyobject anchor", "polyobject spot"
_ITEM_ROLES = "key", "weapon", "ammo", "health", "armor", "item"
_SHADOW_ALPHA, _TRANSLUCENT_ALPHA = 0.4, 0.66
# For each corner, the columns of a View that it takes: across, up, and the two on the sheet.
_CORNERS = np.array([[0, 1, 1, 0], [2, 2, 3, 3], [4, 5, 5, 4], [6, 6, 7, 7]])
_PHASE_STEP = 7  # tics from one thing to the next; Doom starts each at random


class _Kind(NamedTuple):
    material: int
    first_tic: int
    tics: int


def _spawned(level: Map) -> Iterator[tuple[int, int]]:
    """Each with its type. All of player 1's starts but the last are voodoo dolls."""
    rows = numbers(level.things, "type", "flags").tolist()
    needed = [thing_flags(level.format.name)[name] for name in ("skill4", "single")]
    yield from [(i, kind) for i, (kind, _) in enumerate(rows) if kind == PLAYER_STARTS[0]][:-1]
    starts = {0, *PLAYER_STARTS, DEATHMATCH_START}
    for i, (kind, flags) in enumerate(rows):
        if kind not in starts and all(flags & mask == value for mask, value in needed):
            yield i, kind


def _material(key: str, slot: Slot) -> Material:
    stage = Stage((key,), clamp=True, colour="vertex", alpha_test="ge128", dims=True)
    material = Material(key, (stage,), "none", SORT_SEE_THROUGH, pixelated=True)
    if "shadow" in slot.flags:
        return translucent(
            replace(material, stages=(replace(stage, colour=(0, 0, 0), dims=False),)), _SHADOW_ALPHA
        )
    return translucent(material, _TRANSLUCENT_ALPHA) if "translucent" in slot.flags else material


class Things:
    """Attributes:
    lacking: The types that have no sprite here.
    reach: How far the widest may stick out.
    """

    def __init__(self, setting: Setting, cast: PatchedThings | None) -> None:
        """Without a `cast`, as in another game, none is known."""
        self._setting, plan, level = setting, setting.plan, setting.plan.level
        self.lacking: set[int] = set()
        views: list[View] = []
        timeline: list[int] = []
        spawned = list(_spawned(level))
        kinds = {
            number: found
            for number in sorted({number for _, number in spawned})
            if (found := self._kind(number, cast, views, timeline))
        }
        self._spawned = [(i, number) for i, number in spawned if number in kinds]
        self._numbers = np.array([i for i, _ in self._spawned], np.int64)
        table = np.array(views, np.float32).reshape(-1, len(View._fields))
        self._corners, self._is_bright = table[:, _CORNERS], table[:, -1] > 0
        self._timeline, self.reach = np.array(timeline, np.int64), abs(table[:, :2]).max(initial=0)
        rows = np.array([kinds[number][1] for _, number in self._spawned], np.int64)
        materials, self._first_tics, self._tics = rows.reshape(-1, 3).T

        points = np.array(level.thing_coordinates(), float).T[self._numbers]
        self._points = points / 65536 if level.format.is_text else points
        self._angles = np.radians(numbers(level.things, "angle")[self._numbers, 0])
        subsectors = subsectors_at(plan.tree, self._points)
        self.polygons = Polygons(np.full(len(materials), 4), materials, subsectors)
        places = zip(
            self._spawned, plan.tree.sector[subsectors].tolist(), self._points, strict=True
        )
        holds = [self._hold(i, kinds[number][0], sector, at) for (i, number), sector, at in places]
        self._planes, self._lifts, self._lights = np.array(holds, np.int64).reshape(-1, 3).T

    def _kind(
        self, number: int, cast: PatchedThings | None, views: list[View], timeline: list[int]
    ) -> tuple[Slot, _Kind] | None:
        setting = self._setting
        if cast and (
            index := PLAYER_SLOT if number == PLAYER_STARTS[0] else cast.placed.get(number)
        ):
            slot = cast.slot(index)
            frames = cast.lasting(slot.starts["spawn"])
            if not any(map(cast.sprite_of, frames)):
                return None
            stands = "spawnceiling" not in slot.flags
            if sheet := sprite_sheet(frames, cast, setting.artwork, stands=stands):
                setting.materials.images[key := f"sprites/{number}"] = sheet.image
                material = setting.materials.add(_material(key, slot), sheet.image.size)
                kind = _Kind(material, len(timeline), len(sheet.timeline))
                timeline += (len(views) + ROTATIONS * frame for frame in sheet.timeline)
                views += sheet.views
                return slot, kind
        if number not in thing_types("zdoom", *_UNSEEN_ROLES):
            self.lacking.add(number)
        return None

    def _hold(self, thing: int, slot: Slot, sector: int, point: Floats) -> tuple[int, int, int]:
        """The plane that it moves with, its height above that, and its light."""
        plan, relief = self._setting.plan, self._setting.relief
        z = plan.level.things.get(thing, "z") if "z" in plan.level.things.layout.fields else 0
        if "spawnceiling" in slot.flags:
            plane, lift = plan.plane(CEILING, sector), -slot.height - z
        elif "nogravity" in slot.flags:
            plane, lift = sector, z
        else:
            plane, lift = relief.ground(sector, point, z)[0], 0
        return plane, lift, plan.plane(WALL, relief.lit_by(sector, plan.heights[plane] + lift + 1))

    def feet(self, shapes: Floats) -> Floats:
        return height_at(shapes.take(self._planes, 0), self._points) + self._lifts

    def vertices(self, feet: Floats, lights: Ints, tic: int, camera: Camera | None) -> Vertices:
        """They stand square to the view. With no camera, each shows its front the way it faces."""
        x, y = self._points.T
        moments = (tic + _PHASE_STEP * self._numbers) % self._tics
        views = self._timeline[self._first_tics + moments]
        if camera:
            bearings = np.arctan2(camera.position[1] - y, camera.position[0] - x) - self._angles
            views += np.floor(bearings * ROTATIONS / math.tau + 0.5).astype(np.int64) % ROTATIONS
        facing = np.array([math.radians(camera.yaw + 180)]) if camera else self._angles
        cos, sin = np.cos(facing)[:, None], np.sin(facing)[:, None]
        across, up, u, v = self._corners.take(views, 0).swapaxes(0, 1)
        found = np.zeros((len(x), 4), VERTEX)
        position, texture, normal = found["position"], found["texture"], found["normal"]
        position[..., 0], position[..., 1] = x[:, None] - sin * across, y[:, None] + cos * across
        position[..., 2], texture[..., 0], texture[..., 1] = feet[:, None] + up, u, v
        normal[..., 0], normal[..., 1] = cos, sin
        found["colour"] = colours(np.where(self._is_bright[views], 255, lights[self._lights]))[
            :, None
        ]
        return found.ravel()

    def parts(self, first_face: int, feet: Floats) -> Iterator[Part]:
        known, origins = thing_types("mbf"), np.column_stack([self._points, feet]).tolist()
        for face, ((i, number), origin) in enumerate(
            zip(self._spawned, origins, strict=True), first_face
        ):
            found = known.get(number)
            name = f"thing {i} ({found.name if found else f'type {number}'})"
            yield Part(
                name,
                "item" if found and found.role in _ITEM_ROLES else "thing",
                [face],
                tuple(origin),
            )
