"""Arguments that several verbs take."""

import argparse


def map_names(text: str) -> list[str]:
    if not (names := text.replace(",", " ").split()):
        raise argparse.ArgumentTypeError("it needs a map's name")
    return names


def add_maps(parser: argparse.ArgumentParser, help: str = "only these maps") -> None:
    parser.add_argument("--maps", metavar="MAP01,MAP07", type=map_names, action="extend", help=help)


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
