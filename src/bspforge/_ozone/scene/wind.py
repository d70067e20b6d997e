"""The wind where an entity stands."""

from collections.abc import Sequence

import numpy as np

from bspforge._ozone.collision import MAX_OVERLAPS, around, overlaps
from bspforge._ozone.entities import box_of
from bspforge._ozone.shapes import Reals, position, unit
from bspforge._ozone.statement import Statement


class Winds:
    def __init__(self, zones: Sequence[Statement], entities: Sequence[Statement]) -> None:
        places = around([position(entity) for entity in entities])
        pairs = overlaps(places, [box_of(zone) for zone in zones], MAX_OVERLAPS).tolist()
        self._zones = {entities[entity]: zones[zone] for entity, zone in reversed(pairs)}

    def at(self, entity: Statement) -> tuple[Reals, float]:
        """The velocity of a full gust and the gusts' frequency, in the first zone that it is in."""
        if not (zone := self._zones.get(entity)):
            return np.zeros(3), 0
        return unit(np.array([zone["dx"], zone["dy"], zone["dz"]])) * zone["strength"], zone["freq"]
