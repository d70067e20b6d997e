"""A level's doors, lifts and other brush entities, as Parts of its Scene and an Action."""

from functools import partial

import numpy as np

from bspforge._quake3.ibsp import PATCH, Ibsp, Numbers, check_total, runs
from bspforge._quake3.motions import MOTIONS, Named, Route
from bspforge._quake3.mover_action import MoverAction
from bspforge._quake3.mover_teams import Mover, MoverModel
from bspforge._quake3.placement import BLOCKS_PLAYER, Placed, brush_solids, is_in_game, named_in
from bspforge._quake3.surfaces import Surfaces
from bspforge._scene.action import Part
from bspforge._scene.model import Scene
from bspforge._scene.obstacles import Shape

MAX_MOVERS, MAX_CORNERS = 4096, 100_000  # the corners are those of all trains' rounds


def _corners(scene: Scene, faces: Numbers) -> Numbers:
    chosen = scene.faces[faces]
    return scene.indices[runs(chosen["first"], chosen["count"])].astype(np.int64)


def _model(
    scene: Scene, level: Ibsp, one: Placed, faces: Numbers, sources: Numbers, named: Named
) -> MoverModel:
    solids, own = brush_solids(level, [one], BLOCKS_PLAYER), level.faces[sources]
    is_solid = level.shaders["contents"][own["shader"]] & BLOCKS_PLAYER != 0
    curves = _corners(scene, faces[is_solid & (own["kind"] == PATCH)])
    solids.triangles = scene.vertices["position"][curves].reshape(-1, 3, 3)
    low, high = map(tuple, np.add(level.models["box"][one.model], [[-1], [1]]).tolist())
    corners = _corners(scene, faces)
    first, end = (int(corners.min()), int(corners.max()) + 1) if len(corners) else (0, 0)
    motion = MOTIONS[one.entity.kind](one.entity, (low, high), named)
    vertices = scene.vertices[first:end].copy()
    return MoverModel(one.entity, motion, (low, high), Shape(solids), first, vertices)


def add_movers(scene: Scene, level: Ibsp, placed: list[Placed], surfaces: Surfaces) -> None:
    """The Scene's first faces are those of `surfaces`. Each mover's go to where it starts."""
    models, named, corners = [], named_in(level), 0
    check_total("entities", sum(one.entity.kind in MOTIONS for one in placed), "movers", MAX_MOVERS)
    for one in (one for one in placed[1:] if one.is_shown):
        model, origin = level.models[one.model], one.origin
        own = surfaces.sources - model["first_face"]
        faces = np.flatnonzero((own >= 0) & (own < model["faces"]))
        if one.entity.kind in MOTIONS:
            models.append(new := _model(scene, level, one, faces, surfaces.sources[faces], named))
            scene.vertices[new.first :][: len(new.vertices)] = Mover(new).vertices()
            origin = new.motion.at(0)[0]
            corners += len(new.motion.corners) if isinstance(new.motion, Route) else 0
            check_total("entities", corners, "or more corners on trains' rounds", MAX_CORNERS)
        scene.parts.append(Part(f"{one.entity.kind} {one.model}", "mover", faces.tolist(), origin))
    if models:
        triggers = [
            (one.entity, Shape(brush_solids(level, [one], None)))
            for one in placed
            if one.entity.kind == "trigger_multiple"
        ]
        entities = list(filter(is_in_game, level.entities))
        scene.actions.append(partial(MoverAction, models, triggers, entities, named, scene.solids))
