"""Things in the void, or stuck."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from bspforge import _core
from bspforge._base.findings import Fault, error, warning
from bspforge._base.tasks import wait_for
from bspforge._doom.check.subject import Subject
from bspforge._doom.games import things as facts
from bspforge._doom.games.things import DEATHMATCH_START, PLAYER_STARTS, ThingType
from bspforge._doom.map.model import IMPASSABLE
from bspforge._doom.map.movers import movable_sectors
from bspforge._doom.map.prepared import NO_COLLISION, PreparedMap

_BLOCKS_MONSTERS = 2
_CELL = 64
_WIDEST = 512  # a patch may give any radius, and each cell under a thing takes time
_MOST_IN_CELL = 32  # or a heap of things would take quadratic time


class _Thing(NamedTuple):
    number: int
    x: int
    y: int
    type: ThingType
    played: bool  # a player starts as it; an earlier start of the same player is a voodoo doll

    def __str__(self) -> str:
        return f"thing {self.number} ({self.type.name})"

    @property
    def moves(self) -> bool:
        return self.played or (self.type.monster and self.type.stride > 0)

    @property
    def stuck_radius(self) -> int:
        """The radius of the part that its first step cannot clear."""
        return self.type.radius - max(self.type.stride, 1)

    def fault(self, kind: str, text: str, **records: list[int]) -> Fault:
        fatal = self.played and self.type.number == PLAYER_STARTS[0]
        make = error if fatal else warning
        return make(kind, f"{self} {text}", (self.x, self.y), things=[self.number], **records)


def _read_things(subject: Subject) -> list[_Thing]:
    level, types = subject.level, dict(subject.thing_types)
    # Anchors lie inside their polyobjects.
    anchors = facts.thing_types("zdoom", "polyobject anchor")
    for n in level.thing_types() - types.keys():
        types[n] = ThingType(number=n, name=f"type {n}")
    rows = list(enumerate(zip(*map(level.things.column, ("x", "y", "type")), strict=True)))
    last = {kind: i for i, (_, _, kind) in rows if kind in PLAYER_STARTS}
    return [
        _Thing(i, x, y, types[kind], played=last.get(kind) == i or kind == DEATHMATCH_START)
        for i, (x, y, kind) in rows
        if not (kind in anchors and level.has_hexen_specials)
    ]


def _sectors_of(things: list[_Thing], core_map: _core.Map) -> list[int]:
    """A thing on a wall counts as in its sector."""
    sectors = _core.sectors_at(core_map, [(thing.x, thing.y) for thing in things])
    for dx, dy in product((-1, 1), repeat=2):
        lost = [i for i, sector in enumerate(sectors) if sector < 0]
        if not lost:
            break
        near = np.clip([(things[i].x + dx, things[i].y + dy) for i in lost], -32768, 32767)
        for i, sector in zip(lost, _core.sectors_at(core_map, near.tolist()), strict=True):
            sectors[i] = sector
    return sectors


def _in_walls(subject: Subject, core_map: _core.Map, movers: list[_Thing]) -> Iterator[Fault]:
    level = subject.level
    collides = np.resize(np.array(subject.prepared.traits, np.uint8), len(level.linedefs))
    one_sided = (subject.sectors < 0).any(1)
    for monsters, flags in ((False, IMPASSABLE), (True, IMPASSABLE | _BLOCKS_MONSTERS)):
        walls = (one_sided | np.frombuffer(level.flagged(flags), bool)) & (
            collides & NO_COLLISION == 0
        )
        things = [t for t in movers if t.type.monster == monsters and t.stuck_radius > 0]
        squares = np.array([(thing.x, thing.y, thing.stuck_radius) for thing in things], np.int32)
        answer = _core.lines_through(subject.pool, core_map, squares.tobytes(), walls.tobytes())
        for thing, line in zip(things, array("i", wait_for(answer)), strict=True):
            if line >= 0:
                yield thing.fault("thing-in-wall", f"is stuck in linedef {line}", linedefs=[line])


def _under_ceilings(subject: Subject, placed: list[tuple[_Thing, int]]) -> Iterator[Fault]:
    floors, ceilings = map(subject.level.sectors.column, ("floor", "ceiling"))
    cramped = [(t, s) for t, s in placed if t.moves and ceilings[s] - floors[s] < t.type.height]
    movable = movable_sectors(subject.level) if cramped else ()
    for thing, sector in cramped:
        if sector not in movable:
            room = ceilings[sector] - floors[sector]
            text = f"is {thing.type.height} high, but sector {sector} only {room},"
            yield thing.fault("thing-too-tall", text, sectors=[sector])


def _appearances(subject: Subject) -> Callable[[_Thing], int]:
    """Gives a thing a bit for each skill, mode and class of player with which it appears."""
    flags = subject.level.things.column("flags")

    def games(thing: _Thing) -> int:
        skills = flags[thing.number] & 7
        modes = facts.modes_of(flags[thing.number], hexen=subject.level.has_args)
        classes = flags[thing.number] >> 5 & 7 if subject.game.name == "hexen" else 1
        if thing.type.role == "player start":
            skills, classes = 7, 7
            modes = facts.COOPERATIVE | facts.SINGLE * (thing.type.number == 1)
        bits = sum(skills << 3 * i for i, mode in enumerate(facts.MODES) if modes & mode)
        return sum(bits << 9 * i for i in range(3) if classes >> i & 1)

    return games


def _cells(thing: _Thing) -> Iterator[tuple[int, int]]:
    radius = min(thing.type.radius, _WIDEST)
    xs, ys = (range((v - radius) // _CELL, (v + radius) // _CELL + 1) for v in (thing.x, thing.y))
    return product(xs, ys)


def _spans(subject: Subject, placed: list[tuple[_Thing, int]]) -> dict[int, tuple[float, float]]:
    """The bottom and top of each thing. Only to Doom's collisions is it infinitely tall."""
    level = subject.level
    if subject.game.name == "doom" and not level.has_args:
        return {thing.number: (-math.inf, math.inf) for thing, _ in placed}
    floors, ceilings = map(level.sectors.column, ("floor", "ceiling"))
    spans: dict[int, tuple[float, float]] = {}
    for thing, sector in placed:
        z, height = level.things.get(thing.number, "z") if level.has_args else 0, thing.type.height
        bottom = ceilings[sector] - height - z if thing.type.hanging else floors[sector] + z
        spans[thing.number] = bottom, bottom + height
    return spans


def _in_each_other(subject: Subject, placed: list[tuple[_Thing, int]]) -> Iterator[Fault]:
    games_of = _appearances(subject)
    placed = [(thing, sector) for thing, sector in placed if thing.type.solid and thing.type.radius]
    solids, spans = [(thing, games_of(thing)) for thing, _ in placed], _spans(subject, placed)
    grid = defaultdict(list)
    for thing, games in solids:
        for cell in _cells(thing):
            grid[cell].append((thing, games))
    reported = set()
    for thing, games in solids:
        if not thing.moves:
            continue
        x, y, radius = thing.x, thing.y, thing.stuck_radius
        near = (pair for cell in _cells(thing) for pair in grid[cell][:_MOST_IN_CELL])
        for other, other_games in near:
            reach = radius + other.type.radius
            if abs(other.x - x) >= reach or abs(other.y - y) >= reach or other is thing:
                continue
            (bottom, top), (other_bottom, other_top) = spans[thing.number], spans[other.number]
            if bottom >= other_top or top <= other_bottom:
                continue
            if games & other_games and (other.number, thing.number) not in reported:
                reported.add((thing.number, other.number))
                text, pair = f"{thing} is stuck in {other}", [thing.number, other.number]
                yield warning("thing-in-thing", text, (x, y), things=pair)
                break


def faults(subject: Subject) -> Iterator[Fault]:
    if PLAYER_STARTS[0] not in subject.level.thing_types():
        for_deathmatch = DEATHMATCH_START in subject.level.thing_types()
        yield (warning if for_deathmatch else error)("no-start", "there is no player 1 start")
    things, core_map = _read_things(subject), PreparedMap(subject.level).core_map()
    placed = []
    for thing, sector in zip(things, _sectors_of(things, core_map), strict=True):
        if sector < 0:
            yield thing.fault("thing-in-void", "is in the void")
        else:
            placed.append((thing, sector))
    yield from _in_walls(subject, core_map, [thing for thing, _ in placed if thing.moves])
    yield from _under_ceilings(subject, placed)
    if not subject.level.format.is_text:  # whose things may be scaled, or stand on 3D floors
        yield from _in_each_other(subject, placed)
