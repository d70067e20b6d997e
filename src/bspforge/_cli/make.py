"""Build a project's maps, merge its resources, check the result, and write the release.

The project is described by bspforge.toml, which `bspforge init` writes. Only what has changed is
built and checked again. If the check fails, the exit status is 1 and the release is not written.
"""

import argparse
import sys
from contextlib import suppress

from bspforge._base.errors import BspforgeError
from bspforge._cli.arguments import add_color, add_json, add_threads, colours, typed_options
from bspforge._cli.display import choose_display, print_json
from bspforge._cli.make_text import show_make
from bspforge._cli.plain import Style
from bspforge._project.options import MakeOptions
from bspforge._project.pipeline import make
from bspforge._project.watching import saves


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "path", metavar="PROJECT", nargs="?", default=".", help="its folder or file (default: here)"
    )
    add("--quick", action="store_true", help="skip the search for trees and the sweep of views")
    add(
        "--time",
        type=float,
        metavar="SECONDS",
        help="search so long for better trees, and keep them",
    )
    add("--watch", action="store_true", help="make again on every save, until Ctrl-C")
    add("--force", action="store_true", help="write the release even if the check fails")
    add("--write-baseline", action="store_true", help="accept every finding from now on")
    add_json(parser)
    add_threads(parser)
    add_color(parser)


def _make(arguments: argparse.Namespace, options: MakeOptions) -> int:
    if arguments.json:
        print_json(report := make(arguments.path, options))
        return int(not report.passed)
    display = choose_display(Style(colours=colours(arguments), task="Making"))
    with display.progress() as progress:
        report = make(arguments.path, options, progress=progress)
    show_make(report, display, is_quick=options.quick)
    return int(not report.passed)


def run(arguments: argparse.Namespace) -> int:
    options = typed_options(MakeOptions, arguments)
    if not arguments.watch:
        return _make(arguments, options)
    if options.write_baseline or options.time is not None:
        arguments.parser.error("--watch cannot go with --time or --write-baseline")
    with suppress(KeyboardInterrupt):
        for _ in saves(arguments.path):
            try:
                _make(arguments, options)
            except BspforgeError as error:
                print(f"bspforge: error: {error}", file=sys.stderr)
            print(end="", flush=True)
            print("Waiting for a save; Ctrl-C ends it.", file=sys.stderr, flush=True)
    return 0
