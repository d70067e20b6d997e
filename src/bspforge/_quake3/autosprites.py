"""What the viewer needs to turn sprites to the eye, as Quake 3's two AutospriteDeforms do."""

from itertools import combinations

import numpy as np

from bspforge._quake3.ibsp import Numbers, Table, runs
from bspforge._scene.effects import RIG, Reals
from bspforge._scene.model import Scene

_PAIRS = np.array(list(combinations(range(4), 2)))
_CORNERS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])  # of an image, anticlockwise


def rig_autosprites(scene: Scene) -> None:
    """Their vertices stay where the mapper put them."""
    others = 0
    for kind, rig_quads in ("autosprite", _rig_squares), ("autosprite2", _rig_beams):
        has_it = [any(deform.kind == kind for deform in m.deforms) for m in scene.materials]
        faces = scene.faces[np.array(has_it, bool)[scene.faces["material"]]]
        if not len(faces):
            continue
        whole = faces[faces["count"] % 6 == 0]
        # Each pair of triangles, in the engine's order, and from the first of its four vertices.
        corners = scene.indices[runs(whole["first"], whole["count"])].reshape(-1, 6)[:, ::-1]
        firsts = corners.min(1, keepdims=True).astype(np.int64)
        is_quad = (corners - firsts).max(1) == 3
        others += len(faces) - len(whole) + int(np.count_nonzero(~is_quad))
        quads = firsts[is_quad] + np.arange(4)
        if scene.rig is None:
            scene.rig = np.zeros(len(scene.vertices), RIG)
        points = scene.vertices["position"][quads].astype(float)
        rig_quads(scene.rig, quads, points, (corners - firsts)[is_quad])
    if others:
        scene.undrawn.append(f"the turning of sprites that lack four corners ({others:,})")


def _rig_squares(rig: Table, quads: Numbers, points: Reals, corners: Numbers) -> None:
    spokes = points - points.mean(1, keepdims=True)
    a, b, c = np.take_along_axis(points, corners[:, :3, None], 1).swapaxes(0, 1)
    # The image's corners go round the way that the triangles do, so that those face the eye.
    sideways = np.cross(np.cross(c - a, b - a), spokes[:, 0])
    x, y = ((spokes * axis[:, None]).sum(2) for axis in (spokes[:, 0], sideways))
    turns = np.arctan2(y, x).argsort(1).argsort(1)
    rig["spoke"][quads] = spokes
    rig["axis"][quads, :2] = _CORNERS[turns]
    rig["axis"][quads, 2] = np.linalg.norm(spokes[:, :1], axis=2) / np.sqrt(2)


def _rig_beams(rig: Table, quads: Numbers, points: Reals, corners: Numbers) -> None:
    """A beam turns about the line that joins the middles of its two shortest sides."""
    lengths = np.square(points[:, _PAIRS[:, 0]] - points[:, _PAIRS[:, 1]]).sum(2)
    ends = _PAIRS[lengths.argsort(1, kind="stable")[:, :2]]  # by quad, end and vertex
    rows = np.arange(len(quads))[:, None, None]
    middles = points[rows, ends].mean(2, keepdims=True)
    is_forward = (corners[:, None, :-1] == ends[..., :1]) & (corners[:, None, 1:] == ends[..., 1:])
    signs = np.where(is_forward.any(2, keepdims=True), (-1, 1), (1, -1))
    rig["spoke"][quads[rows, ends]] = points[rows, ends] - middles
    rig["axis"][quads[rows, ends]] = signs[..., None] * np.diff(middles, axis=1)
