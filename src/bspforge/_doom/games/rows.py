"""Reading the tables under tables/PORT/.

A row is a line of cells parted by "|". The first holds numbers and ranges, as in "7 20-24". The
last holds details parted by commas: "speed=2" sets a field, and "silent" alone sets one to true.
A file is read, and a row parsed, when it is first asked for, so a build pays only for what it uses.
"""

import os
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each port with the one that it extends. "others" gathers programs that are only partly known.
PARENTS = {
    "doom": None,
    "boom": "doom",
    "mbf": "boom",
    "mbf21": "mbf",
    "id24": "mbf21",
    "heretic": None,
    "strife": None,
    "hexen": None,
    "zdoom": "hexen",
    "others": None,
}

AS_IN_DOOM = "as in doom"  # after the numbers of specials, it takes Doom's rows for them


def lineage(port: str) -> list[str]:
    """The game and the ports that lead to this one, oldest first."""
    parent = PARENTS[port]
    return [*lineage(parent), port] if parent else [port]


@cache
def read_rows(port: str, table: str) -> list[list[str]]:
    """What the port itself adds to the table of "lines", "sectors" or "things"."""
    # importlib.resources takes longer to import than a small map takes to build.
    path = os.path.join(os.path.dirname(__file__), "tables", port, f"{table}.txt")
    if PARENTS[port] and not os.path.exists(path):
        return []
    with open(path, "rb", buffering=0) as file:
        lines = file.read().decode().splitlines()
    return [line.split("|") for line in lines if line and line[0] != "#"]


def _numbers_of(span: str) -> range:
    first, _, last = span.partition("-")
    return range(int(first), int(last or first) + 1)


def numbers_in(cell: str) -> list[int]:
    return [number for span in cell.split() for number in _numbers_of(span)]


@cache
def rows_by_number(port: str, table: str) -> dict[int, list[str]]:
    """The port's own row for each number, unparsed. Its first cell has only that number's word."""
    return {
        number: [word, *cells]
        for numbers, *cells in read_rows(port, table)
        for word in numbers.split()
        for number in _numbers_of(word.rpartition(":")[2].removesuffix("m"))
    }


def find_row(port: str, table: str, number: int) -> tuple[str, list[str]] | None:
    """The row for a number, and the port that adds it: this one, or one that it extends."""
    for origin in reversed(lineage(port)):
        if row := rows_by_number(origin, table).get(number):
            return origin, row
    return None


def _value(text: str) -> int | float | str:
    if text.removeprefix("-").isdigit():
        return int(text)
    return float(text) if text.replace(".", "").isdigit() else text


def details_in(cell: str) -> "dict[str, Any]":
    pairs = (detail.strip().partition("=") for detail in cell.split(","))
    return {field: _value(text) if equals else True for field, equals, text in pairs if field}
