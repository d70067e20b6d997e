"""Describe the trees of a WAD's maps, whichever builder made them."""

import argparse

import bspforge
from bspforge._cli.arguments import add_json, add_maps
from bspforge._cli.display import print_json

SUMMARY = "describe a WAD's trees"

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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="WAD")
    add_maps(parser)
    form = parser.add_mutually_exclusive_group()
    add_json(form)
    form.add_argument("--tree", action="store_true", help="print every node instead")


def run(arguments: argparse.Namespace) -> int:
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
