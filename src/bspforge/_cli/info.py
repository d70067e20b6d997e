"""Describe the trees of a WAD's maps, whoever built them, or Quake 3 levels, or an OZONE world."""

import argparse
import json
from collections import Counter

import bspforge
from bspforge._base.errors import printable
from bspforge._base.findings import abridged
from bspforge._cli.arguments import add_json, add_maps
from bspforge._cli.display import print_json, warn
from bspforge._doom.bsp.describe import built_maps, outline, walkable_tree
from bspforge._levels.sources import DOOM, OZONE, QUAKE3, identify

_COLUMNS = {
    "max_depth": "Depth",
    "mean_depth": "Mean",
    "merit": "Merit",
    "balance": "Balance",
    "splits": "Splits",
    "diagonals": "Diagonal",
    "nodes": "Nodes",
    "segs": "Segs",
}
_QUAKE3_COLUMNS = "triangles", "materials", "lightmaps", "leaves", "clusters", "brushes", "spawns"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE")
    add_maps(parser)
    add_json(parser)
    parser.add_argument("--tree", action="store_true", help="print every node instead")


def _describe_quake3(arguments: argparse.Namespace) -> None:
    from bspforge._quake3.load import describe  # noqa: PLC0415 - numpy: 100 ms

    names = dict.fromkeys(arguments.maps or [None])
    levels = [level for name in names for level in describe(arguments.source, name)]
    if arguments.json:
        print_json({"maps": levels})
        return
    print(f"{'Map':<16}", *(f"{field.title():>9}" for field in _QUAKE3_COLUMNS), "Title")
    for level in levels:
        counts = (f"{getattr(level, field):9,}" for field in _QUAKE3_COLUMNS)
        print(f"{printable(level.name):<16}", *counts, printable(level.message))


def _describe_world(arguments: argparse.Namespace) -> None:
    from bspforge._ozone.world import load_world, world_name  # noqa: PLC0415 - OZONE: 30 ms

    world, name = load_world(arguments.source), world_name(arguments.source)
    counts = Counter(f"{each.operator} {each.kind}".strip() for each in world.statements)
    for notice in abridged(world.notices):
        warn(notice.message)
    if arguments.json:
        print_json({"maps": [{"name": name, "statements": counts}]})
        return
    print(printable(name))
    for kind, count in counts.most_common():
        print(f"  {kind:<16}{count:>7,}")


def _print_trees(arguments: argparse.Namespace) -> None:
    entries = built_maps(arguments.source, arguments.maps)
    if arguments.json:
        from bspforge._doom.bsp.tree_json import trees_document  # noqa: PLC0415 - dataclasses

        print(json.dumps(trees_document(entries), separators=(",", ":")))
        return
    for entry in entries:
        print(entry.name, *outline(walkable_tree(entry)), sep="\n")


def _describe_doom(arguments: argparse.Namespace) -> None:
    if arguments.tree:
        _print_trees(arguments)
        return
    maps = bspforge.info(arguments.source, maps=arguments.maps)
    if arguments.json:
        print_json({"maps": maps})
        return
    print(f"{'Map':<8}", *(f"{heading:>8}" for heading in _COLUMNS.values()), "Format")
    for described in maps:
        values = (getattr(described, field) for field in _COLUMNS)
        print(
            f"{described.name:<8}",
            *(f"{v:8.2f}" if isinstance(v, float) else f"{v:8,}" for v in values),
            described.node_format,
        )


def run(arguments: argparse.Namespace) -> int:
    sources = identify([arguments.source])
    sources.refuse_unsuitable(maps=arguments.maps, tree=arguments.tree)
    describers = {DOOM: _describe_doom, QUAKE3: _describe_quake3, OZONE: _describe_world}
    describers[sources.game](arguments)
    return 0
