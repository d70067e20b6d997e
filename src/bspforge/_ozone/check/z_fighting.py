"""Z-fighting: floors that are drawn in the same place, and so flicker."""

from collections.abc import Iterator

import numpy as np
from manifold3d import CrossSection

from bspforge._base.findings import Fault
from bspforge._ozone.check.subject import Subject, number_text
from bspforge._ozone.collision import MAX_OVERLAPS, WIDTH, around, overlaps
from bspforge._ozone.faults import make_fault
from bspforge._ozone.shapes import Reals, mesh_of, rotation
from bspforge._ozone.statement import Statement
from bspforge._ozone.surface import TOP, UNDRAWN, Flag, surfaces

_Z_TOLERANCE = 0.0005  # tops within twice this of each other flicker
_SLIVER = 0.01


def _is_upright_box(brush: Statement) -> bool:
    return brush.kind == "box" and rotation(brush) % 90 == 0


def _floor_height(brush: Statement) -> float | None:
    """The height of a brush's top, if that is level, visible and at least as wide as the player."""
    if surfaces(brush)[TOP].flags & (UNDRAWN | Flag.FAKEBACKDROP):
        return None
    if brush.kind == "box" and min(brush["sizeX"], brush["sizeY"]) >= WIDTH:
        return float(brush["z"] + brush["height"] / 2)
    if brush.kind == "cyl" and 2 * brush["rTop"] >= WIDTH:
        return float(brush["z"])
    if brush.kind == "pln" and brush["nx"] == brush["ny"] == 0 < brush["nz"]:
        return float(brush["z"] + brush["dist"])
    return None


def _shared_area(pair: list[Statement], box: Reals) -> float:
    if all(map(_is_upright_box, pair)):
        return float((box[3:5] - box[:2]).prod())

    corners = (mesh_of(brush).positions for brush in pair)
    first, second = (CrossSection.hull_points(c[c[:, 2] == c[:, 2].max(), :2]) for c in corners)
    return float((first ^ second).area())


def _buried(subject: Subject, patches: Reals) -> set[int]:
    """The indices of the patches that a visible box covers."""
    collision = subject.collision
    covers = collision.bounds[
        collision.drawn & np.fromiter(map(_is_upright_box, subject.brushes), bool)
    ]
    points = (patches[:, :3] + patches[:, 3:]) / 2 + (0, 0, _SLIVER)
    patch, cover = overlaps(around(points, _Z_TOLERANCE), covers, MAX_OVERLAPS).T
    beyond = (covers[cover] - patches[patch]) * (-1, -1, 0, 1, 1, 0)
    return set(patch[(beyond >= 0).all(1)].tolist())


def fighting_floors(subject: Subject) -> Iterator[Fault]:
    heights = {n: z for n, b in enumerate(subject.brushes) if (z := _floor_height(b)) is not None}
    floors = [subject.brushes[number] for number in heights]
    tops = subject.collision.bounds[list(heights)]
    tops[:, 2] = tops[:, 5] = list(heights.values())
    slabs = tops + np.array([_SLIVER, _SLIVER, -_Z_TOLERANCE, -_SLIVER, -_SLIVER, _Z_TOLERANCE])
    pairs = overlaps(slabs, slabs, MAX_OVERLAPS)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    pairs = np.unique(np.column_stack([pairs.max(1), pairs.min(1)]), axis=0)
    patches = np.hstack([tops[pairs].max(1)[:, :3], tops[pairs].min(1)[:, 3:]])
    patches[:, 2] = patches[:, 5]
    buried, reported = _buried(subject, patches), -1
    for number, (later, earlier) in enumerate(pairs.tolist()):
        if later == reported or number in buried:
            continue
        if (area := _shared_area([floors[later], floors[earlier]], patches[number])) > _SLIVER:
            reported = later
            text = (
                f"this top and the one on line {floors[earlier].line} overlap at z "
                f"{number_text(tops[later, 5])} over an area of {number_text(round(area, 2))}, "
                "so they flicker"
            )
            fault = make_fault(
                "fighting-floors", text, "Make them meet edge to edge, or raise one by 0.05."
            )
            yield subject.locate(floors[later], fault, patches[number])
