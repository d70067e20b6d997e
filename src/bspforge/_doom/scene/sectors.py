"""The sectors as they are at a moment, and as Boom's transfers have them drawn."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from bspforge._doom.map.arrays import Bools, Floats, Ints, numbers
from bspforge._doom.scene.plan import CEILING, FLOOR, SKY_FLATS, Plan
from bspforge._doom.scene.relief import Relief

# After the floors and ceilings, a Look's planes have roofs, and its lights those of walls.
ROOF = WALL = 2

Depth = Literal["under", "between", "above"]  # the eye, by its sector's false floor and ceiling


@dataclass
class State:
    """Attributes:
    heights, flats: For each plane. A flat is an index into Sectors.flat_names.
    lights: For each sector.
    pressed: The linedefs whose switch shows its other texture.
    """

    heights: Floats
    flats: Ints
    lights: Ints
    pressed: set[int] = field(default_factory=set)


class Look(NamedTuple):
    """What is drawn. A roof is a ceiling, or for every sky the highest, so that none hides a wall.

    Attributes:
        shapes, heights: For each plane and roof. Textures hang from the heights, even on a slope.
    """

    shapes: Floats
    heights: Floats
    flats: Ints
    lights: Ints
    pressed: frozenset[int]


def _hosts(plan: Plan) -> dict[int, int]:
    """For each sector whose lines all have it on both sides, the one that it lies in.

    Engines draw nothing at such lines, so the sector looks like its surroundings.
    """
    front, back = plan.line_sectors.T
    lines = np.flatnonzero((front >= 0) & ~np.isin(front, plan.line_sectors[front != back]))
    start, end = plan.lines[lines].swapaxes(0, 1)
    across = (end - start)[:, ::-1] * (1, -1) / np.hypot(*(end - start).T).clip(1)[:, None]
    beside = plan.sectors_at(np.vstack([(start + end) / 2 + way * across for way in (1, -1)]))
    pairs = zip(np.tile(front[lines], 2).tolist(), beside.tolist(), strict=True)
    return {sector: host for sector, host in pairs if sector != host}


class Sectors:
    """Attributes:
    controls: For each sector with false heights, the one that gives them.
    """

    def __init__(self, plan: Plan, relief: Relief) -> None:
        self._plan, self._relief, self._count = plan, relief, plan.sector_count
        self.flat_names = sorted(set(plan.flats))
        self.flat_numbers = {name: i for i, name in enumerate(self.flat_names)}
        self._is_sky = np.array([name in SKY_FLATS for name in self.flat_names])
        self.controls: dict[int, int] = {}
        self._light_sources = np.tile(np.arange(self._count), 3)
        for line in plan.lines_that("transfer"):
            targets, part = plan.targets(line), line.special.part
            if part == "heights":
                self.controls |= dict.fromkeys(targets, line.front)
            elif part in ("floor light", "ceiling light"):
                kind = FLOOR if part == "floor light" else CEILING
                self._light_sources[[plan.plane(kind, i) for i in targets]] = line.front
        self._false = self._rows(self.controls)
        self._hosted = self._rows(_hosts(plan))
        added, fixed = (
            np.concatenate(
                [plan.extras.numbers("sector", key.format(name)) for name in ("floor", "ceiling")]
                + [np.zeros(self._count)]
            ).astype(np.int64)
            for key in ("light{}", "light{}absolute")
        )
        self._added_light, self._follows_light = added, fixed == 0
        outdoors = self._is_sky[self.start().flats[self._count :]]
        self._sky = plan.heights.reshape(2, -1)[:, outdoors].max(initial=plan.heights.min())

    @staticmethod
    def _rows(pairs: dict[int, int]) -> Ints:
        return np.array(list(pairs.items()), np.int64).reshape(-1, 2).T

    def start(self) -> State:
        plan = self._plan
        flats = np.array([self.flat_numbers[name] for name in plan.flats], np.int64)
        return State(plan.heights.copy(), flats, numbers(plan.level.sectors, "light")[:, 0])

    def followers(self, planes: Bools) -> Bools:
        """These planes, and those whose drawn height may change with them or with the eye."""
        found = planes.reshape(2, -1).copy()
        found[:, self._false[0]] = True
        found[:, self._hosted[0]] = found[:, self._hosted[1]]
        return found.ravel()

    def depth(self, state: State, x: float, y: float, z: float) -> Depth:
        if self.controls:
            sector = int(self._plan.sectors_at(np.array([[x, y]]))[0])
            if (control := self.controls.get(sector)) is not None:
                floor, ceiling = state.heights[control :: self._count]
                return "under" if z <= floor else "above" if z >= ceiling else "between"
        return "between"

    def shapes(self, state: State) -> Floats:
        """Where the planes really are."""
        shapes = self._relief.shapes.copy()
        shapes[:, 2] += state.heights - self._plan.heights
        return shapes

    def _falsify(self, state: State, depth: Depth, planes: Ints, flats: Ints, lit: Ints) -> None:
        """As Boom's R_FakeFlat. Each array has a row for each kind, and says whose is shown."""
        sectors, controls = self._false
        floors, ceilings = controls, controls + self._count
        planes[:, sectors] = floors, ceilings
        if depth == "between":
            return
        if depth == "under":
            planes[:, sectors] = sectors, floors
            is_open = self._is_sky[state.flats[ceilings]]
            flats[:, sectors] = floors, np.where(is_open, floors, ceilings)
        else:
            has_room = state.heights[sectors + self._count] > state.heights[ceilings]
            sectors, controls, ceilings = sectors[has_room], controls[has_room], ceilings[has_room]
            is_open = self._is_sky[state.flats[controls]]
            planes[:, sectors] = ceilings, np.where(is_open, ceilings, sectors + self._count)
            flats[:, sectors] = np.where(is_open, ceilings, controls), ceilings
        lit[:, sectors] = lit[:, controls]

    def look(self, state: State, depth: Depth = "between") -> Look:
        planes = np.arange(2 * self._count).reshape(2, -1)
        painted, lit = planes.copy(), np.arange(3 * self._count).reshape(3, -1)
        if self.controls:
            self._falsify(state, depth, planes, painted, lit)
        for sources in planes, painted, lit:
            sources[:, self._hosted[0]] = sources[:, self._hosted[1]]
        flats = state.flats[painted.ravel()]
        drawn = np.concatenate([*planes, planes[CEILING]])
        shapes, heights = self.shapes(state).take(drawn, 0), state.heights[drawn]
        skies = ROOF * self._count + np.flatnonzero(self._is_sky[flats[self._count :]])
        shapes[skies], heights[skies] = (0, 0, self._sky), self._sky
        lights = state.lights[self._light_sources] * self._follows_light + self._added_light
        return Look(shapes, heights, flats, lights[lit.ravel()], frozenset(state.pressed))

    def differing(self, old: Look, new: Look) -> Bools:
        """For each sector, whether it looks different."""
        rows = old.heights != new.heights, old.flats != new.flats, old.lights != new.lights
        found = np.asarray(np.concatenate(rows).reshape(-1, self._count).any(0))
        found[self._plan.line_sectors[list(old.pressed ^ new.pressed), 0]] = True
        return found
