"""The engine's collision: each brush as an upright box, added or carved in the file's order."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Fault
from bspforge._ozone.faults import make_fault
from bspforge._ozone.shapes import Numbers, Reals, bounds_of
from bspforge._ozone.statement import Statement
from bspforge._ozone.surface import Flag, is_drawn

BUDGET = 4096  # boxes that one brush may add by carving
WIDTH, HEIGHT, EYE, STEP = 2, 3, 2, 1  # the player's
HEADROOM = 5.25  # the player's height plus that of a jump
MAX_OVERLAPS = 16  # listed for one box; listing all is quadratic in a pile of brushes

# Coordinates are scaled by this and rounded for the core, so that 0.1 + 0.2 equals 0.3.
_SCALE = 10_000
_OPERATIONS = "add", "sub", "intersect"


def _scaled(boxes: ArrayLike) -> Reals:
    return np.rint(np.multiply(boxes, float(_SCALE))).reshape(-1, 6)


@contextmanager
def _within_limits() -> Iterator[None]:
    try:
        yield
    except _core.TooComplexError as error:
        raise BspforgeError(str(error)) from None


def around(points: ArrayLike, reach: float = 1 / _SCALE) -> Reals:
    """A small cube around each point."""
    centres = np.reshape(points, (-1, 3))
    return np.hstack([centres - reach, centres + reach])


def overlaps(first: ArrayLike, second: ArrayLike, most: int | None = None) -> Numbers:
    """Index pairs (first, second) of boxes that overlap, up to `most` for each first box.

    Boxes that only touch do not count.
    """
    with _within_limits():
        pairs = _core.overlapping_boxes(_scaled(first), _scaled(second), most or 2**31 - 1)
    return pairs.astype(np.intp)


class Collision:
    """A world's solid boxes. A box is a row of six numbers: its lowest and its highest corner.

    Attributes:
        bounds, drawn: Each brush's box, and whether the brush is visible.
        boxes, owners: What is solid in the end, and the number of the brush that added each.
        cuts: For each brush, how many boxes it cut.
        growth: For each brush, how many boxes its cuts added.
        skipped: For each brush, how many boxes it left uncut because of BUDGET.
        victims: For each brush, a visible brush that it cut, or -1.
    """

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.brushes = brushes = [each for each in statements if each.operator]
        self.bounds = _scaled([bounds_of(brush) for brush in brushes]) / _SCALE
        self.drawn = np.array([is_drawn(brush) for brush in brushes], bool)
        operations = [
            -1 if brush["flags"] & Flag.NO_BSP_CUTS else _OPERATIONS.index(brush.operator)
            for brush in brushes
        ]
        with _within_limits():
            boxes, owners, work = _core.carve_boxes(
                _scaled(self.bounds), np.array(operations, np.int8), self.drawn, BUDGET
            )
        self.boxes, self.owners = boxes / _SCALE, owners[:, 0]
        self.cuts, self.growth, self.skipped, self.victims = work.T

    @cached_property
    def floors(self) -> tuple[Reals, Numbers]:
        """Where the player fits on top of a box, each place once.

        A floor is a box that reaches up to the ceiling, or to HEADROOM if that is lower. With each
        come the numbers of the brushes under and over it; -1 for none.
        """
        with _within_limits():
            spaces, ends = _core.spaces_over_boxes(
                _scaled(self.boxes), HEIGHT * _SCALE, HEADROOM * _SCALE
            )
        return spaces / _SCALE, np.append(self.owners, -1).astype(np.intp)[ends]

    def overruns(self) -> Iterator[tuple[int, Fault]]:
        """The number and the fault of each brush that exceeds BUDGET."""
        for number in np.flatnonzero(self.skipped).tolist():
            text = (
                f"this sub would add more than {BUDGET:,} collision boxes, so it leaves "
                f"{self.skipped[number]:,} solids whole"
            )
            yield number, make_fault("carve-budget", text, "Split it into several smaller subs.")
