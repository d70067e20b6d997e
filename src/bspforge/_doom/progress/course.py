"""What a playthrough needs to know of a map, whatever the skill."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bspforge._base.record import Record
from bspforge._doom.games.bosses import BOSS_DEATHS
from bspforge._doom.games.engines import Game
from bspforge._doom.games.rows import lineage
from bspforge._doom.games.sector_specials import SectorSpecial, sector_special
from bspforge._doom.games.specials import LineSpecial, line_meanings
from bspforge._doom.games.things import PLAYER_STARTS, SKILLS, ThingType, thing_types
from bspforge._doom.map.arrays import line_ends, numbers
from bspforge._doom.map.exits import find_exits
from bspforge._doom.map.flags import linedef_flags, thing_flags
from bspforge._doom.map.model import Map
from bspforge._doom.map.movers import sloped_sectors
from bspforge._doom.progress.heights import Layout
from bspforge._doom.progress.regions import Regions

ALL_SKILLS = sum(SKILLS)

# These can take a player anywhere, or open any wall.
_UNFOLLOWED = frozenset(
    {"script", "puzzle", "portal", "extra data", "thrust", "spawn"}
    | {"polyobject", "polyobject start", "polyobject line"}
    | {"thing property", "line property", "game property"}
)
_UNREAD_KEYS = re.compile(rb"(?i)\b(?:(?:floor|ceiling)plane_a|zfloor|zceiling|moreids|gravity)\b")
_LOCK_COLOURS = "red", "blue", "yellow"  # of ZDoom's locks 1 to 6, and again from 129


class Rules(Record):
    """Attributes:
    ports: The tables of specials, of which the first that has a number counts.
    jumps: The port lets the player jump and crouch.
    modded: The project changes what things, or their deaths, do.
    custom_code: It does so with code pointers or actors.
    """

    game: Game
    ports: tuple[str, ...]
    types: Mapping[int, ThingType]
    jumps: bool = False
    modded: bool = False
    custom_code: bool = False


class Trigger(NamedTuple):
    """Attributes:
    linedef: -1 for a boss's death or a thing's special.
    how: "walk", "use" or "shoot".
    sectors: Those that the special is applied to.
    key: As LineSpecial.key.
    """

    linedef: int
    special: LineSpecial
    how: str
    tag: int
    sectors: tuple[int, ...]
    key: str = ""


class Thing(NamedTuple):
    number: int
    type: ThingType
    at: tuple[int, int]
    region: int
    skills: int
    id: int


def _lenient_ports(level: Map, rules: Rules) -> tuple[str, ...]:
    """A special that only a later port has counts too, as `unknown-special` reports it."""
    if level.has_hexen_specials:
        return (*rules.ports, "zdoom")
    return (*rules.ports, "id24", "others") if rules.game.name == "doom" else rules.ports


def can_be_followed(level: Map, rules: Rules, text: bytes = b"") -> bool:
    """Whether the map itself shows every way to get on. `text` is its TEXTMAP."""
    ports, present = _lenient_ports(level, rules), level.thing_types()
    specials = {*level.linedefs.values("special")}
    if level.has_hexen_specials:
        specials |= level.things.values("special")
    actions = {each.action for n in specials for each in line_meanings(n, ports)}
    shaping = thing_types("zdoom", "slope", "stack").keys() - thing_types(rules.game.name).keys()
    return not (
        rules.game.name == "strife"  # its keys and doors are won in conversations
        or PLAYER_STARTS[0] not in present
        or not np.diff(line_ends(level), axis=1).any()
        or not len(level.sectors)
        or find_exits(level, rules.game.name, rules.ports).uncertain
        or actions & _UNFOLLOWED
        or shaping & present
        or _UNREAD_KEYS.search(text)
    )


class Course:
    """Attributes:
    tagged: The sectors with each tag.
    specials: Of the sectors that have one.
    triggers: Of lines and, in Hexen's format, of things.
    things: Those of known types that appear in single player.
    free: The sectors that may have any heights: sloped, with 3D floors, or moved by unknown means.
    conveyors: The sectors that carry things along.
    """

    def __init__(self, level: Map, rules: Rules) -> None:
        self.level, self.rules, self.ports = level, rules, _lenient_ports(level, rules)
        self.regions, self.layout = Regions(level, rules.game), Layout(level)
        self.tagged: dict[int, list[int]] = defaultdict(list)
        for sector, tag in enumerate(level.sectors.column("tag")):
            self.tagged[max(tag, 0)].append(sector)
        self.specials = dict(self._sector_specials())
        self.free = sloped_sectors(level)
        self.conveyors = {i for i, special in self.specials.items() if special.push}
        self.triggers = [*self._line_triggers(), *self._thing_triggers()]
        self.things = list(self._things())
        if rules.modded:
            named = {each.tag for each in self.triggers} - {each.tag for each in BOSS_DEATHS}
            self.free.update(*(self.tagged[tag] for tag in self.tagged.keys() - named - {0}))

    def meaning(self, number: int) -> LineSpecial | None:
        return next(iter(line_meanings(number, self.ports)), None)

    def lines_like(self, teleporter: Trigger) -> list[int]:
        """The other lines that a teleporter between lines may lead to."""
        lines = self.regions.edges_of.keys() - {teleporter.linedef}
        if not self.level.has_hexen_specials:
            return [i for i in lines if self.level.linedefs.get(i, "tag") == teleporter.tag]
        wanted = self.level.arguments(teleporter.linedef)[1]
        if self.level.has_args:
            return [i for i in lines if self.level.arguments(i)[0] == wanted]
        return [i for i in lines if self.level.linedefs.get(i, "tag") == wanted]

    def _sector_specials(self) -> Iterator[tuple[int, SectorSpecial]]:
        # Vanilla exits at a special with Boom's bits, so a map that has one is meant for a port.
        ports = [port for port in self.ports if lineage(port)[0] != "others"]
        for sector, number in enumerate(self.level.sectors.column("special")):
            for port in ports if number else ():
                if special := sector_special(port, number):
                    yield sector, special
                    break

    def _line_triggers(self) -> Iterator[Trigger]:
        level = self.level
        tags, backs = level.tags(), level.sectors_on("back")
        for line, number in enumerate(level.linedefs.column("special")):
            if not number:
                continue
            args = level.arguments(line) if level.has_hexen_specials else (tags[line],)
            special, tag = self.meaning(number), args[0]
            named = self.tagged.get(tag, []) if tag else []
            if not special or special.action in ("slope", "sector property"):
                self.free.update(named)
            elif "things" in special.part or (special.action == "scroller" and special.args):
                self.conveyors.update(named)
            elif special.trigger != "always":
                if special.trigger == "manual" or (level.has_hexen_specials and not tag):
                    named = [back] if (back := backs[line]) is not None else []
                elif not tag and special.action != "exit":  # vanilla finds every untagged sector
                    named = self.tagged.get(0, [])
                key = self._lock(special, args)
                for how in self._ways_to_trigger(line, special):
                    yield Trigger(line, special, how, tag, tuple(named), key)

    def _lock(self, special: LineSpecial, args: tuple[int, ...]) -> str:
        """Hexen's keys are carried between maps, so its locks count as open."""
        if "key" not in special.args or self.rules.game.name != "doom":
            return special.key
        number = args[special.args.index("key")] & 0x7F
        return _LOCK_COLOURS[(number - 1) % 3] if 1 <= number <= 6 else ""

    def _ways_to_trigger(self, line: int, special: LineSpecial) -> Collection[str]:
        if special.trigger:
            return ["use" if special.trigger in ("switch", "manual") else special.trigger]
        if not self.level.has_hexen_specials:
            return []
        bits, flags = self.level.linedefs.get(line, "flags"), linedef_flags(self.level.format.name)
        ways = {"playercross": "walk", "playeruse": "use", "playerpush": "use", "impact": "shoot"}
        found = [how for name, how in ways.items() if bits & flags[name][0] == flags[name][1]]
        return found or ["shoot"]  # monsters and missiles are taken to get wherever shots do

    def _thing_triggers(self) -> Iterator[Trigger]:
        things = self.level.things
        for i, number in enumerate(
            things.column("special") if self.level.has_hexen_specials else ()
        ):
            if number and (special := self.meaning(number)):
                tag = (
                    things.get_bytes(i, "args")[0] if self.level.has_args else things.get(i, "arg0")
                )
                yield Trigger(-1, special, "", tag, tuple(self.tagged.get(tag, [])))

    def _things(self) -> Iterator[Thing]:
        level = self.level
        types = {**thing_types("zdoom", "destination"), **self.rules.types}
        mask, value = thing_flags(level.format.name)["single"]
        places = self.regions.at(numbers(level.things, "x", "y").astype(float))
        rows = numbers(level.things, "x", "y", "type", "flags").tolist()
        ids = level.things.column("id") if level.has_hexen_specials else [0] * len(rows)
        for i, (x, y, number, flags) in enumerate(rows):
            if (kind := types.get(number)) and (kind.unspawned or flags & mask == value):
                skills = ALL_SKILLS if kind.unspawned else flags & ALL_SKILLS
                yield Thing(i, kind, (x, y), places[i], skills, ids[i])
