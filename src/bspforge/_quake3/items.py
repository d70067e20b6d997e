"""A level's items: which are there and where, as in g_items.c, and how they show, as in CG_Item."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from bspforge._base.errors import first_few
from bspforge._quake3.entities import Entity
from bspforge._quake3.ibsp import Ibsp
from bspforge._quake3.item_kinds import ITEMS, TEAM_GAME_ONLY, ItemKind
from bspforge._quake3.models import Models, Piece
from bspforge._quake3.motions import has_flag
from bspforge._quake3.placement import is_in_game
from bspforge._scene.action import Part
from bspforge._scene.camera import Vector
from bspforge._scene.model import Scene
from bspforge._scene.obstacles import Surroundings

_HALF, _DROP = (15.0, 15.0, 15.0), 4096
_MOST_NAMED = 5
_SUSPENDED = 1  # a spawnflag
_BOB, _WEAPON_LIFT, _RING_LIFT = 4, 8, 12
_TURNING = 2 * math.pi / 2.048  # radians a second
_FIRST_NUMBER = 72  # after the players and their corpses
_DROPPED = ("worldspawn", "light", "info_null", "misc_model", "func_group", "_decal", "_skybox")


def _numbered(level: Ibsp) -> Iterator[tuple[int, Entity]]:
    """Each entity that the game keeps, with its number there, which sets how fast an item bobs."""
    number = _FIRST_NUMBER
    for entity in level.entities:
        if is_in_game(entity) and entity.kind not in _DROPPED:
            yield number, entity
            number += 2 if entity.kind == "func_plat" and "targetname" not in entity else 1


def _resting_place(entity: Entity, ground: Surroundings) -> Vector | None:
    """None if it starts in a solid, for which the game removes it."""
    x, y, z = start = entity.vector("origin")
    if has_flag(entity, _SUSPENDED):
        return start
    if ground.touches(start, _HALF):
        return None
    hit = ground.trace(start, (x, y, z - _DROP), _HALF)
    return x, y, z - _DROP * (hit[0] if hit else 1)


def _pieces(kind: ItemKind, place: Vector, models: Models) -> list[Piece]:
    if not (model := models.load(f"models/{kind.model}.md3")):
        return []
    pivot = np.add(place, (0, 0, _BOB))
    if kind.group == "weapon":  # its origin is where a hand holds it
        pivot[2] += _WEAPON_LIFT
        pieces = [Piece(model, pivot, _TURNING, kind.scale, -model.box.mean(0))]
        if barrel := models.load(f"models/{kind.model}_barrel.md3"):
            shift = pieces[0].shift + kind.scale * model.tags.get("tag_barrel", np.zeros(3))
            pieces.append(Piece(barrel, pivot, _TURNING, kind.scale, shift))
        return pieces
    pieces = [Piece(model, pivot, _TURNING * (2 if kind.group == "health" else 1), kind.scale)]
    if kind.shell and (shell := models.load(f"models/{kind.shell}.md3")):
        is_ring = kind.group == "powerup"
        pieces.append(Piece(shell, pivot + (0, 0, _RING_LIFT * is_ring), -2 * _TURNING * is_ring))  # noqa: RUF005
    return pieces


def add_items(scene: Scene, level: Ibsp, models: Models, ground: Surroundings) -> None:
    """Those of a free-for-all, once its power-ups have appeared."""
    left_out: Counter[str] = Counter()
    left_out["items of other kinds of game"] = sum(
        entity.kind in TEAM_GAME_ONLY or (entity.kind in ITEMS and not is_in_game(entity))
        for entity in level.entities
    )
    teams: set[str | None] = set()
    buried: list[str] = []
    for number, entity in _numbered(level):
        if not (kind := ITEMS.get(entity.kind)):
            continue
        team = entity.get("team")
        if "targetname" in entity or team in teams:
            left_out["items that wait for a trigger or their turn"] += 1
        elif not (place := _resting_place(entity, ground)):
            where = ",".join(f"{n:g}" for n in entity.vector("origin"))
            buried.append(f"{entity.kind} at {where}")
        elif not (pieces := _pieces(kind, place, models)):
            left_out["items without a model"] += 1
        else:
            faces = models.place(pieces, bob=(_BOB, 5 + number / 100))
            scene.parts.append(Part(f"{entity.kind} {number}", "item", faces, place))
        teams |= {team} - {None}
    scene.undrawn += [f"{what} ({count:,})" for what, count in left_out.items() if count]
    if buried:  # the mapper's mistake, so it says where
        named = first_few(buried, _MOST_NAMED, "; ")
        scene.undrawn.append(f"items that start in a solid ({named})")
