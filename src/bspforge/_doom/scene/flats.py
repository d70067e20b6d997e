"""Floors and ceilings, and the tops and bottoms of 3D floors: a polygon in each subsector."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bspforge._doom.map.arrays import Floats, Ints, runs
from bspforge._doom.scene.gaps import Gaps
from bspforge._doom.scene.mesh import Polygons, Vertices, colours, matches, spans
from bspforge._doom.scene.plan import CEILING, FLOOR, Plan
from bspforge._doom.scene.sectors import ROOF, WALL, Look
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.slopes import height_at
from bspforge._scene.model import VERTEX


class _Sheet(NamedTuple):
    """A surface that covers a sector. One whose flat can change has a sheet for each.

    Attributes:
        plane, light: Indices into a Look.
        source, flat: It shows while that plane has this flat.
        up: 1 or -1.
        covers: It gives way to this plane while the two are level; or -1.
    """

    sector: int
    material: int
    plane: int
    light: int
    source: int
    flat: int
    up: int
    covers: int = -1


class _Sheets:
    def __init__(self, setting: Setting, gaps: Gaps) -> None:
        self._setting, self._gaps, self._plan = setting, gaps, setting.plan

    def _flats(self, plane: int) -> list[str]:
        setting, count = self._setting, self._plan.sector_count
        names = {setting.flats[plane], *setting.mechanisms.new_flats.get(plane, ())}
        if (control := setting.sectors.controls.get(plane % count)) is not None:
            names.update(self._plan.flats[control::count])
        return sorted(names)

    def _each(self, sheet: _Sheet, alpha: float = 1, is_additive: bool = False) -> Iterator[_Sheet]:
        for name in self._flats(sheet.source):
            material = self._setting.flat(sheet.source, name, alpha, is_additive)
            yield sheet._replace(material=material, flat=self._setting.sectors.flat_numbers[name])

    def _light(self, sector: int, source: int, up: int, own: int) -> int:
        lit_by = self._setting.relief.lit_by(sector, self._plan.heights[source] + up / 2)
        return own if lit_by == sector else self._plan.plane(WALL, lit_by)

    def of(self, sector: int) -> Iterator[_Sheet]:
        floor, ceiling, roof = (self._plan.plane(kind, sector) for kind in (FLOOR, CEILING, ROOF))
        if not self._setting.may_part(floor, roof):
            return
        for plane, source, up in (floor, floor, 1), (roof, ceiling, -1):
            light = self._light(sector, source, up, source)
            yield from self._each(_Sheet(sector, 0, plane, light, source, 0, up))
            if (rim := self._gaps.floods.get(source)) is not None:
                yield from self._each(_Sheet(sector, 0, rim, rim, rim, 0, up, covers=source))
        for slab in self._setting.relief.slabs.get(sector, ()):
            faces = [(slab.top, 1), (slab.bottom, -1)]
            faces += [(slab.top, -1), (slab.bottom, 1)] * (
                slab.shows_inside and slab.top != slab.bottom
            )
            for plane, up in faces if slab.alpha else ():
                light = self._light(sector, plane, up, self._plan.plane(WALL, sector))
                sheet = _Sheet(sector, 0, plane, light, plane, 0, up, floor if up > 0 else ceiling)
                yield from self._each(sheet, slab.alpha, slab.is_additive)


def _texels(plan: Plan, planes: Ints, points: Floats) -> Floats:
    """With UDMF's turning, panning and scaling."""
    extras, kinds = plan.extras, ("floor", "ceiling")
    turn, *pans, x_scale, y_scale = (
        np.concatenate([read("sector", key + kind) for kind in kinds])[planes]
        for read, keys in (
            (extras.numbers, ("rotation", "xpanning", "ypanning")),
            (extras.scales, ("xscale", "yscale")),
        )
        for key in keys
    )
    (x, y), cos, sin = points.T, np.cos(np.radians(turn)), np.sin(np.radians(turn))
    return np.column_stack(
        [(x * cos - y * sin + pans[0]) * x_scale, (pans[1] - x * sin - y * cos) * y_scale]
    )


class Flats:
    """Attributes:
    planes: For each polygon, those that it moves with.
    sources: For each, the sectors whose Look it depends on.
    """

    def __init__(self, setting: Setting, gaps: Gaps) -> None:
        plan, tree, maker = setting.plan, setting.plan.tree, _Sheets(setting, gaps)
        rows = [sheet for sector in range(plan.sector_count) for sheet in maker.of(sector)]
        table = np.array(rows, np.int64).reshape(-1, len(_Sheet._fields))
        sheets, subsectors = matches(table[:, 0], np.where(tree.count > 2, tree.sector, -1))
        self._table = table[sheets]
        sector, materials, plane, light, source, _, up, _ = self._table.T
        counts = tree.count[subsectors]
        self.polygons = Polygons(counts, materials, subsectors)
        self.planes = plane[:, None]
        self.sources = np.column_stack([sector, plane, light]) % plan.sector_count
        self._firsts = counts.cumsum() - counts

        owners, places = runs(counts)
        order = np.where(up[owners] > 0, counts[owners] - 1 - places, places)
        self._corners = plan.outlines()[tree.first[subsectors][owners] + order]
        sizes = np.reshape(setting.materials.sizes, (-1, 2))[materials[owners]]
        self._texture = _texels(plan, source[owners], self._corners) / sizes

    def vertices(self, rows: Ints, look: Look) -> Vertices:
        """Those of some polygons. One that does not show shrinks to a point."""
        _, _, plane, light, source, flat, up, covers = self._table[rows].T
        counts, firsts, shapes = self.polygons.counts[rows], self._firsts[rows], look.shapes[plane]
        is_level = (shapes == look.shapes[covers]).all(1) & (covers >= 0)
        is_shown = (look.flats[source] == flat) & ~is_level
        owners, corners = runs(counts)[0], spans(firsts, counts)
        points = self._corners[np.where(is_shown[owners], corners, firsts[owners])]
        normals = np.column_stack([-shapes[:, :2], np.ones(len(rows))]) * up[:, None]
        found = np.zeros(len(owners), VERTEX)
        found["position"] = np.column_stack([points, height_at(shapes[owners], points)])
        found["normal"] = (normals / np.linalg.norm(normals, axis=1, keepdims=True))[owners]
        found["texture"], found["colour"] = (
            self._texture[corners],
            colours(look.lights[light])[owners],
        )
        return found
