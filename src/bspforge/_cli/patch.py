"""Apply a patch in Helion's Compatibility language, and rebuild the maps that it changes."""

import argparse

import bspforge
from bspforge._cli.arguments import add_json, add_maps, typed_options
from bspforge._cli.display import choose_display, print_json
from bspforge._doom.build.options import CHOICES, BuildOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="IN.wad", help="a WAD or PK3")
    add("--compat", metavar="FILE", required=True, help="the patch")
    add("-o", "--output", metavar="OUT.wad", required=True, help="where to write")
    add_maps(parser, "patch only these")
    add("--format", choices=CHOICES["format"], type=str.lower, help="of the nodes, as in build")
    add("--dry-run", action="store_true", help="patch, build and report, but write nothing")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    files = arguments.source, arguments.compat, arguments.output
    options = typed_options(BuildOptions, arguments)
    if arguments.json:
        print_json(bspforge.patch(*files, options))
        return 0
    display = choose_display()
    with display.progress() as progress:
        report = bspforge.patch(*files, options, progress=progress)
    display.report(report)
    return 0
