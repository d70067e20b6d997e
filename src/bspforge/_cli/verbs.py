"""`bspforge VERB ...`"""

import argparse
import importlib
import re
from functools import partial

import bspforge
from bspforge._base.errors import printable
from bspforge._base.machine import core_name

# Each verb is the module of that name here. Its docstring heads its help, and it has the functions
# add_arguments(parser) and run(arguments).
_VERBS = {
    "build": "build nodes, blockmap and reject",
    "check": "find where vanilla will crash, and faults in maps and worlds",
    "fix": "mend the views that overflow vanilla's renderer",
    "make": "turn a project's maps and resources into its release",
    "init": "start such a project from a folder",
    "patch": "mend maps with a patch",
    "play": "play maps in the browser while you edit them",
    "view": "walk a Doom map, a Quake 3 level or an OZONE world in 3D",
    "export": "write a level as glTF, JSON, OZONE or a game for the browser",
    "info": "describe a WAD's trees, Quake 3 levels or an OZONE world",
    "diff": "compare two WADs' trees and rejects",
    "font": "draw text or an atlas in a Helion font",
    "setup": "install the settings for a map editor",
}


# Python ships no translations of argparse's words, and looking for them takes 2 ms.
vars(argparse)["_"] = str


class _Parser(argparse.ArgumentParser):
    def __init__(self, **texts: str) -> None:
        super().__init__(
            allow_abbrev=False,  # an abbreviation would break when a similar flag is added
            formatter_class=partial(argparse.HelpFormatter, width=80),  # saves importing shutil
            **texts,  # type: ignore[arg-type]
        )


def dispatch(arguments: list[str]) -> int:
    parser = _Parser(
        prog="bspforge",
        description="A node builder and workshop for Doom maps, Quake 3 levels and OZONE worlds.",
        epilog="Exit status: 0 done, 1 the input is at fault or over a limit, 2 wrong usage.",
    )
    parser.add_argument(
        "--version", action="version", version=f"bspforge {bspforge.__version__} ({core_name()})"
    )
    verbs = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    # Importing every verb would take longer than a small build.
    chosen = next((word for word in arguments if word in _VERBS), None)
    # The other verbs are only listed in the help, and that is not shown once a verb has been read.
    listed = {chosen: ""} if chosen and arguments[0] == chosen else _VERBS
    for name, summary in listed.items():
        verb = verbs.add_parser(name, help=summary)
        if name == chosen:
            module = importlib.import_module(f"bspforge._cli.{name}")
            verb.description = module.__doc__
            module.add_arguments(verb)
            verb.set_defaults(run=module.run, parser=verb)
    if not arguments:  # as after a double click
        parser.exit(2, parser.format_help())
    if arguments[0].lower().endswith((".wad", ".pk3")):  # as when it is dropped on the program
        parser.error(
            f'name a command before the file, as in: bspforge build "{printable(arguments[0])}"'
        )
    parsed, unknown = parser.parse_known_args(arguments)
    if unknown:
        import difflib  # noqa: PLC0415 - 1.5 ms

        close = difflib.get_close_matches(
            unknown[0], re.findall(r"--[\w-]+", parsed.parser.format_usage()), 1
        )
        parsed.parser.error(
            f"unknown argument {unknown[0]}" + "".join(f"; did you mean {word}?" for word in close)
        )
    status: int = parsed.run(parsed)
    return status
