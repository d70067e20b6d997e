"""Write a map as JSON or glTF, or maps as a site on which they can be played from above."""

import argparse

import bspforge
from bspforge._cli.arguments import add_data, add_loadout
from bspforge._cli.display import Style, choose_display
from bspforge._errors import printable

SUMMARY = "write a map as JSON or glTF, or as a game for the browser"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_loadout(parser, "default: every map of the last file that has maps")
    add_data(parser)
    parser.add_argument("-o", "--output", metavar="map.json|map.glb|site/", required=True)


def run(arguments: argparse.Namespace) -> int:
    report = bspforge.export(
        arguments.sources,
        arguments.output,
        map=arguments.map,
        compat=arguments.compat,
        data=arguments.data,
    )
    display = choose_display(Style())
    for notice in report.notices:
        display.warning(notice.message)
    what = printable(report.maps[0]) if len(report.maps) == 1 else f"{len(report.maps)} maps"
    print(f"Exported {what} to {printable(report.files[-1])}")
    return 0
