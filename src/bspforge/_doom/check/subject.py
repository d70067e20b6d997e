"""A map under examination."""

from contextlib import suppress
from functools import cached_property

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.tree_arrays import TreeArrays, tree_arrays
from bspforge._doom.build.effects.merging import stand_ins
from bspforge._doom.build.effects.tags import apply_effects
from bspforge._doom.games.engines import Game, game_of
from bspforge._doom.map.arrays import Floats, Ints, line_ends, sectors_of
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.prepared import DOUBLE, PreparedMap

MOST_FINDINGS = 1000  # of each kind in a map
POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits


def awaited(answer: _core.BytesTask) -> bytes:
    while not answer.wait(POLL_SECONDS):
        pass
    return answer.result()


def place(point: Floats | tuple[float, float]) -> tuple[int, int]:
    return round(point[0]), round(point[1])


class Subject:
    """Attributes:
    tree: None if the map has no nodes that an engine could walk; `tree_fault` then says why.
    """

    def __init__(self, entry: MapEntry, game: str | None, pool: _core.Pool) -> None:
        self.entry, self.pool = entry, pool
        self.level = Map(entry)
        self.game: Game = game_of(game, hexen=self.level.has_args)
        self.tree: TreeArrays | None = None
        self.tree_fault = ""
        try:
            self.tree = tree_arrays(entry, self.level)
        except BspforgeError as error:
            self.tree_fault = str(error)

    @cached_property
    def ends(self) -> Floats:
        """For each linedef, its start and its end."""
        return line_ends(self.level)

    @cached_property
    def sectors(self) -> Ints:
        """For each linedef, the front and the back one, or -1."""
        return sectors_of(self.level)

    @cached_property
    def prepared(self) -> PreparedMap:
        """The map as a build would take it. Effects may edit its level, so that is a copy."""
        level = self.level
        prepared = PreparedMap(Map(self.entry) if level.has_effects else level)
        if level.has_effects:
            with suppress(BspforgeError):  # tags that cannot be speeds are none
                apply_effects(prepared, safe=True)
        if not level.format.is_text:
            prepared.mark(stand_ins(prepared.level), DOUBLE)
        return prepared
