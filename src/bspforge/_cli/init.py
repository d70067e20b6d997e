"""Write a bspforge.toml for the maps and resources that a folder holds."""

import argparse

from bspforge._base.errors import printable
from bspforge._cli.display import warn
from bspforge._project.init import init


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", nargs="?", default=".", help="default: this one"
    )


def run(arguments: argparse.Namespace) -> int:
    path, text, notices = init(arguments.folder)
    print("\n".join(map(printable, text.split("\n"))))
    for notice in notices:
        warn(notice.message)
    print(f"Wrote {printable(path)}. Look it over, and then run `bspforge make`.")
    return 0
