"""Describe the trees of a WAD's maps, whichever builder made them, or Quake 3 levels."""

import argparse

import bspforge
from bspforge._cli.arguments import add_json, add_maps
from bspforge._cli.display import print_json
from bspforge._errors import BspforgeError, printable

SUMMARY = "describe a WAD's trees, or Quake 3 levels"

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
    form = parser.add_mutually_exclusive_group()
    add_json(form)
    form.add_argument("--tree", action="store_true", help="print every node instead")


def _describe_quake3(arguments: argparse.Namespace) -> None:
    from bspforge._quake3.load import describe

    if arguments.tree:
        raise BspforgeError(f"{printable(arguments.source)}: --tree is only for Doom's maps")
    names = dict.fromkeys(arguments.maps or [None])
    levels = [level for name in names for level in describe(arguments.source, name)]
    if arguments.json:
        print_json({"maps": levels})
        return
    print(f"{'Map':<16}", *(f"{field.title():>9}" for field in _QUAKE3_COLUMNS), "Title")
    for level in levels:
        counts = (f"{getattr(level, field):9,}" for field in _QUAKE3_COLUMNS)
        print(f"{printable(level.name):<16}", *counts, printable(level.message))


def run(arguments: argparse.Namespace) -> int:
    from bspforge._levels.kinds import is_quake3

    if is_quake3(arguments.source):
        _describe_quake3(arguments)
        return 0
    if arguments.tree:
        from bspforge._inspect.describe import trees_of

        for name, tree in trees_of(arguments.source, arguments.maps):
            print(name, *tree.outline(), sep="\n")
        return 0
    maps = bspforge.info(arguments.source, maps=arguments.maps)
    if arguments.json:
        print_json({"maps": maps})
        return 0
    print(f"{'Map':<8}", *(f"{heading:>8}" for heading in _COLUMNS.values()), "Format")
    for described in maps:
        values = (getattr(described, field) for field in _COLUMNS)
        print(
            f"{described.name:<8}",
            *(f"{v:8.2f}" if isinstance(v, float) else f"{v:8,}" for v in values),
            described.node_format,
        )
    return 0
