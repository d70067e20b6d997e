"""Each map packed for the page's scripts. scripts/data.js describes the fields."""

import base64
import math
import os
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bspforge._base.check_report import MapCheck
from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import Buffer
from bspforge._doom.bsp.blockmap import BLOCK, read_blockmap
from bspforge._doom.bsp.blockmap_lists import line_counts
from bspforge._doom.bsp.tree_arrays import TreeArrays, signed_children
from bspforge._doom.check.examination import Examination
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.overflows import Row, Views
from bspforge._doom.check.page.playing import ways_to_play
from bspforge._doom.check.page.rendering import Json, render
from bspforge._doom.check.page.sight import find_sight
from bspforge._doom.check.subject import MOST_FAULTS
from bspforge._doom.check.sweep import Heat
from bspforge._doom.map.arrays import Floats, Ints, numbers

_MOST_BLOCKS = 1024  # along one side: twice as many as span all coordinates


def _deflated(data: bytes | memoryview) -> str:
    return base64.b64encode(zlib.compress(data, 4)).decode()


def _packed(values: ArrayLike, dtype: str = "<i4") -> str:
    """Four-byte numbers. All their first bytes come first, and so on, which deflates far better."""
    words = np.ascontiguousarray(values, dtype).reshape(-1)
    return _deflated(words.view(np.uint8).reshape(-1, 4).T.tobytes())


def _grid(x: int, y: int, step: int, cells: Ints) -> Json:
    rows, columns = cells.shape
    return {"x": x, "y": y, "step": step, "columns": columns, "rows": rows, "cells": _packed(cells)}


def _view(views: Views, row: Row, name: str, *, sketched: bool) -> Json:
    view = views.view(row)
    packed = vars(view) | {"used": getattr(view, name)}
    if sketched:
        sketch = views.sketch(row)
        packed["sketch"] = {
            "pixels": _packed(np.frombuffer(sketch.pixels, "<i4")),
            "sectors": [plane.sector for plane in sketch.visplanes],
            "linedefs": [drawseg.linedef for drawseg in sketch.drawsegs],
            "culprits": list(map(vars, views.culprits.of(name, sketch))),
        }
    return packed


def _heat_maps(heat: Heat, check: MapCheck) -> list[Json]:
    """Of the worst views only the first has a sketch, as each takes several kilobytes."""
    limits = {limit.name: limit.limit for limit in check.limits}
    return [
        {
            "name": name,
            "limit": limits[name],
            "grid": _grid(heat.x, heat.y, heat.step, peaks.astype(np.int64)),
            "worst": [
                _view(heat.views, row, name, sketched=i == 0)
                for i, row in enumerate(heat.worst[name])
            ],
            "overflows": [
                _view(heat.views, row, name, sketched=True)
                for row in heat.overflows[name][:MOST_FAULTS]
            ],
        }
        for name, peaks in heat.peaks.items()
    ]


def _splits(tree: TreeArrays, lines: Floats) -> Floats:
    """Where a seg starts at neither end of its linedef."""
    drawn = tree.linedef >= 0
    starts, ends = tree.vertices[tree.start[drawn]], lines[tree.linedef[drawn]]
    inside = (starts[:, None] != ends).any(axis=2).all(axis=1)
    return np.unique(starts[inside], axis=0)


def _tree(tree: TreeArrays, lines: Floats) -> Json:
    return {
        "partitions": _packed(tree.partitions, "<f4"),
        "children": _packed(signed_children(tree.children)),
        "first": _packed(tree.first),
        "count": _packed(tree.count),
        "sides": _packed(np.where(tree.linedef < 0, -1, 2 * tree.linedef + tree.back)),
        "splits": _packed(_splits(tree, lines), "<f4"),
    }


def _blocks(lump: Buffer) -> Json | None:
    """None if not even the grid can be made out."""
    try:
        blockmap = read_blockmap(lump)
    except BspforgeError:
        return None
    if max(blockmap.columns, blockmap.rows) > _MOST_BLOCKS:
        return None
    x, y = map(math.floor, blockmap.origin)
    return _grid(x, y, BLOCK, line_counts(blockmap))


def packed_map(examination: Examination) -> Json:
    subject, check, heat = examination.subject, examination.result, examination.heat
    level, lines = subject.level, subject.ends
    source, hidden = find_sight(subject)
    return {
        "name": check.name,
        "game": check.game,
        "format": level.format.name,
        "views": check.views,
        "overflowing": check.overflowing,
        "limits": list(map(vars, check.limits)),
        "asked": list(map(vars, check.asked)),
        "lines": _packed(lines, "<f4"),
        "sides": _packed(subject.sectors),
        "sidedefs": _packed(numbers(level.linedefs, "front", "back")),
        "sectors": len(level.sectors),
        "types": _packed(numbers(level.things, "type")),
        "things": _packed(numbers(level.things, "x", "y"), "<f4"),
        "tree": subject.tree and _tree(subject.tree, lines),
        "blockmap": _blocks(subject.entry.data("BLOCKMAP")),
        "heat": _heat_maps(heat, check) if heat else [],
        "sight": {"source": source, "hidden": _deflated(hidden) if hidden else None},
    }


def page_of(
    paths: Sequence[str], examined: Sequence[Examination], options: CheckOptions
) -> Iterator[bytes]:
    """The files that `options` name go into the command that plays a map."""
    entries, others = [examination.subject.entry for examination in examined], len(paths) - 1
    return render(
        paths[0] + f" and {others} more" * bool(others),
        [examination.result for examination in examined],
        [f"{printable(os.path.basename(e.path))}: " * bool(others) + e.place for e in entries],
        [
            packed_map(each) | {"play": ways_to_play(entry.path, entry.name, options)}
            for each, entry in zip(examined, entries, strict=True)
        ],
    )
