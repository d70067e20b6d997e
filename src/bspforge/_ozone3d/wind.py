"""The wind at a place."""

from collections.abc import Sequence

import numpy as np

from bspforge._ozone.entities import box_of
from bspforge._ozone.shapes import Reals, position, unit
from bspforge._ozone.statement import Statement


class Winds:
    def __init__(self, zones: Sequence[Statement]) -> None:
        self._zones = zones
        self._boxes = np.reshape([box_of(zone) for zone in zones], (-1, 6))

    def at(self, entity: Statement) -> tuple[Reals, float]:
        """The velocity of a full gust and the gusts' frequency, in the first zone that it is in."""
        place = position(entity)
        holds = ((self._boxes[:, :3] <= place) & (self._boxes[:, 3:] >= place)).all(1)
        if not holds.any():
            return np.zeros(3), 0
        zone = self._zones[int(holds.argmax())]
        return unit(np.array([zone["dx"], zone["dy"], zone["dz"]])) * zone["strength"], zone["freq"]
