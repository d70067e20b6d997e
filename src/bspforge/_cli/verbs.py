"""`bspforge VERB ...`"""

import argparse

import bspforge
from bspforge._build.machine import core_name
from bspforge._cli import build


def dispatch(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="bspforge",
        description="A workshop for BSP game levels.",
        epilog="Exit status: 0 done, 1 the input is at fault or over a limit, 2 wrong usage.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--version", action="version", version=f"bspforge {bspforge.__version__} ({core_name()})"
    )
    verbs = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in (("build", build),):
        # An abbreviation that works today would break when a longer flag arrives.
        verb = verbs.add_parser(
            name, help=module.SUMMARY, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(verb)
        verb.set_defaults(run=module.run, parser=verb)
    parsed = parser.parse_args(arguments)
    status: int = parsed.run(parsed)
    return status
