"""Collision that differs from what is drawn, and brushes that sink into the floor."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault
from bspforge._ozone.check.subject import Subject, number_text
from bspforge._ozone.collision import MAX_OVERLAPS, STEP, around, overlaps
from bspforge._ozone.faults import make_fault
from bspforge._ozone.shapes import PLANE_SIDE, position, rotation
from bspforge._ozone.statement import Statement
from bspforge._ozone.surface import Flag

_NEAR = 0.005


def _carving(subject: Subject) -> Iterator[Fault]:
    collision, brushes = subject.collision, subject.brushes
    for number, fault in collision.overruns():
        yield subject.locate(brushes[number], fault, collision.bounds[number])
    for number, brush in enumerate(brushes):
        box, victim = collision.bounds[number], collision.victims[number]
        if brush.operator == "add" or collision.skipped[number]:
            continue
        if not collision.cuts[number]:
            text = f"this {brush.operator} carves nothing"
            text += ", yet it is drawn like a solid" * bool(collision.drawn[number])
            remedy = "It cuts only what an earlier line added. For a solid, write `add`."
            if brush["flags"] & Flag.NO_BSP_CUTS:
                remedy = (
                    f"NO_BSP_CUTS keeps it out: write flags={brush['flags'] & ~Flag.NO_BSP_CUTS}."
                )
            yield subject.locate(brush, make_fault("carves-nothing", text, remedy), box)
        elif victim >= 0:
            text = (
                f"this {brush.operator} leaves an invisible hole in the brush on line "
                f"{brushes[victim].line}, which is still drawn whole"
            )
            remedy = "Build the opening from separate boxes, such as two piers and a lintel."
            if brush.operator == "intersect":
                remedy = "It removes all collision outside it. Give the brushes their size instead."
            else:
                other = collision.bounds[victim]
                box = np.concatenate([np.maximum(box, other)[:3], np.minimum(box, other)[3:]])
            yield subject.locate(brush, make_fault("invisible-hole", text, remedy), box)


def _overreach(brush: Statement) -> float:
    """How far its collision box stands out from it."""
    if brush.kind == "pln":
        normal = sorted(abs(brush[name]) for name in ("nx", "ny", "nz"))
        return float(PLANE_SIDE * normal[1] * normal[2] / (math.hypot(*normal) ** 2 or 1))
    if brush.kind != "box" or brush["height"] <= STEP:
        return 0
    longest: float = max(brush["sizeX"], brush["sizeY"])
    return longest * abs(math.sin(2 * math.radians(rotation(brush)))) / 2


def _slanted(subject: Subject) -> Iterator[Fault]:
    collision = subject.collision
    for number in np.unique(collision.owners).tolist():
        brush = subject.brushes[number]
        if (reach := _overreach(brush)) > 1:
            text = (
                f"this {brush.kind} collides as an upright box, up to {reach:.1f} from what shows"
            )
            flags = brush["flags"] | Flag.NO_BSP_CUTS
            remedy = f"Write flags={flags}, and follow it with small boxes that have flags=16."
            yield subject.locate(
                brush, make_fault("slanted-brush", text, remedy), collision.bounds[number]
            )


def _sunken(subject: Subject) -> Iterator[Fault]:
    """A cyl or pyr placed as if z were its middle or base, when z is its top."""
    brushes, bounds = subject.brushes, subject.collision.bounds
    is_box = [brush.kind == "box" and brush.operator == "add" for brush in brushes]
    boxes = bounds[is_box]
    tops = np.column_stack([boxes[:, :2], boxes[:, 5] - _NEAR, boxes[:, 3:]])
    hung = [
        b
        for b in brushes
        if b.kind in ("cyl", "pyr") and b.operator == "add" and b["height"] > STEP
    ]
    apexes = np.reshape([position(brush) for brush in hung], (-1, 3))
    drops = np.reshape([(0, 0, brush["height"]) for brush in hung], (-1, 3))
    footings = defaultdict(set)
    for number, box in overlaps(around(apexes - drops, _NEAR), boxes, MAX_OVERLAPS).tolist():
        footings[number].add(box)
    for share, word in (0.5, "middle"), (0, "base"):
        for number, floor in overlaps(around(apexes - drops * share, _NEAR), tops, 1).tolist():
            if footings[number] <= {floor}:  # it stands on no other box
                brush, top = hung[number], boxes[floor, 5]
                text = (
                    f"z is a {brush.kind}'s top, not its {word}, so this one sinks into the floor"
                )
                remedy = f"To stand it on the floor, make z {number_text(top + brush['height'])}."
                yield subject.locate(brush, make_fault("sunken-brush", text, remedy))


def solid_faults(subject: Subject) -> Iterator[Fault]:
    for check in _carving, _slanted, _sunken:
        yield from check(subject)
