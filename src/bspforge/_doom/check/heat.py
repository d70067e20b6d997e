"""A sweep's results, place by place."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from bspforge._base.record import Record


class Heat(Record):
    """A grid of square cells, `step` units wide, in rows from the south-west corner (x, y).

    Attributes:
        peaks: For each of the renderer's limits, the most that a view from each cell uses, indexed
            by row and column. It is 0 where no player can stand.
    """

    x: int
    y: int
    step: int
    peaks: Mapping[str, NDArray[np.uint16]]
