"""The Action of a map: it runs the Workings, and draws again what they and the eye change."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from bspforge._doom.map.arrays import Bools
from bspforge._doom.scene.flats import Flats
from bspforge._doom.scene.mesh import Vertices, spans
from bspforge._doom.scene.sectors import Depth
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.things import Things
from bspforge._doom.scene.walls import Walls
from bspforge._doom.scene.workings import Workings
from bspforge._scene.action import Obstacle, Player
from bspforge._scene.camera import Camera, Vector
from bspforge._scene.model import Solids

_WIDEST_GAP = 256  # runs with fewer vertices between them are sent as one


class MapAction:
    def __init__(
        self,
        setting: Setting,
        surfaces: Sequence[Flats | Walls],
        things: Things,
        vertices: Vertices,
        solids: Mapping[int, Solids],
    ) -> None:
        """`vertices` are those of the surfaces, and then of the things."""
        self._sectors, self._things, self._vertices = setting.sectors, things, vertices.copy()
        self._workings = Workings(setting, solids)
        self._obstacles = list(self._workings.obstacles.values())
        self._surfaces, first = [], 0
        for each in surfaces:
            counts = each.polygons.counts
            order = each.sources.ravel().argsort()
            starts = each.sources.ravel()[order].searchsorted(range(setting.plan.sector_count + 1))
            users = starts, order // each.sources.shape[1]
            self._surfaces.append((each, first + counts.cumsum() - counts, *users))
            first += int(counts.sum())
        self._first_of_things = first
        self._look, self._feet = setting.rest, things.feet(setting.relief.shapes)
        self._drawn: tuple[int, Depth] = 0, "between"
        self._eye: tuple[Vector, int] | None = None
        self._posed: tuple[object, ...] = ()

    @property
    def obstacles(self) -> Sequence[Obstacle]:
        return self._obstacles

    def advance(self, seconds: float, player: Player | None) -> None:
        self._workings.advance(seconds, player)

    def use(self, camera: Camera) -> str | None:
        return self._workings.use(camera)

    def changed_vertices(self, camera: Camera) -> list[tuple[int, Vertices]]:
        state, version, depth = self._workings.state, self._workings.version, self._drawn[1]
        if self._eye != (camera.position, version):
            self._eye, depth = (
                (camera.position, version),
                self._sectors.depth(state, *camera.position),
            )
        found: list[tuple[int, Vertices]] = []
        if self._drawn != (version, depth):
            old, self._look, self._drawn = (
                self._look,
                self._sectors.look(state, depth),
                (version, depth),
            )
            self._feet = self._things.feet(self._sectors.shapes(state))
            found += self._redrawn(self._sectors.differing(old, self._look))
        tic = int(self._workings.tics)
        pose = camera.position[:2], camera.yaw, tic, self._drawn
        if len(self._feet) and pose != self._posed:
            self._posed = pose
            sprites = self._things.vertices(self._feet, self._look.lights, tic, camera)
            found.append((self._first_of_things, sprites))
        return found

    def _redrawn(self, differs: Bools) -> Iterator[tuple[int, Vertices]]:
        sectors = np.flatnonzero(differs)
        for surfaces, firsts, starts, users in self._surfaces:
            rows = np.unique(users[spans(starts[sectors], starts[sectors + 1] - starts[sectors])])
            if len(rows):
                corners = spans(firsts[rows], surfaces.polygons.counts[rows])
                self._vertices[corners] = surfaces.vertices(rows, self._look)
                for run in np.split(corners, np.flatnonzero(np.diff(corners) > _WIDEST_GAP) + 1):
                    yield int(run[0]), self._vertices[run[0] : run[-1] + 1]
