"""A page that shows built blockmaps."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import jinja2

from bspforge._doom.bsp.blockmap import BLOCK, read_blockmap
from bspforge._doom.games.limits import VANILLA_RECORDS
from bspforge._doom.map.prepared import NO_COLLISION, PreparedMap

_SHADES = (0, 1, 2, 4, 8, 16, 32)  # the fewest lines for each


def _describe(prepared: PreparedMap, lump: bytes, zero: str) -> dict[str, object]:
    blockmap = read_blockmap(lump)
    (x, y), columns, offsets = map(int, blockmap.origin), blockmap.columns, blockmap.offsets
    own = slice(zero == "first", -1 if zero == "last" else None)
    users = Counter(offsets)
    cells = []
    # Neighbours in a row that share a list are one cell, which keeps a large page small.
    for (row, offset), run in groupby(range(len(offsets)), lambda i: (i // columns, offsets[i])):
        first, *others = run
        lines = blockmap.list_at(offset)[own]
        cells.append(
            {
                "x": x + first % columns * BLOCK,
                "y": y + row * BLOCK,
                "width": (1 + len(others)) * BLOCK,
                "shade": sum(len(lines) >= least for least in _SHADES) - 1,
                "offset": offset,
                "users": users[offset],
                "lines": lines,
            }
        )
    level = prepared.level
    paths = ["", ""]
    for i, end in enumerate(level.linedefs.column("end")):
        paths[bool(prepared.traits[i] & NO_COLLISION)] += "M{} {}L{} {}".format(
            *level.start_of(i), *level.position(end)
        )
    return {
        "name": level.name,
        "x": x,
        "y": y,
        "columns": columns,
        "rows": blockmap.rows,
        "bytes": len(lump),
        "lists": len(users),
        "load": max(users) / VANILLA_RECORDS,
        "cells": cells,
        "paths": paths,
    }


def blockmap_page(title: str, maps: Sequence[tuple[PreparedMap, bytes]], zero: str) -> str:
    loader = jinja2.PackageLoader("bspforge._doom.build", "")
    template = jinja2.Environment(loader=loader, autoescape=True).get_template("blockmap_page.html")
    return template.render(
        title=title, shades=_SHADES, maps=[_describe(*each, zero) for each in maps]
    )
