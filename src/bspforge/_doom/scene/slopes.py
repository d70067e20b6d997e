"""ZDoom's slopes, made in the order of its map loader.

The shape of a floor or ceiling is the a, b and c of z = a * x + b * y + c.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from bspforge._doom.games.things import thing_types
from bspforge._doom.map.arrays import Floats, Ints, numbers, vertices_of
from bspforge._doom.scene.plan import CEILING, FLOOR, Plan, SpecialLine

_KINDS = {FLOOR: "floor", CEILING: "ceiling"}
_STEEPEST = 1e4  # a plane that rises more than this in a unit is a wall


def height_at(shapes: Floats, points: Floats) -> Floats:
    """The last axes hold a shape and a point; the others broadcast."""
    return shapes[..., 0] * points[..., 0] + shapes[..., 1] * points[..., 1] + shapes[..., 2]


class _Sloper:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.level = plan, plan.level
        self.shapes = np.column_stack([np.zeros((len(plan.heights), 2)), plan.heights])

    @cached_property
    def _sides(self) -> tuple[Ints, Ints]:
        sectors = self.plan.line_sectors.ravel()
        order = sectors.argsort(kind="stable")
        return sectors[order], order // 2

    def lines_of(self, sector: int) -> Ints:
        sectors, lines = self._sides
        return np.unique(lines[slice(*sectors.searchsorted([sector, sector + 1]))])

    def set(self, plane: int, normal: Floats, distance: float) -> None:
        """To where normal . point + distance is 0."""
        if abs(normal[2]) * _STEEPEST > math.hypot(*normal[:2]):
            self.shapes[plane] = np.array([*normal[:2], distance]) / -normal[2]

    def through(self, plane: int, points: Floats, heights: Floats) -> None:
        a, b, c = np.column_stack([points, heights])
        normal = np.cross(b - a, c - a)
        self.set(plane, normal, -float(normal @ a))

    def by_equations(self) -> None:
        for kind, name in _KINDS.items():
            keys = (f"{name}plane_{letter}" for letter in "abcd")
            rows = np.array([self.plan.extras.numbers("sector", key, np.nan) for key in keys]).T
            for sector in np.flatnonzero(np.isfinite(rows).all(1)).tolist():
                normal, distance = rows[sector, :3], rows[sector, 3]
                self.set(
                    self.plan.plane(kind, sector), normal / (math.hypot(*normal) or 1), distance
                )

    def align(self, line: SpecialLine) -> None:
        """A plane meets its neighbour's at the line, and keeps its height farthest from it."""
        plan, (first, second, *_) = self.plan, line.args
        ends = plan.lines[line.line]
        dx, dy = ends[1] - ends[0]
        for kind, side in (FLOOR, first & 3), (CEILING, second & 3 or first >> 2 & 3):
            if side in (1, 2) and line.back >= 0:
                own, other = (line.front, line.back) if side == 1 else (line.back, line.front)
                corners = plan.lines[self.lines_of(own)].reshape(-1, 2)
                farthest = corners[abs((corners - ends[0]) @ (dy, -dx)).argmax()]
                heights = plan.heights[[plan.plane(kind, i) for i in (other, other, own)]]
                self.through(plan.plane(kind, own), np.vstack([ends, farthest]), heights)

    def copy(self, kind: int, tag: int, sector: int) -> None:
        for source in self.plan.tagged.get(tag, [])[:1] if sector >= 0 else ():
            self.shapes[self.plan.plane(kind, sector)] = self.shapes[self.plan.plane(kind, source)]

    def copy_by(self, line: SpecialLine) -> None:
        sectors = line.front, line.back
        for i, tag in enumerate(line.args[:4]):
            self.copy(i & 1, tag, sectors[i >> 1])
        for kind in _KINDS:
            if (way := line.args[4] >> 2 * kind & 3) in (1, 2) and line.back >= 0:
                source, copy = (self.plan.plane(kind, sectors[i]) for i in (way - 1, 2 - way))
                self.shapes[copy] = self.shapes[source]

    def things(self, *names: str) -> Iterator[tuple[str, int, int, int, Floats]]:
        """The name, number, kind of plane, sector and position of each."""
        types, table = thing_types("zdoom", "slope"), self.level.things
        for i, number in enumerate(table.column("type") if self.level.has_hexen_specials else ()):
            if (found := types.get(number)) and found.name in names:
                at = np.array([table.get(i, axis) for axis in "xyz"], float)
                sector = int(self.plan.sectors_at(at[None, :2])[0])
                yield found.name, i, int(found.hanging), sector, at

    def argument(self, thing: int) -> int:
        table = self.level.things
        return (
            table.get_bytes(thing, "args")[0] if self.level.has_args else table.get(thing, "arg0")
        )

    def by_makers(self) -> None:
        plan = self.plan
        for name, i, kind, sector, at in self.things(
            "slope to a line", "slope by angle", "Vavoom slope"
        ):
            plane = plan.plane(kind, sector)
            if name == "Vavoom slope":
                wanted = self.level.things.get(i, "id")
                lines = self.lines_of(sector).tolist()
                for line in [n for n in lines if self.level.arguments(n)[0] == wanted][:1]:
                    heights = np.array([plan.heights[plane]] * 2 + [at[2]])
                    self.through(plane, np.vstack([plan.lines[line], at[:2]]), heights)
                continue
            at[2] += height_at(self.shapes[plane], at)
            if name == "slope by angle":
                yaw = math.radians(self.level.things.get(i, "angle"))
                tilt = math.radians(min(max(self.argument(i), 1), 179))
                normal = np.array([math.cos(yaw), math.sin(yaw), math.tan(tilt)]) * math.cos(tilt)
                self.set(plane, normal, -float(normal @ at))
                continue
            for line in plan.tagged_lines.get(self.argument(i), []):
                (dx, dy), (x, y) = np.array([plan.lines[line, 1], at[:2]]) - plan.lines[line, 0]
                if (facing := int(plan.line_sectors[line, int(dx * y > dy * x)])) >= 0:
                    plane, ends = plan.plane(kind, facing), plan.lines[line]
                    heights = np.append(height_at(self.shapes[plane], ends), at[2])
                    self.through(plane, np.vstack([ends, at[:2]]), heights)

    def by_vertices(self) -> None:
        """Only a triangle takes the heights of its corners."""
        plan, points = self.plan, vertices_of(self.level)
        ends = numbers(self.level.linedefs, "start", "end")
        marks = list(self.things("vertex height"))
        for kind, name in _KINDS.items():
            heights = plan.extras.numbers("vertex", f"z{name}", np.nan)
            for *_, its_kind, _, at in marks:
                if its_kind == kind:
                    heights[(points == at[:2]).all(1) & np.isnan(heights)] = at[2]
            touched = plan.line_sectors[np.isfinite(heights[ends]).any(1)]
            for sector in np.unique(touched[touched >= 0]).tolist():
                lines, plane = self.lines_of(sector), plan.plane(kind, sector)
                if len(lines) == len(corners := np.unique(ends[lines])) == 3:
                    given = np.nan_to_num(heights[corners], nan=plan.heights[plane])
                    self.through(plane, points[corners], given)


def plane_shapes(plan: Plan) -> Floats:
    """For each floor and ceiling."""
    sloper = _Sloper(plan)
    if plan.port == "zdoom":
        lines = list(plan.lines_that("slope"))
        sloper.by_equations()
        for line in lines:
            if line.special.args == ("floor",):
                sloper.align(line)
        sloper.by_makers()
        sloper.by_vertices()
        for _, i, kind, sector, _ in sloper.things("slope copy"):
            sloper.copy(kind, sloper.argument(i), sector)
        for line in lines:
            if line.special.args == ("front_floor",):
                sloper.copy_by(line)
    return sloper.shapes
