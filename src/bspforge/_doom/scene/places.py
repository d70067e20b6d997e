"""Where a body starts, and where teleport lines take it."""

from collections.abc import Collection, Iterator

import numpy as np

from bspforge._doom.games.specials import line_specials
from bspforge._doom.games.things import DEATHMATCH_START, PLAYER_RADIUS, PLAYER_STARTS, thing_types
from bspforge._doom.map.arrays import numbers
from bspforge._doom.scene.plan import Plan
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.solids import level_shapes, prisms
from bspforge._scene.model import Pose, Trigger


def _things(setting: Setting, kinds: Collection[int]) -> Iterator[tuple[int, int, Pose]]:
    """The number, sector and pose of each thing of these types."""
    plan, table = setting.plan, setting.plan.level.things
    rows = numbers(table, "x", "y", "angle", "type")
    found = np.flatnonzero(np.isin(rows[:, 3], list(kinds)))
    sectors = plan.sectors_at(rows[found, :2].astype(float))
    for i, sector in zip(found.tolist(), sectors.tolist(), strict=True):
        x, y, angle, _ = map(float, rows[i])
        lift = table.get(i, "z") if "z" in table.layout.fields else 0
        _, z = setting.relief.ground(sector, np.array([x, y]), lift)
        yield i, sector, Pose((x, y, z), angle)


def _roomiest(plan: Plan) -> Pose:
    """The middle of the subsector with the most space."""
    tree, outlines = plan.tree, plan.outlines()
    spans = np.maximum.reduceat(outlines, tree.first) - np.minimum.reduceat(outlines, tree.first)
    floors, ceilings = plan.heights.reshape(2, -1)
    best = np.minimum(spans.min(1), 4 * (ceilings - floors)[tree.sector]).argmax()
    x, y = outlines[tree.first[best] :][: tree.count[best]].mean(0).tolist()
    return Pose((x, y, float(floors[tree.sector[best]])))


def spawns(setting: Setting) -> list[Pose]:
    """Of one player's starts the last counts; those before it are voodoo dolls."""
    poses = [pose for kind in PLAYER_STARTS for *_, pose in list(_things(setting, (kind,)))[-1:]]
    poses += (pose for *_, pose in _things(setting, (DEATHMATCH_START,)))
    return poses or [_roomiest(setting.plan)]


def _teleport_lines(setting: Setting) -> Iterator[tuple[int, Pose]]:
    level = setting.plan.level
    hexen = level.has_hexen_specials
    if not (hexen or level.has_doom_specials):
        return
    port = "zdoom" if hexen else "boom"
    landings: dict[tuple[int, int], Pose] = {}  # by thing id and sector tag, of which 0 is any
    for i, sector, pose in _things(setting, thing_types(port, "destination", "map spot")):
        thing, tag = level.things.get(i, "id") if hexen else 0, level.sectors.get(sector, "tag")
        for key in {(thing, tag), (thing, 0), (0, tag)} - {(0, 0)}:
            landings.setdefault(key, pose)
    # Those that take a player who walks over them to a thing.
    specials = {
        number: each
        for number, each in line_specials(port, "teleport").items()
        if each.tag != "line" and each.trigger != "switch" and not each.monsters_only
    }
    tags = level.tags()
    for i, number in enumerate(level.linedefs.column("special")):
        if special := specials.get(number):
            given = level.arguments(i)
            key = (
                (given[0], given[special.args.index("sector")])
                if hexen
                else (0, tags[i] or given[0])
            )
            if key in landings:
                yield i, landings[key]


def teleports(setting: Setting) -> Iterator[Trigger]:
    plan = setting.plan
    # Doom minds no heights, and the floors beside a line may move.
    bottom, top = level_shapes(plan.heights.min()), level_shapes(plan.heights.max())
    for line, landing in _teleport_lines(setting):
        ends, sectors = plan.lines[line], plan.line_sectors[line]
        if sectors.min() < 0 or not (length := np.hypot(*(ends[1] - ends[0]))):
            continue
        dx, dy = along = (ends[1] - ends[0]) / length
        # Doom waits for a body's middle to cross, but a trigger for its edge to touch.
        trim = along * min(PLAYER_RADIUS, length / 2)
        sheet = ends + np.array([trim, -trim]) + np.array([-dy, dx]) * PLAYER_RADIUS / 2
        yield Trigger(prisms(sheet, np.array([2]), bottom, top), landing, (-dy, dx, 0))
