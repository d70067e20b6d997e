"""Mend the views that overflow vanilla's renderer, and list what was done.

Without --allow, it only makes edits that no player could see. It never works in place.
"""

import argparse

import bspforge
from bspforge._cli.arguments import (
    add_json,
    add_maps,
    add_project_files,
    add_sweep,
    add_threads,
    typed_options,
    words,
)
from bspforge._cli.display import choose_display, print_json
from bspforge._cli.plain import Display, Style
from bspforge._cli.rows import counted, duration, written
from bspforge._doom.fixes.options import PERMISSIONS, FixOptions
from bspforge._doom.fixes.report import FixReport


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="IN.wad", help="a WAD or PK3")
    add("-o", "--output", metavar="OUT.wad", help="where to write; needed but for --dry-run")
    add(
        "--allow",
        metavar=",".join(PERMISSIONS),
        type=lambda text: words(text.lower()),
        action="extend",
        help="edits that may show, but that leave play as it is",
    )
    add_maps(parser)
    add_project_files(parser, "the game's WAD; knowing its textures allows more edits")
    add_sweep(parser)
    add("--dry-run", action="store_true", help="search and report, but write nothing")
    add_json(parser)
    add_threads(parser)


def _show(report: FixReport, options: FixOptions, display: Display) -> None:
    for fixed in report.maps:
        outcome = f"overflowing views {fixed.before:,} -> {fixed.after:,}"
        display.heading(f"{fixed.name}: {outcome if fixed.before else 'no view overflows'}")
        for step in fixed.steps:
            display.line((f"  {step}", ""))
    for notice in report.notices:
        display.warning(notice.message)
    if left := [fixed.name for fixed in report.maps if fixed.after]:
        more = f"--allow {','.join(PERMISSIONS)} permits more edits, and "
        more *= not {*PERMISSIONS} <= {*options.allow}
        display.warning(
            f"views still overflow in {', '.join(left)}; {more}`check --html` shows where"
        )
    edited = sum(bool(fixed.steps) for fixed in report.maps)
    done = f"Changed {edited:,} of {counted(len(report.maps), 'map')} in {duration(report.seconds)}"
    display.line((f"{done}; {written(report.output)}", ""))


def run(arguments: argparse.Namespace) -> int:
    options = typed_options(FixOptions, arguments)
    if arguments.output is None and not options.dry_run:
        arguments.parser.error("it never works in place, so name an output with -o")
    files = arguments.source, arguments.output or arguments.source
    if arguments.json:
        print_json(bspforge.fix(*files, options))
        return 0
    display = choose_display(Style(task="Fixing"))
    with display.progress() as progress:
        report = bspforge.fix(*files, options, progress=progress)
    _show(report, options, display)
    return 0
