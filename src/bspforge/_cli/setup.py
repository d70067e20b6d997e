"""Make bspforge a node builder of Ultimate Doom Builder or SLADE. Close the editor first."""

import argparse

from bspforge._errors import printable

SUMMARY = "install the settings for a map editor"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("editor", choices=("udb", "slade"), type=str.lower)
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        help="where the editor is installed; SLADE needs it only if it is portable",
    )


def run(arguments: argparse.Namespace) -> int:
    from bspforge._editors import slade, udb

    if arguments.editor == "udb" and not arguments.folder:
        arguments.parser.error("udb needs the FOLDER where Ultimate Doom Builder is installed")
    for line in (udb if arguments.editor == "udb" else slade).install(arguments.folder):
        print(printable(line))
    return 0
