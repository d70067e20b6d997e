"""Build the nodes, blockmap and reject of a WAD's maps."""

import argparse

from bspforge._build.options import CHOICES, BuildOptions
from bspforge._build.pipeline import build
from bspforge._cli.display import choose_display

SUMMARY = "build nodes, blockmap and reject"


def map_names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="IN.wad")
    add("-o", "--output", metavar="OUT.wad", help="where to write (default: in place)")
    add(
        "--maps",
        metavar="MAP01,MAP07",
        type=map_names,
        action="extend",
        help="build only these; the others are copied",
    )
    add("--effort", choices=CHOICES["effort"], help="how hard to search (default: normal)")
    add(
        "--reject",
        choices=CHOICES["reject"],
        help="exact: by line of sight; zero: hide nothing; keep: as it is; "
        "auto (default): exact, but keep a lump that holds deliberate effects",
    )
    add("--threads", metavar="N", type=int, help="default: every core")
    add("--dry-run", action="store_true", help="build and report, but write nothing")
    add("--json", action="store_true", help="print the report as JSON")


def run(arguments: argparse.Namespace) -> int:
    typed = {
        name: value
        for name, value in vars(arguments).items()
        if name in BuildOptions.__annotations__ and value is not None
    }
    try:
        options = BuildOptions(**typed)
    except ValueError as error:
        arguments.parser.error(str(error))
    display = choose_display(as_json=arguments.json)
    with display.progress() as progress:
        report = build(arguments.source, arguments.output, options, progress=progress)
    display.report(report)
    return 0
