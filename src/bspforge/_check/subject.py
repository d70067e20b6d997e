"""A map under examination."""

from bspforge import _core
from bspforge._check.tree_arrays import TreeArrays
from bspforge._doom.games import Game, game_of
from bspforge._doom.level import Level
from bspforge._doom.maps import MapEntry
from bspforge._errors import BspforgeError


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
