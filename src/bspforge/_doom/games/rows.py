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

_TABLES = os.path.join(os.path.dirname(__file__), "tables")

AS_IN_DOOM = "as in doom"  # after the numbers of specials, it takes Doom's rows for them


def lineage(port: str) -> list[str]:
    """The game and the ports that lead to this one, oldest first."""
    parent = PARENTS[port]
    return [*lineage(parent), port] if parent else [port]


@cache
def _read_lines(port: str, table: str) -> list[str]:
    # importlib.resources takes longer to import than a small map takes to build.
    path = f"{_TABLES}/{port}/{table}.txt"
    if PARENTS[port] and not os.path.exists(path):
        return []
    with open(path, "rb", buffering=0) as file:
        return [line for line in file.read().decode().splitlines() if line and line[0] != "#"]


def read_rows(port: str, table: str, *words: str) -> list[list[str]]:
    """What the port itself adds to the table of "lines", "sectors" or "things".

    With `words`, only the rows in whose text one of them occurs.
    """
    lines = _read_lines(port, table)
    if words:
        chosen = {line for word in words for line in lines if word in line}
        lines = [line for line in lines if line in chosen]
    return [line.split("|") for line in lines]


def numbers_in(cell: str) -> list[int]:
    spans = (word.split("-") for word in cell.split())
    return [n for span in spans for n in range(int(span[0]), int(span[-1]) + 1)]


@cache
def rows_by_number(port: str, table: str) -> dict[int, tuple[str, str]]:
    """For each of the port's own numbers, the word that gives it and the row's other cells."""
    found: dict[int, tuple[str, str]] = {}
    for line in _read_lines(port, table):
        numbers, _, cells = line.partition("|")
        for word in numbers.split():
            first, _, last = word.strip("m")[word.find(":") + 1 :].partition("-")
            if last:
                found |= dict.fromkeys(range(int(first), int(last) + 1), (word, cells))
            else:
                found[int(first)] = word, cells
    return found


def find_row(port: str, table: str, number: int) -> tuple[str, list[str]] | None:
    """The row for a number, and the port that adds it: this one, or one that it extends."""
    for origin in reversed(lineage(port)):
        if row := rows_by_number(origin, table).get(number):
            return origin, [row[0], *row[1].split("|")]
    return None


def _value(text: str) -> int | float | str:
    if text.removeprefix("-").isdigit():
        return int(text)
    return float(text) if text.replace(".", "").isdigit() else text


def details_in(cell: str) -> "dict[str, Any]":
    pairs = (detail.strip().partition("=") for detail in cell.split(","))
    return {field: _value(text) if equals else True for field, equals, text in pairs if field}
