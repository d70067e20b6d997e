"""The map that the rules examine, with what several of them derive from it."""

from collections import defaultdict
from collections.abc import Mapping, Set
from contextlib import suppress
from functools import cached_property

import numpy as np

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.record import Record, changed
from bspforge._doom.bsp.tree_arrays import TreeArrays, tree_arrays
from bspforge._doom.build.effects.apply import apply_effects
from bspforge._doom.build.effects.merging import stand_ins
from bspforge._doom.check.drawn_segs import DrawnSegs, drawn_segs
from bspforge._doom.check.omissions import SIDE_TRAITS, Traits, seg_traits
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.project.files import Project, no_project
from bspforge._doom.check.project.identity import game_of_map
from bspforge._doom.games.engines import GAMES, Game
from bspforge._doom.games.things import PLAYER_STARTS, ThingType
from bspforge._doom.map.arrays import Bools, Floats, Ints, line_ends, sectors_of
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.prepared import DUPLICATE_LINE, PreparedMap
from bspforge._doom.map.reach import reachable_sectors

MOST_FAULTS = 1000  # that are listed of each kind in a map


def rounded(point: Floats | tuple[float, float]) -> tuple[int, int]:
    """As a Fault's position."""
    return round(point[0]), round(point[1])


class Subject(Record):
    """Each property is worked out when a rule first asks for it.

    Attributes:
        target: One of TARGETS. If none was asked for, it is "vanilla" where `for_vanilla` holds,
            and otherwise the most lenient.
        for_vanilla: The map is held to what the original engine can load.
        has_limits: It is held to the target's limits and formats, whichever the target is.
        tree: None if the map has no nodes that an engine could walk; `tree_error` then says why.
    """

    entry: MapEntry
    level: Map
    game: Game
    target: str
    for_vanilla: bool
    has_limits: bool
    project: Project
    tree: TreeArrays | None
    tree_error: str
    pool: _core.Pool

    @cached_property
    def ports(self) -> tuple[str, ...]:
        """The tables in which the target finds this map's specials; see games/rows.py."""
        if self.level.has_hexen_specials:
            return ("zdoom" if self.target == "zdoom" else "hexen",)
        if self.game.name != "doom" or self.target in ("vanilla", "limit-removing"):
            return (self.game.name,)
        return ("id24", "others") if self.target == "zdoom" else (self.target,)

    @cached_property
    def thing_types(self) -> Mapping[int, ThingType]:
        """The things that the game, the target and the project have, by number."""
        return self.project.thing_types(self.game.name, self.target)

    @cached_property
    def has_custom_code(self) -> bool:
        """Whether a DEHACKED patch or ZDoom's actors may make any thing do anything.

        Whether one type of thing is changed is its `patched`.
        """
        project = self.project
        return project.patch.changes_code or (self.target == "zdoom" and project.actors.has_code)

    @cached_property
    def ends(self) -> Floats:
        """For each linedef, its start and its end."""
        return line_ends(self.level)

    @cached_property
    def sectors(self) -> Ints:
        """For each linedef, the front and the back one, or -1."""
        return sectors_of(self.level)

    @cached_property
    def borders(self) -> list[dict[int, list[int]]]:
        """For each sector, its linedefs by the other sector that they have, or -1 for none."""
        found: list[dict[int, list[int]]] = [{} for _ in range(len(self.level.sectors))]
        for line, (front, back) in enumerate(self.sectors.tolist()):
            for own, other in ((front, back), (back, front)) * (front != back):
                if own >= 0:
                    found[own].setdefault(other, []).append(line)
        return found

    @cached_property
    def segs(self) -> DrawnSegs | None:
        """None if there is no tree."""
        return drawn_segs(self.tree, self.level, self.ends) if self.tree else None

    @cached_property
    def prepared(self) -> PreparedMap:
        """The map as a build would take it. Effects may edit its level, so that is a copy."""
        level = self.level
        prepared = PreparedMap(Map(self.entry) if level.has_effects else level)
        if level.has_effects:
            with suppress(BspforgeError):  # a tag that is no valid speed was not meant as an effect
                apply_effects(prepared, safe=True)
        if not level.format.is_text:
            prepared.mark(stand_ins(prepared.level), DUPLICATE_LINE)
        return prepared

    @cached_property
    def _seg_traits(self) -> Traits:
        return seg_traits(self.level, self.prepared, self.tree)

    @cached_property
    def undrawn(self) -> Bools:
        """For each linedef and side, whether a builder left out its segs on purpose."""
        marks: Bools = np.bitwise_and(self._seg_traits[:, None], SIDE_TRAITS) != 0
        return marks

    @cached_property
    def drawn_map(self) -> _core.Map:
        """The map less its undrawn sides, which is all that the tree has to match."""
        prepared = PreparedMap(self.level)
        prepared.traits[:] = self._seg_traits.tobytes()
        return prepared.core_map()

    @cached_property
    def reached(self) -> Set[int]:
        """The sectors that a player may get to."""
        return reachable_sectors(self.level, self.game, self.drawn_map)

    @cached_property
    def _things_by_type(self) -> Mapping[int, list[tuple[int, int]]]:
        xs, ys, kinds = map(self.level.things.column, ("x", "y", "type"))
        sectors = _core.sectors_at(self.drawn_map, list(zip(xs, ys, strict=True)))
        found = defaultdict(list)
        for i, (kind, sector) in enumerate(zip(kinds, sectors, strict=True)):
            if sector >= 0:
                found[kind].append((i, sector))
        return found

    def things_of(self, *kinds: int) -> list[tuple[int, int]]:
        """The number and the sector of each thing of these types that is not in the void."""
        return [pair for kind in kinds for pair in self._things_by_type.get(kind, ())]


def _default_target(level: Map, game: str, options: CheckOptions) -> str:
    """Vanilla, unless its engine cannot read the map's format and no game was asked for."""
    is_foreign = level.format.is_text or (level.has_args and game != "hexen" and not options.game)
    return "zdoom" if options.no_limits or is_foreign else "vanilla"


def read_subject(
    entry: MapEntry,
    pool: _core.Pool,
    options: CheckOptions | None = None,
    project: Project | None = None,
) -> Subject:
    level, options, project = Map(entry), options or CheckOptions(), project or no_project()
    game = (
        options.game
        or project.game
        or game_of_map(level, lambda name: project.thing_types(name, "zdoom"))
    )
    target = options.target or _default_target(level, game, options)
    has_limits = not options.no_limits and not level.format.is_text
    player = project.thing_types(game, target)[PLAYER_STARTS[0]]
    try:
        tree, tree_error = tree_arrays(entry, level), ""
    except BspforgeError as error:
        tree, tree_error = None, str(error)
    return Subject(
        entry=entry,
        level=level,
        game=changed(GAMES[game], height=player.height),
        target=target,
        for_vanilla=has_limits and target == "vanilla",
        has_limits=has_limits,
        project=project,
        tree=tree,
        tree_error=tree_error,
        pool=pool,
    )
