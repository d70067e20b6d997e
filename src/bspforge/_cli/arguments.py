"""Arguments that several verbs take."""

import argparse

from bspforge._base.record import Record
from bspforge._doom.games.engines import GAMES, VIEW_LIMITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Options = TypeVar("Options", bound=Record)


def map_names(text: str) -> list[str]:
    if not (names := words(text)):
        raise argparse.ArgumentTypeError("it needs a map's name")
    return names


def add_maps(parser: argparse.ArgumentParser, help: str = "only these maps") -> None:
    parser.add_argument("--maps", metavar="MAP01,MAP07", type=map_names, action="extend", help=help)


def add_load_order(parser: argparse.ArgumentParser, map_help: str, others: str = "") -> None:
    add = parser.add_argument
    add(
        "sources",
        metavar="FILE" if others else "WAD",
        nargs="+",
        help=f"the IWAD, then WADs or PK3s that override it{others}",
    )
    add("--map", metavar="MAP01", help=map_help)
    add("--compat", metavar="FILE", help="apply this patch first")


def add_data(parser: argparse.ArgumentParser, place: str = "; it goes after the level") -> None:
    parser.add_argument(
        "--data",
        metavar="DIR_OR_PK3",
        nargs="+",
        action="extend",
        default=[],
        help=f"a Quake 3 level's textures and scripts{place}",
    )


def add_carve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--carve",
        action="store_true",
        help="really cut an OZONE world's brushes, unlike its engine",
    )


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def limits(text: str) -> dict[str, int]:
    pairs = (pair.lower().replace("-", "_").split("=") for pair in text.split(","))
    return {name.strip(): int(value) for name, value in pairs}


def add_game(parser: argparse._ActionsContainer, default: str) -> None:
    add = parser.add_argument
    add(
        "--game",
        choices=GAMES,
        type=str.lower,
        help=f"whose limits apply (default: {default})",
    )
    add(
        "--limits",
        type=limits,
        metavar="NAME=N,...",
        help=f"other values for {', '.join(VIEW_LIMITS)}",
    )


def add_project_files(parser: argparse.ArgumentParser, iwad_help: str) -> None:
    parser.add_argument("--iwad", metavar="FILE", help=iwad_help)
    parser.add_argument(
        "--data",
        metavar="FILE",
        action="append",
        help="a WAD, PK3 or DEHACKED file of the project; may be repeated",
    )
    add_game(parser, "told from the IWAD, or else from the map")


def add_sweep(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--step", type=int, metavar="UNITS", help="between the places swept (default: 32)")
    add("--everywhere", action="store_true", help="also sweep sectors that seem out of reach")


def add_threads(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: every core")


def add_color(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto")


def colours(arguments: argparse.Namespace) -> str | None:
    """As a Style takes them."""
    return {"auto": "auto", "always": "standard"}.get(arguments.color)


def words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def typed_options(kind: "type[Options]", arguments: argparse.Namespace) -> "Options":
    """The options that the flags set. A value that they refuse is a usage error of its flag."""
    fields = kind.__annotations__
    typed = {k: value for k, value in vars(arguments).items() if k in fields and value is not None}
    try:
        return kind(**typed)
    except ValueError as error:
        field, _, rest = str(error).partition(" ")
        flag = next(a.option_strings[0] for a in arguments.parser._actions if a.dest == field)
        raise SystemExit(arguments.parser.error(f"{flag} {rest}")) from None
