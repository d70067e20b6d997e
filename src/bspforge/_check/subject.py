"""A map under examination."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from bspforge import _core
from bspforge._doom.games import Game, game_of
from bspforge._doom.level import Level
from bspforge._doom.maps import MapEntry
from bspforge._edit.draft import DOUBLE, Draft
from bspforge._edit.effects import apply_effects
from bspforge._edit.merging import stand_ins
from bspforge._errors import BspforgeError
from bspforge._inspect.tree_arrays import Floats, Ints, TreeArrays, sectors_of, vertices_of

MOST_FINDINGS = 1000  # of each kind in a map
POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits


def awaited(answer: _core.Answer) -> bytes:
    while not answer.wait(POLL_SECONDS):
        pass
    return answer.result()


def place(point: Floats) -> tuple[int, int]:
    return round(point[0]), round(point[1])


class Subject:
    """Attributes:
    tree: None if the map has no nodes that an engine could walk; `tree_fault` then says why.
    """

    def __init__(self, entry: MapEntry, game: str | None, pool: _core.Pool) -> None:
        self.entry, self.pool = entry, pool
        self.level = Level(entry)
        self.game: Game = game_of(self.level, game)
        self.tree: TreeArrays | None = None
        self.tree_fault = ""
        try:
            self.tree = TreeArrays(entry, self.level)
        except BspforgeError as error:
            self.tree_fault = str(error)

    @cached_property
    def ends(self) -> Floats:
        """For each linedef, its start and its end."""
        numbers = np.array([self.level.linedefs.column(end) for end in ("start", "end")], np.int64)
        return vertices_of(self.level)[numbers.T]

    @cached_property
    def sectors(self) -> Ints:
        """For each linedef, the front and the back one, or -1."""
        return sectors_of(self.level)

    @cached_property
    def draft(self) -> Draft:
        """The map as a build would take it. Effects may edit its level, so that is a copy."""
        level = self.level
        draft = Draft(Level(self.entry) if level.format == "doom" else level)
        if level.format == "doom":
            with suppress(BspforgeError):  # tags that cannot be speeds are none
                apply_effects(draft, safe=True)
        if level.format != "udmf":
            draft.mark(stand_ins(draft.level), DOUBLE)
        return draft
