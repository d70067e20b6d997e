"""A map as the document that map.schema.json describes."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from bspforge._doom.bsp.tree_arrays import TreeArrays, signed_children
from bspforge._doom.games.sector_specials import sector_specials
from bspforge._doom.games.specials import line_special, line_specials
from bspforge._doom.map.arrays import Floats, names, vertices_of
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import IMPASSABLE, Map
from bspforge._doom.map.table import Table
from bspforge._doom.map.udmf_keys import records_with_key
from bspforge._doom.play.argument_rules import ArgumentRules
from bspforge._doom.play.cast_rules import cast
from bspforge._doom.play.current_nodes import level_and_tree
from bspforge._doom.play.hexen_specials import as_doom
from bspforge._doom.play.lacking import lacking_specials
from bspforge._doom.play.sector_polygons import sector_polygons
from bspforge._doom.play.special_rules import PORT, line_rules, sector_rules

Document = dict[str, Any]

VERSION = 1

_SKILLS, _AMBUSH = 7, 8
_HEXEN_MODES = {0x100: 0x10, 0x200: 0x40, 0x400: 0x20}  # each with Doom's bit for its absence
_SHARED_LINE_FLAGS = 0x1FF  # Hexen's higher ones say how a line is triggered
_PASS_USE, _BLOCKS_LAND_MONSTERS, _BLOCKS_PLAYERS = 0x200, 0x1000, 0x2000
_BLOCKING_KEYS = {
    "blocklandmonsters": _BLOCKS_LAND_MONSTERS,
    "blockplayers": _BLOCKS_PLAYERS,
    "blockeverything": IMPASSABLE,
}
_ZDOOM_BLOCKING = {0x4000: _BLOCKS_PLAYERS, 0x8000: IMPASSABLE}


def _records(**columns: Iterable[object]) -> list[Document]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _columns(table: Table, *fields: str) -> dict[str, Iterable[object]]:
    return {field: table.column(field) for field in fields}


def _line_flags(level: Map) -> list[int]:
    """With the bits of Doom's format."""
    stored = level.linedefs.column("flags")
    if level.format.is_text:
        flags = [each & (_SHARED_LINE_FLAGS | _PASS_USE) for each in stored]
        for key, bit in _BLOCKING_KEYS.items():
            for line in records_with_key(level.linedefs, key):
                flags[line] |= bit
        return flags
    if not level.has_args:
        return list(stored)
    return [
        each & _SHARED_LINE_FLAGS | sum(b for own, b in _ZDOOM_BLOCKING.items() if each & own)
        for each in stored
    ]


def _add_argument_rules(level: Map, lines: list[Document]) -> None:
    rules, ids = (
        ArgumentRules(level),
        level.linedefs.column("tag") if level.format.is_text else None,
    )
    naming = line_specials("zdoom", "teleport", "line id")
    for i, line in enumerate(lines):
        if line["special"] and (rule := rules.of(i)):
            line["own_rule"] = rule
        special = naming.get(line["special"])
        named = level.arguments(i)[0] if special and special.tag == "line" else 0
        if (number := max(ids[i], 0) if ids else named) > 0:
            line["id"] = number


def _lines(level: Map) -> list[Document]:
    table, tags = level.linedefs, list(level.tags())
    if level.format.is_text and level.has_doom_specials:
        # The tag belongs in both keys, but may be in one.
        tags = [tag or arg for tag, arg in zip(tags, table.column("arg0"), strict=True)]
    rules = list(table.column("special")) if level.has_doom_specials else [0] * len(table)
    if level.has_hexen_specials:
        pairs = [as_doom(level, i) for i in range(len(table))]
        rules, tags = [rule for rule, _ in pairs], [max(tag, 0) for _, tag in pairs]
    lines = _records(
        **_columns(table, "start", "end"),
        **{
            side: [None if i == level.no_sidedef else i for i in table.column(side)]
            for side in ("front", "back")
        },
        flags=_line_flags(level),
        special=table.column("special"),
        rule=rules,
        tag=tags,
    )
    if level.has_hexen_specials:
        _add_argument_rules(level, lines)
    return lines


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


def _things(level: Map) -> list[Document]:
    table = level.things
    things = _records(**_columns(table, "x", "y", "angle", "type"), flags=_thing_flags(level))
    for thing, number in zip(
        things, table.column("id") if level.has_hexen_specials else (), strict=False
    ):
        thing |= {"id": number} if number else {}
    return things


def _rules(level: Map) -> Document:
    lines = level.linedefs.values("special") if level.has_doom_specials else frozenset()
    sectors = sorted(level.sectors.values("special") - {0})
    dooms = sector_specials("doom") if level.has_doom_specials else {}
    port = "zdoom" if level.has_hexen_specials else PORT
    is_known = level.has_doom_specials or level.has_hexen_specials
    rules: Document = {
        "line_specials": line_rules() | line_rules(sorted(lines)),
        "sector_specials": sector_rules(port, [*dooms, *sectors] if is_known else []),
        "cast": cast(),
    }
    is_boom = any(not line_special("doom", n) and line_special(PORT, n) for n in lines)
    is_boom |= any(str(n) in rules["sector_specials"] and n not in dooms for n in sectors)
    return rules | {"boom": is_boom or level.format.is_text or level.has_args}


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
    return {
        "format": "bspforge-map",
        "version": VERSION,
        "name": entry.name,
        "vertices": _rows(vertices_of(level)),
        "lines": _lines(level),
        "sides": _sides(level),
        "sectors": _sectors(level),
        "things": _things(level),
        "tree": _tree(tree, len(level.vertices)),
        "rules": _rules(level),
        "lacking": list(lacking_specials(level)),
        "art": None,
    }


def encode(document: Document) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode()
