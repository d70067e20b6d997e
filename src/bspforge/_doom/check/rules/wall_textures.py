"""Walls that show without a texture, or with one that vanilla draws wrongly."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bspforge._base.errors import printable
from bspforge._base.findings import Fault, warning
from bspforge._doom.check.project.art import Art
from bspforge._doom.check.project.columns import ALL_ROWS, ROWS, Columns
from bspforge._doom.check.seen_sides import line_lengths
from bspforge._doom.check.subject import Subject
from bspforge._doom.check.walls import PARTS, Walls, seen_walls
from bspforge._doom.check.wording import first_middle, named
from bspforge._doom.games.specials import line_meanings
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.arrays import Bools, Ints, names, numbers
from bspforge._doom.map.movers import sloped_sectors

_UPPER_UNPEGGED, _LOWER_UNPEGGED = 0x8, 0x10
_UDMF_SLOPES = re.compile(rb"(?i)zfloor|zceiling|floorplane_|ceilingplane_")
_UNDRAWN_ACTIONS = "portal", "line property"  # ZDoom's horizon and mirror are the latter


class _Look:
    """A map's walls, with their textures."""

    def __init__(self, subject: Subject) -> None:
        level = subject.level
        self.subject, self.walls = subject, seen_walls(subject)
        self.textures = {
            part: np.array(names(level.sidedefs, part), object)[self.walls.sidedef]
            for part in PARTS
        }
        self.is_sky = {
            part: np.array([flat == subject.game.sky for flat in level.sectors.texts(field)], bool)
            for part, field in (("upper", "ceiling_flat"), ("lower", "floor_flat"))
        }
        self.lengths = line_lengths(subject)

    def has(self, part: str, wanted: set[str]) -> Bools:
        return np.fromiter(map(wanted.__contains__, self.textures[part]), bool)

    def faults(self, kind: str, rows: list[int], part: str, text: str) -> Iterator[Fault]:
        """One for each texture and pair of sectors. `text` has {walls} and may have {name}."""
        walls, groups = self.walls, defaultdict(list)
        for row in {(walls.line[r], walls.sidedef[r]): r for r in reversed(rows)}.values():
            groups[walls.front[row], walls.back[row], self.textures[part][row]].append(row)
        for (sector, _, name), members in sorted(groups.items()):
            lines, cause = sorted(set(walls.line[members].tolist())), walls.cause[members].min()
            place = f"{named('linedef', lines)}, facing sector {sector},"
            message = text.format(walls=place, name=f'"{printable(name)}"')
            message += f" once {walls.causes[cause]} has acted," if cause else ","
            at, sides = first_middle(self.subject, lines), sorted(set(walls.sidedef[members]))
            yield warning(kind, message, at, linedefs=lines, sidedefs=sides, sectors=[sector])


def _drawn_otherwise(subject: Subject, walls: Walls) -> Bools:
    """The walls whose look a port's slopes, false heights or portals decide."""
    level, lines, sectors = subject.level, [], sloped_sectors(subject.level)
    tags = set()
    for line, number in enumerate(level.linedefs.column("special")):
        for special in line_meanings(number, subject.ports)[:1] if number else ():
            if special.action == "transfer" and special.part in ("", "heights"):
                tags.add(level.arguments(line)[0])
            elif special.action in _UNDRAWN_ACTIONS:
                lines.append(line)
    sectors |= {i for i, tag in enumerate(level.sectors.column("tag")) if tag in tags}
    has_slopes = not thing_types("zdoom", "slope").keys().isdisjoint(level.thing_types())
    if has_slopes or _UDMF_SLOPES.search(subject.entry.data("TEXTMAP")):
        sectors = set(range(len(level.sectors)))  # which of them slope is not worked out
    touches = np.isin(walls.front, list(sectors)) | np.isin(walls.back, list(sectors))
    return np.isin(walls.line, lines) | (touches & (walls.back >= 0))


def _flooded(look: _Look, part: str, bare: Bools) -> Bools:
    """The walls of a sector that is mostly ringed by bare steps as the map starts.

    The flat around it spreads over it and hides them, which makes deep water, or a pit for an
    ambush. A pit that never rises is meant to be entered, so it must leave the eye above its rim.
    """
    walls, count = look.walls, len(look.subject.level.sectors)
    lengths = look.lengths[walls.line] * (walls.front != walls.back) * (walls.cause == 0)
    outline, bared = (np.bincount(walls.front, each, count) for each in (lengths, lengths * bare))
    flooded: Bools = (2 * bared > outline)[walls.front]
    if part == "lower":
        is_shallow = walls.back_floor - walls.floor < look.subject.game.eye
        flooded &= is_shallow | np.isin(walls.front, walls.movers)
    return flooded


def _missing(look: _Look, art: Art | None) -> Iterator[Fault]:
    subject, walls = look.subject, look.walls
    blanks = {art.blank} if art else {name.decode() for name in subject.game.blank_textures}
    blanks |= {name for part in PARTS for name in set(look.textures[part]) if name[:1] == "-"}
    blanks |= {""} if subject.target != "vanilla" else set()
    plain, has_middle = ~_drawn_otherwise(subject, walls), ~look.has("middle", blanks)
    for part in PARTS:
        bare = plain & walls.shows(part) & look.has(part, blanks)
        if part == "middle":
            bare &= walls.back < 0
        elif bare.any():
            # The sky behind fills the gap, and a see-through door has only a middle texture.
            bare &= ~(_flooded(look, part, bare) | look.is_sky[part][walls.back] | has_middle)
        text = (
            f"{{walls}} shows a gap for want of {'an' if part == 'upper' else 'a'} {part} texture"
        )
        yield from look.faults("missing-texture", np.flatnonzero(bare).tolist(), part, text)


def _columns_shown(look: _Look, row: int, columns: Columns) -> Iterator[int]:
    level, line = look.subject.level, int(look.walls.line[row])
    width, offset = len(columns.sound_rows), level.sidedefs.get(look.walls.sidedef[row], "x")
    specials = line_meanings(level.linedefs.get(line, "special"), look.subject.ports)
    scrolls = any(special.action == "scroller" for special in specials)
    count = width if scrolls else min(math.floor(look.lengths[line]), width)
    return ((offset + x) % width for x in range(count))


def _medusa(look: _Look, art: Art) -> Iterator[Fault]:
    walls, textures = look.walls, look.textures["middle"]
    rows = [
        row
        for row in np.flatnonzero(
            (walls.back >= 0) & walls.shows("middle") & ~look.has("middle", {"-", art.blank})
        ).tolist()
        if (columns := art.columns(textures[row]))
        and any(columns.is_composed[x] for x in _columns_shown(look, row, columns))
    ]
    text = "{walls} is see-through, but patches overlap in its texture {name}, so vanilla draws "
    yield from look.faults("medusa", rows, "middle", text + "noise and may stall or crash")


def _texture_tops(look: _Look, part: str, heights: Ints) -> Ints:
    """The height in the map of each wall's first row of texture, as it is pegged."""
    walls, level = look.walls, look.subject.level
    flags = numbers(level.linedefs, "flags")[walls.line, 0]
    if part == "middle":
        tops = np.where(flags & _LOWER_UNPEGGED, walls.floor + heights, walls.ceiling)
    elif part == "upper":
        tops = np.where(flags & _UPPER_UNPEGGED, walls.ceiling, walls.back_ceiling + heights)
    else:
        ceilings = np.where(_between_skies(look), walls.back_ceiling, walls.ceiling)
        tops = np.where(flags & _LOWER_UNPEGGED, ceilings, walls.back_floor)
    offsets: Ints = numbers(level.sidedefs, "y")[walls.sidedef, 0]
    return offsets + tops.astype(np.int64)


def _between_skies(look: _Look) -> Bools:
    both: Bools = look.is_sky["upper"][look.walls.front] & look.is_sky["upper"][look.walls.back]
    return both


def _tutti_frutti(look: _Look, art: Art, part: str) -> Iterator[Fault]:
    walls, textures = look.walls, look.textures[part]
    solid = walls.shows(part)
    if part != "lower":
        solid &= walls.back < 0 if part == "middle" else ~_between_skies(look)
    gappy = {
        name: columns
        for name in set(textures[solid]) - {art.blank}
        if (columns := art.columns(name)) and min(columns.sound_rows) != ALL_ROWS
    }
    heights = np.array([gappy[name].height if name in gappy else 0 for name in textures], np.int64)
    (bottoms, tops), rows = walls.span(part), []
    firsts = (_texture_tops(look, part, heights) - tops) % ROWS
    for row in np.flatnonzero(solid & (heights > 0)).tolist():
        shown = (1 << min(int(tops[row] - bottoms[row]), ROWS)) - 1 << int(firsts[row])
        shown, columns = (shown | shown >> ROWS) & ALL_ROWS, gappy[textures[row]]
        if any(shown & ~sound for sound in set(columns.sound_rows)) and any(
            shown & ~columns.sound_rows[x] for x in _columns_shown(look, row, columns)
        ):
            rows.append(row)
    text = f"{{walls}} shows rows that its {part} texture {{name}} lacks, so vanilla draws noise"
    yield from look.faults("tutti-frutti", rows, part, text)


def faults(subject: Subject) -> Iterator[Fault]:
    if not (subject.level.sectors and subject.level.linedefs):
        return
    look, art = _Look(subject), subject.project.art
    yield from _missing(look, art)
    if art and subject.for_vanilla:
        yield from _medusa(look, art)
        for part in PARTS:
            yield from _tutti_frutti(look, art, part)
