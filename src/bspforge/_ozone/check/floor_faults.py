"""Ceilings too low for a jump and treads too high for a step, exactly, from the collision boxes."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault
from bspforge._ozone.check.subject import Subject, number_text
from bspforge._ozone.collision import HEADROOM, MAX_OVERLAPS, STEP, Collision, overlaps
from bspforge._ozone.faults import make_fault
from bspforge._ozone.shapes import Numbers, Reals

COVER = 1.5  # the least height of a prop that is meant to be no step
_HIGHEST_TREAD = 2.5
_WIDEST_GAP = 0.05  # floors this near each other adjoin
_SHORTEST_EDGE = 0.25


def _merged(boxes: list[list[float]], axis: int) -> list[list[float]]:
    """Join the boxes that share a whole side across this axis."""
    other = 1 - axis
    merged: list[list[float]] = []
    for box in sorted(boxes, key=lambda box: (box[other::3], box[axis])):
        if merged and (merged[-1][other::3], merged[-1][axis + 3]) == (box[other::3], box[axis]):
            merged[-1][axis + 3] = box[axis + 3]
        else:
            merged.append(box)
    return merged


def _ceiling_makers(collision: Collision, spaces: Reals, owners: Numbers) -> Numbers:
    """For each space, the brush that made its ceiling: the one that added it, or a later cutter."""
    bounds, makers = collision.bounds, owners.copy()
    carved = np.flatnonzero(spaces[:, 5] != bounds[owners, 2])
    cutters = np.flatnonzero(collision.cuts)
    # What a sub leaves above it starts at its top; what an intersect leaves, at its bottom.
    is_sub = np.array([collision.brushes[n].operator == "sub" for n in cutters], bool)
    heights = np.where(is_sub, bounds[cutters, 5], bounds[cutters, 2])

    def sheets(boxes: Reals, z: Reals) -> Reals:
        return np.column_stack([boxes[:, :2], z, boxes[:, 3:5], z + 1e-4])

    ceilings, faces = sheets(spaces[carved], spaces[carved, 5]), sheets(bounds[cutters], heights)
    pairs = overlaps(ceilings, faces, MAX_OVERLAPS)
    np.maximum.at(makers, carved[pairs[:, 0]], cutters[pairs[:, 1]])
    return makers


def low_headroom(subject: Subject) -> Iterator[Fault]:
    spaces, ends = subject.collision.floors
    spaces, ends = spaces[ends[:, 1] >= 0], ends[ends[:, 1] >= 0]
    makers = _ceiling_makers(subject.collision, spaces, ends[:, 1])
    alike = defaultdict(list)
    for space, floor, ceiling in zip(
        spaces.tolist(), ends[:, 0].tolist(), makers.tolist(), strict=True
    ):
        alike[ceiling, floor, space[5], space[2]].append(space)
    for (ceiling, floor, top, bottom), boxes in sorted(alike.items()):
        area = sum((box[3] - box[0]) * (box[4] - box[1]) for box in boxes)
        where = (
            f"the floor on line {subject.brushes[floor].line}" if floor != ceiling else "its floor"
        )
        text = (
            f"this ceiling is {number_text(top - bottom)} above {where}, over an area of "
            f"{number_text(round(area, 2) or area)}, and a jump needs {HEADROOM}"
        )
        needed = number_text(bottom + HEADROOM)
        face = "top" if subject.brushes[ceiling].operator == "sub" else "underside"
        remedy = f"Raise its {face} from z {number_text(top)} to {needed} or more."
        yield subject.locate(
            subject.brushes[ceiling],
            make_fault("low-headroom", text, remedy),
            _merged(_merged(boxes, 0), 1),
        )


def _adjoining(spaces: Reals) -> Numbers:
    """Pairs of floors that share an edge, the second no higher than the first."""
    heights = spaces[:, 2:3]
    low, high = spaces[:, :2], spaces[:, 3:5]
    reach = np.hstack(
        [low - _WIDEST_GAP, heights - _HIGHEST_TREAD, high + _WIDEST_GAP, heights + 1e-4]
    )
    pairs = overlaps(reach, np.hstack([low, heights, high, heights + 1e-4]))
    shared = high[pairs].min(1) - low[pairs].max(1)
    return np.asarray(pairs[shared.max(1) >= _SHORTEST_EDGE])


def _terraces(count: int, level_pairs: Numbers) -> Numbers:
    """Label each floor with the lowest index among the floors connected to it at its height."""
    parents = list(range(count))

    def root(number: int) -> int:
        while parents[number] != number:
            parents[number] = parents[parents[number]]
            number = parents[number]
        return number

    for first, second in level_pairs.tolist():
        low, high = sorted((root(first), root(second)))
        parents[high] = low
    return np.fromiter(map(root, range(count)), np.intp)


def high_treads(subject: Subject) -> Iterator[Fault]:
    """Report each level area whose lowest way up is taller than a step."""
    spaces, ends = subject.collision.floors
    pairs = _adjoining(spaces)
    rises = (spaces[pairs[:, 0], 2] - spaces[pairs[:, 1], 2]).round(4)
    terraces = _terraces(len(spaces), pairs[(rises == 0) & (pairs[:, 0] > pairs[:, 1])])
    order = np.argsort(rises, kind="stable")[np.count_nonzero(rises <= 0) :]
    ways = order[np.unique(terraces[pairs[order, 0]], return_index=True)[1]]
    rise_to = np.zeros(len(spaces))
    rise_to[terraces[pairs[ways, 0]]] = rises[ways]
    # A rise as high as cover is a tread only in a flight: next to another of the same height.
    in_flight = pairs[ways[abs(rise_to[terraces[pairs[ways, 1]]] - rises[ways]) < 0.01]]
    flights = set(terraces[in_flight].ravel().tolist())
    reported = set()
    for way in ways[rises[ways] > STEP]:
        (upper, lower), rise = pairs[way], rises[way]
        if (rise < COVER or terraces[upper] in flights) and ends[upper, 0] not in reported:
            reported.add(ends[upper, 0])
            tread, below = (subject.brushes[ends[each, 0]] for each in (upper, lower))
            text = (
                f"this tread rises {number_text(rise)} from the floor on line {below.line}, "
                f"and a step is at most {STEP}"
            )
            step, cover = (number_text(spaces[lower, 2] + height) for height in (STEP, COVER))
            remedy = f"Lower its top to z {step}; or as cover, raise it to {cover}."
            if terraces[upper] in flights:
                remedy = f"Rebuild the flight from more treads that each rise {STEP}."
            box = spaces[upper, [0, 1, 2, 3, 4, 2]] - (0, 0, rise, 0, 0, 0)
            yield subject.locate(tread, make_fault("high-tread", text, remedy), box)
