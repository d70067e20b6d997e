"""Find where vanilla's renderer overflows, how near each limit a map is, and its faults.

For an OZONE world: find low ceilings, missing files, and what the engine drops in silence.

The exit status is 1 if there is an error that no baseline accepts.
"""

import argparse
import re

import bspforge
from bspforge._cli.arguments import (
    add_color,
    add_json,
    add_maps,
    add_project_files,
    add_sweep,
    add_threads,
    colours,
    typed_options,
    words,
)
from bspforge._cli.check_text import show_check
from bspforge._cli.display import choose_display, print_json
from bspforge._cli.plain import Style
from bspforge._doom.check.options import TARGETS


def view(text: str) -> tuple[int, int, float]:
    try:
        x, y, angle = text.split(",")
        return int(x), int(y), float(angle)
    except ValueError:
        raise argparse.ArgumentTypeError("it takes a whole X and Y, and degrees") from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser._negative_number_matcher = re.compile(r"-\d")  # so that -64,0,90 is not taken for a flag
    add = parser.add_argument
    add("sources", metavar="FILE", nargs="+", help="WADs, PK3s or OZONE worlds")
    add_maps(parser)
    add_json(parser)
    add("--html", metavar="FILE", help="write a page with the map, heat maps and findings")
    add("--compat", metavar="FILE", help="check the maps as this patch leaves them")
    add("--suggest", metavar="FILE", help="write a patch that mends what it can")
    add("--fixes", action="store_true", help="search for edits that mend each overflow")
    add_project_files(parser, "the game's WAD, to check textures, flats and things")
    add(
        "--target",
        choices=TARGETS,
        type=str.lower,
        help="the port whose limits and specials apply (default: vanilla)",
    )
    add("--no-limits", action="store_true", help="only find faults, for a map made for ports")
    add_sweep(parser)
    add(
        "--view",
        dest="views",
        type=view,
        action="append",
        metavar="X,Y,DEGREES",
        help="also count this view",
    )
    add(
        "--ignore",
        metavar="KIND",
        type=words,
        action="extend",
        help="leave out such findings; may be repeated",
    )
    add(
        "--fail-on",
        metavar="warning|KIND",
        type=words,
        action="extend",
        help="what fails besides errors: every warning, or those of this kind; may be repeated",
    )
    add("--baseline", metavar="FILE", help="fail only for findings that are new or worse since")
    add("--write-baseline", metavar="FILE", help="accept every finding, and write them there")
    add_threads(parser)
    add_color(parser)


def run(arguments: argparse.Namespace) -> int:
    options = typed_options(bspforge.CheckOptions, arguments)
    if arguments.json:
        print_json(report := bspforge.check(arguments.sources, options))
        return int(not report.passed)
    display = choose_display(Style(colours=colours(arguments), task="Checking"))
    with display.progress() as progress:
        report = bspforge.check(arguments.sources, options, progress=progress)
    show_check(report, display)
    return int(not report.passed)
