"""A map as the document that map.schema.json describes."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from bspforge._doom.bsp.tree_arrays import TreeArrays, signed_children
from bspforge._doom.map.arrays import Floats, names, vertices_of
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.table import Table
from bspforge._doom.play.cast_rules import cast
from bspforge._doom.play.current_nodes import level_and_tree
from bspforge._doom.play.hexen_specials import as_doom
from bspforge._doom.play.sector_polygons import sector_polygons
from bspforge._doom.play.special_rules import line_rules, sector_rules

Document = dict[str, Any]

VERSION = 1

_SKILLS, _AMBUSH = 7, 8
_HEXEN_MODES = {0x100: 0x10, 0x200: 0x40, 0x400: 0x20}  # each with Doom's bit for its absence
_SHARED_LINE_FLAGS = 0x1FF  # Hexen's higher ones say how a line is triggered


def _records(**columns: Iterable[object]) -> list[Document]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _columns(table: Table, *fields: str) -> dict[str, Iterable[object]]:
    return {field: table.column(field) for field in fields}


def _lines(level: Map) -> list[Document]:
    table, tags = level.linedefs, list(level.tags())
    if level.format.is_text and level.has_doom_specials:
        # The tag belongs in both keys, but may be in one.
        tags = [tag or arg for tag, arg in zip(tags, table.column("arg0"), strict=True)]
    rules = list(table.column("special")) if level.has_doom_specials else [0] * len(table)
    if level.has_hexen_specials:
        pairs = [as_doom(level, i) for i in range(len(table))]
        rules, tags = [rule for rule, _ in pairs], [max(tag, 0) for _, tag in pairs]
    kept = _SHARED_LINE_FLAGS if level.has_args else 0xFFFF
    return _records(
        **_columns(table, "start", "end"),
        **{
            side: [None if i == level.no_sidedef else i for i in table.column(side)]
            for side in ("front", "back")
        },
        flags=[flags & kept for flags in table.column("flags")],
        special=table.column("special"),
        rule=rules,
        tag=tags,
    )


def _sides(level: Map) -> list[Document]:
    table, sectors = level.sidedefs, range(len(level.sectors))
    return _records(
        sector=[i if i in sectors else 0 for i in table.column("sector")],  # unused ones hold junk
        **_columns(table, "x", "y"),
        **{
            part: [None if name in ("-", "") else name for name in names(table, part)]
            for part in ("upper", "lower", "middle")
        },
    )


def _sectors(level: Map) -> list[Document]:
    table = level.sectors
    return _records(
        **_columns(table, "floor", "ceiling"),
        **{flat: names(table, flat) for flat in ("floor_flat", "ceiling_flat")},
        **_columns(table, "light", "special"),
        tag=[max(tag, 0) for tag in table.column("tag")],
        polygons=sector_polygons(level),
    )


def _thing_flags(level: Map) -> list[int]:
    """With the bits of Doom's format."""
    stored = list(level.things.column("flags"))
    if not (level.has_args or level.format.is_text):
        return stored
    # A generated map often sets no skill or no mode on any thing, and means them all.
    groups = _SKILLS, sum(_HEXEN_MODES)
    assumed = sum(group for group in groups if not any(flags & group for flags in stored))
    return [
        flags & (_SKILLS | _AMBUSH) | sum(b for mode, b in _HEXEN_MODES.items() if not flags & mode)
        for flags in (flags | assumed for flags in stored)
    ]


def _rows(values: Floats) -> list[list[float]]:
    """Whole numbers become ints, which are shorter in JSON."""
    return [[int(v) if v.is_integer() else v for v in row] for row in values.tolist()]


def _tree(tree: TreeArrays, own_vertices: int) -> Document:
    nodes = zip(_rows(tree.partitions), signed_children(tree.children).tolist(), strict=True)
    return {
        "root": int(signed_children(np.array(tree.stored.root, np.int64))),
        "nodes": [
            {"x": x, "y": y, "dx": dx, "dy": dy, "right": right, "left": left}
            for (x, y, dx, dy), (right, left) in nodes
        ],
        "subsectors": _records(
            first=tree.first.tolist(), count=tree.count.tolist(), sector=tree.sector.tolist()
        ),
        "segs": _records(
            start=tree.start.tolist(),
            end=tree.end.tolist(),
            line=[None if line < 0 else line for line in tree.linedef.tolist()],
            side=tree.back.tolist(),
        ),
        "vertices": _rows(tree.vertices[own_vertices:]),
    }


def map_document(entry: MapEntry) -> Document:
    """Its "art" is None until `GameArt.add_to` fills it in."""
    level, tree = level_and_tree(entry)
    known = level.has_doom_specials
    return {
        "format": "bspforge-map",
        "version": VERSION,
        "name": entry.name,
        "vertices": _rows(vertices_of(level)),
        "lines": _lines(level),
        "sides": _sides(level),
        "sectors": _sectors(level),
        "things": _records(
            **_columns(level.things, "x", "y", "angle", "type"), flags=_thing_flags(level)
        ),
        "tree": _tree(tree, len(level.vertices)),
        "rules": {
            "line_specials": line_rules(),
            "sector_specials": sector_rules() if known else {},
            "cast": cast(),
        },
        "art": None,
    }


def encode(document: Document) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode()
