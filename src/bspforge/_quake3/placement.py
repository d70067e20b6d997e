"""Where a level's entities put its models and the player."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bspforge._base.errors import BspforgeError
from bspforge._quake3.entities import Entity
from bspforge._quake3.ibsp import LUMPS, Ibsp, Numbers, check_total, runs, starts_of
from bspforge._quake3.motions import MOTIONS, Named, has_flag
from bspforge._scene.camera import Vector
from bspforge._scene.model import Physics, Pose, Solids, Trigger

BLOCKS_PLAYER = 0x1 | 0x10000  # the contents solid and playerclip

# In Quake 3 a player's origin is 24 above the feet; spawning raises it by 9, and teleporting by 1.
_ABOVE_FEET, _SPAWN_LIFT, _TELEPORT_LIFT = 24, 9, 1
_SPECTATORS_ONLY = _STARTS_OFF = 1  # spawnflags of trigger_teleport and of trigger_hurt
_LETHAL_DAMAGE = 100
_SPAWNS = (
    ("info_player_deathmatch", "info_player_start"),
    ("team_ctf_redplayer", "team_ctf_blueplayer", "team_ctf_redspawn", "team_ctf_bluespawn"),
)


@dataclass(frozen=True)
class Placed:
    """A model, moved to its entity's origin."""

    model: int
    entity: Entity

    @property
    def origin(self) -> Vector:
        return self.entity.vector("origin")

    @property
    def is_shown(self) -> bool:
        return self.is_solid or self.entity.kind in MOTIONS

    @property
    def is_solid(self) -> bool:
        """Whether it is among the Scene's own solids, which never move."""
        return self.model == 0 or self.entity.kind == "func_static"


def is_in_game(entity: Entity) -> bool:
    """Whether the game keeps it in a free-for-all."""
    if int(entity.number("notfree")) or int(entity.number("notq3a")):
        return False
    return "ffa" in entity.get("gametype", "ffa") and (
        entity.kind != "func_train" or "target" in entity
    )


def named_in(level: Ibsp) -> Named:
    named: dict[str, list[Entity]] = {}
    for entity in level.entities:
        if entity.get("targetname") and is_in_game(entity):
            named.setdefault(entity["targetname"].lower(), []).append(entity)
    return named


def world_entity(level: Ibsp) -> Entity:
    return next((entity for entity in level.entities if entity.kind == "worldspawn"), Entity())


def place_models(level: Ibsp) -> list[Placed]:
    """The models that entities use, after the world's own."""
    numbers = {f"*{model}": model for model in range(len(level.models))}
    placed = [Placed(0, Entity())]
    for i, entity in enumerate(level.entities):
        if (name := entity.get("model", "").strip()).startswith("*"):
            if name not in numbers:
                raise BspforgeError(
                    f"the entities lump: entity {i} names a model that does not exist"
                )
            if numbers[name] and is_in_game(entity):
                placed.append(Placed(numbers[name], entity))
    models = level.models[[one.model for one in placed]]
    for what in "faces", "brushes":
        check_total("models", int(models[what].sum(dtype=np.int64)), what, LUMPS[what][1])
    sides = level.brushes["sides"][runs(models["first_brush"], models["brushes"])]
    check_total("models", int(sides.sum(dtype=np.int64)), "brush sides")
    return placed


def _origins(placed: list[Placed], counts: NDArray[np.int32]) -> NDArray[np.float32]:
    return np.repeat(np.array([one.origin for one in placed], np.float32), counts, axis=0)


def placed_faces(
    level: Ibsp, placed: list[Placed]
) -> tuple[Numbers, NDArray[np.float32], NDArray[np.bool_]]:
    """The faces of these models, how far each is moved, and whether its model is solid."""
    models = level.models[[one.model for one in placed]]
    counts = models["faces"]
    solid = np.repeat([one.is_solid for one in placed], counts)
    return runs(models["first_face"], counts), _origins(placed, counts), solid


def brush_solids(level: Ibsp, placed: list[Placed], contents: int | None) -> Solids:
    """The brushes of these models that have any of the contents; with None, all of them."""
    models = level.models[[one.model for one in placed]]
    brushes = level.brushes[runs(models["first_brush"], models["brushes"])]
    wanted = brushes["sides"] >= 6  # a compiler gives each brush the sides of its box
    if contents is not None:
        wanted &= level.shaders["contents"][brushes["shader"]] & contents != 0
    brushes, origins = brushes[wanted], _origins(placed, models["brushes"])[wanted]
    planes = level.planes[level.sides["plane"][runs(brushes["first_side"], brushes["sides"])]]
    planes[:, 3] += (planes[:, :3] * np.repeat(origins, brushes["sides"], axis=0)).sum(axis=1)
    return Solids(planes, starts_of(brushes["sides"]).astype(np.int32))


def _pose(entity: Entity, lift: float) -> Pose:
    x, y, z = entity.vector("origin")
    return Pose((x, y, z - _ABOVE_FEET + lift), entity.yaw)


def find_spawns(level: Ibsp) -> list[Pose]:
    """Those of a free-for-all, unless the level has only others."""
    spawns = [entity for kinds in _SPAWNS for entity in level.entities if entity.kind in kinds]
    return [_pose(entity, _SPAWN_LIFT) for entity in list(filter(is_in_game, spawns)) or spawns]


def middle_of(level: Ibsp, placed: Placed) -> Vector:
    x, y, z = (level.models["box"][placed.model].mean(axis=0) + placed.origin).tolist()
    return x, y, z


def find_physics(level: Ibsp) -> Physics:
    gravity = world_entity(level).number("gravity")
    return Physics(gravity=gravity) if gravity >= 1 else Physics()


def jump_velocity(start: Vector, top: Vector, gravity: float) -> Vector | None:
    """The velocity of a jump that peaks at `top`, as Quake 3's AimAtTarget works it out."""
    if top[2] - start[2] < 0.01:
        return None
    seconds = math.sqrt(2 * (top[2] - start[2]) / gravity)
    return (top[0] - start[0]) / seconds, (top[1] - start[1]) / seconds, gravity * seconds


def _is_lethal(entity: Entity) -> bool:
    """Whether it kills, as under a level in space. The viewer then returns to the spawn."""
    is_on = not has_flag(entity, _STARTS_OFF)
    return entity.kind == "trigger_hurt" and entity.number("dmg") >= _LETHAL_DAMAGE and is_on


def find_triggers(level: Ibsp, placed: list[Placed]) -> list[Trigger]:
    named = {name: entities[0] for name, entities in named_in(level).items()}
    gravity = find_physics(level).gravity
    triggers, home = [], find_spawns(level)[:1]
    for one in placed:
        entity = one.entity
        if home and _is_lethal(entity):
            triggers.append(Trigger(brush_solids(level, [one], None), home[0]))
        if (target := named.get(entity.get("target", "").lower())) is None:
            continue
        effect: Vector | Pose | None = None
        if entity.kind == "trigger_push":
            effect = jump_velocity(middle_of(level, one), target.vector("origin"), gravity)
        elif entity.kind == "trigger_teleport":
            is_for_players = not has_flag(entity, _SPECTATORS_ONLY)
            effect = _pose(target, _TELEPORT_LIFT) if is_for_players else None
        if effect:
            triggers.append(Trigger(brush_solids(level, [one], None), effect))
    return triggers
