"""`bspforge VERB ...`"""

import argparse
import re
from functools import partial

import bspforge
from bspforge._base.errors import printable
from bspforge._base.machine import core_name
from bspforge._cli import build, check, diff, export, font, info, patch, play, setup, view


class _Parser(argparse.ArgumentParser):
    def __init__(self, **texts: str) -> None:
        super().__init__(
            allow_abbrev=False,  # one that works today would break when a longer flag arrives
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
    for name, module in (
        ("build", build),
        ("check", check),
        ("patch", patch),
        ("play", play),
        ("view", view),
        ("export", export),
        ("info", info),
        ("diff", diff),
        ("font", font),
        ("setup", setup),
    ):
        verb = verbs.add_parser(name, help=module.SUMMARY, description=module.__doc__)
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
        import difflib

        close = difflib.get_close_matches(
            unknown[0], re.findall(r"--[\w-]+", parsed.parser.format_usage()), 1
        )
        parsed.parser.error(
            f"unknown argument {unknown[0]}" + "".join(f"; did you mean {word}?" for word in close)
        )
    status: int = parsed.run(parsed)
    return status
