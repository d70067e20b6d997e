"""Write a level as glTF, a map as JSON, maps as a site to play, or an OZONE world as text."""

import argparse

import bspforge
from bspforge._base.errors import printable
from bspforge._cli.arguments import add_carve, add_data, add_load_order
from bspforge._cli.display import warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_load_order(
        parser,
        "default: for a site every map of the last file that has maps, for glTF the first",
        "; or a Quake 3 level or an OZONE world",
    )
    add_data(parser)
    add_carve(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUTPUT",
        help="level.glb, map.json, World.ozone or site/",
        required=True,
    )


def run(arguments: argparse.Namespace) -> int:
    report = bspforge.export(
        arguments.sources,
        arguments.output,
        map=arguments.map,
        compat=arguments.compat,
        data=arguments.data,
        carve=arguments.carve,
    )
    for notice in report.notices:
        warn(notice.message)
    what = printable(report.maps[0]) if len(report.maps) == 1 else f"{len(report.maps)} maps"
    print(f"Exported {what} to {printable(report.files[-1])}")
    return 0
