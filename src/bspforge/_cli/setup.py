"""Make bspforge a node builder of Ultimate Doom Builder or SLADE. Close the editor first."""

import argparse
import os

from bspforge._base.errors import BspforgeError, printable
from bspforge._doom.editors import slade, udb


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("editor", choices=("udb", "slade"), type=str.lower)
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        help="where the editor is installed; SLADE needs it only if it is portable",
    )


def _folder(typed: str) -> str:
    """The folder itself, or the one that holds the named program."""
    # Windows reads a backslash before the closing quote as a quote that is part of the name.
    path = typed if os.path.exists(typed) else typed.rstrip('"')
    if not os.path.exists(path):
        raise BspforgeError(f"{printable(path)}: there is no such folder")
    return path if os.path.isdir(path) else os.path.dirname(os.path.abspath(path))


def run(arguments: argparse.Namespace) -> int:
    if arguments.editor == "udb" and not arguments.folder:
        arguments.parser.error("udb needs the FOLDER where Ultimate Doom Builder is installed")
    folder = arguments.folder and _folder(arguments.folder)
    for line in (udb if arguments.editor == "udb" else slade).install(folder):
        print(printable(line))
    return 0
