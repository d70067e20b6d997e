"""What vanilla's renderer finds in each column of a wall texture."""

import struct
from collections.abc import Callable
from typing import NamedTuple

from bspforge._doom.map.texture_lists import Definition

ROWS = 128  # after which vanilla repeats a wall's column, whatever the texture's height
ALL_ROWS = (1 << ROWS) - 1

_END_OF_COLUMN = 255
_MOST_COLUMNS = 4096
_MOST_PATCHES = 256  # of one texture; with more it is not judged, as each takes time
_MOST_POSTS = 128  # of one column, whose rows are counted in a byte


class PatchColumn(NamedTuple):
    """Attributes:
    covered: A bit for each row that has a pixel.
    first_post: How many pixels are stored before the first gap.
    """

    covered: int
    first_post: int


class Columns(NamedTuple):
    """For each column that vanilla can draw, of which there are a power of two:

    Attributes:
        sound_rows: A bit for each of ROWS in which a solid wall shows a pixel of the texture.
        is_composed: Several patches cover it, so it has no posts for a see-through wall.
    """

    height: int
    sound_rows: list[int]
    is_composed: list[bool]


def patch_columns(data: bytes) -> list[PatchColumn] | None:
    """None if it is not a picture in Doom's format."""
    width = int.from_bytes(data[:2], "little")
    if not 0 < width <= _MOST_COLUMNS or len(data) <= 8 + 4 * width:
        return None
    columns = []
    try:
        for at in struct.unpack_from(f"<{width}I", data, 8):
            covered, first_post = 0, 0 if data[at] == _END_OF_COLUMN else data[at + 1]
            for _ in range(_MOST_POSTS):
                if data[at] == _END_OF_COLUMN:
                    break
                covered |= (1 << data[at + 1]) - 1 << data[at]
                at += data[at + 1] + 4
            columns.append(PatchColumn(covered, first_post))
    except IndexError:
        return None
    return columns


def _stacks(
    texture: Definition, patch: Callable[[str], list[PatchColumn] | None]
) -> list[list[tuple[int, PatchColumn]]] | None:
    """For each column of the texture, those of the patches on it, each with its y."""
    if not 0 < texture.width <= _MOST_COLUMNS or len(texture.patches) > _MOST_PATCHES:
        return None
    stacks: list[list[tuple[int, PatchColumn]]] = [[] for _ in range(texture.width)]
    for left, top, name in texture.patches:
        if (columns := patch(name)) is None:
            return None
        for x in range(max(left, 0), min(left + len(columns), texture.width)):
            stacks[x].append((top, columns[x - left]))
    return stacks


def _sound_rows(stack: list[tuple[int, PatchColumn]], height: int) -> int:
    if len(stack) == 1:  # it is drawn straight from the patch, from its first post on
        return (1 << stack[0][1].first_post) - 1 & ALL_ROWS
    covered, whole = 0, (1 << min(height, ROWS)) - 1
    for top, column in stack:
        covered |= column.covered << min(top, ROWS) if top >= 0 else column.covered >> -top
    # Past a composed column's end comes the next column, which passes for a repeat.
    return ALL_ROWS if covered & whole == whole else covered & whole


def texture_columns(
    texture: Definition, patch: Callable[[str], list[PatchColumn] | None]
) -> Columns | None:
    """None if one of its patches cannot be read."""
    if (stacks := _stacks(texture, patch)) is None:
        return None
    stacks = stacks[: 1 << texture.width.bit_length() - 1]
    sound = [_sound_rows(stack, texture.height) for stack in stacks]
    return Columns(texture.height, sound, [len(stack) > 1 for stack in stacks])


def composed_bytes(texture: Definition, patch: Callable[[str], list[PatchColumn] | None]) -> int:
    """How much memory the columns with several patches take."""
    return texture.height * sum(len(stack) > 1 for stack in _stacks(texture, patch) or ())
