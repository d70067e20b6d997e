"""One map as the page's scripts read it. scripts/data.js describes the fields."""

import base64
import zlib

import numpy as np
from numpy.typing import ArrayLike

from bspforge._base.check_report import MapCheck
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree_arrays import Floats, Ints, TreeArrays, vertices_of
from bspforge._doom.check.examination import Examination
from bspforge._doom.check.heat import Heat
from bspforge._doom.check.page.blocks import read_blocks
from bspforge._doom.check.page.sight import find_sight
from bspforge._doom.map.model import Map

Json = dict[str, object]

_BLOCK = 128


def _deflated(data: bytes | memoryview) -> str:
    return base64.b64encode(zlib.compress(data, 4)).decode()


def _packed(values: ArrayLike, dtype: str = "<i4") -> str:
    """Four-byte numbers. All their first bytes come first, and so on, which deflates far better."""
    numbers = np.ascontiguousarray(values, dtype).reshape(-1)
    return _deflated(numbers.view(np.uint8).reshape(-1, 4).T.tobytes())


def _grid(x: int, y: int, step: int, cells: Ints) -> Json:
    rows, columns = cells.shape
    return {"x": x, "y": y, "step": step, "columns": columns, "rows": rows, "cells": _packed(cells)}


def _heat_maps(heat: Heat, check: MapCheck) -> list[Json]:
    limits = {limit.name: limit.limit for limit in check.limits}
    maps = []
    for name, peaks in heat.peaks.items():
        cells, worst = peaks.astype(np.int64), check.worst[name]
        # A closer look may have found more than the cell's own views did.
        for view in worst:
            row, column = (view.y - heat.y) // heat.step, (view.x - heat.x) // heat.step
            if row in range(cells.shape[0]) and column in range(cells.shape[1]):
                cells[row, column] = max(cells[row, column], getattr(view, name))
        maps.append(
            {
                "name": name,
                "limit": limits[name],
                "grid": _grid(heat.x, heat.y, heat.step, cells),
                "worst": [vars(view) | {"used": getattr(view, name)} for view in worst],
            }
        )
    return maps


def _splits(tree: TreeArrays, lines: Floats) -> Floats:
    """Where a seg starts at neither end of its linedef."""
    drawn = tree.linedef >= 0
    starts, ends = tree.vertices[tree.start[drawn]], lines[tree.linedef[drawn]]
    inside = (starts[:, None] != ends).any(axis=2).all(axis=1)
    return np.unique(starts[inside], axis=0)


def _tree(tree: TreeArrays, lines: Floats) -> Json:
    children = np.where(
        tree.children < IS_SUBSECTOR, tree.children, ~(tree.children - IS_SUBSECTOR)
    )
    return {
        "partitions": _packed(tree.partitions, "<f4"),
        "children": _packed(children),
        "first": _packed(tree.first),
        "count": _packed(tree.count),
        "sides": _packed(np.where(tree.linedef < 0, -1, 2 * tree.linedef + tree.back)),
        "splits": _packed(_splits(tree, lines), "<f4"),
    }


def _lines(level: Map) -> Floats:
    """For each linedef and end, x and y."""
    ends = np.array([level.linedefs.column(end) for end in ("start", "end")], np.int64)
    return vertices_of(level)[ends.T]


def pack_map(examination: Examination, check: MapCheck) -> Json:
    subject, heat = examination.subject, examination.heat()
    level, lines = subject.level, _lines(subject.level)
    sectors = [[-1 if n is None else n for n in level.sectors_on(s)] for s in ("front", "back")]
    blocks = read_blocks(subject.entry.data("BLOCKMAP"))
    source, hidden = find_sight(subject)
    return {
        "name": check.name,
        "game": check.game,
        "format": level.format.name,
        "views": check.views,
        "overflowing": check.overflowing,
        "limits": list(map(vars, check.limits)),
        "findings": list(map(vars, check.findings)),
        "asked": list(map(vars, check.asked)),
        "lines": _packed(lines, "<f4"),
        "sides": _packed(np.transpose(sectors)),
        "sectors": len(level.sectors),
        "things": _packed(np.transpose([level.things.column(axis) for axis in "xy"]), "<f4"),
        "tree": subject.tree and _tree(subject.tree, lines),
        "blockmap": blocks and _grid(blocks.x, blocks.y, _BLOCK, blocks.counts),
        "heat": _heat_maps(heat, check) if heat else [],
        "sight": {"source": source, "hidden": _deflated(hidden) if hidden else None},
    }
