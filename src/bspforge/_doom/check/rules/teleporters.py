"""Teleporters that lead nowhere."""

from collections.abc import Iterator

import numpy as np

from bspforge import _core
from bspforge._base.findings import Fault
from bspforge._doom.bsp.tree_arrays import subsectors_at
from bspforge._doom.check.actions import known_actions
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.arrays import numbers
from bspforge._doom.map.tags import by_tag

_AROUND = (0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)


def _landing_sectors(subject: Subject) -> set[int]:
    """A landing on a border counts for the sectors on both sides."""
    types = {**thing_types("zdoom", "destination"), **subject.thing_types}
    landings = [n for n, each in types.items() if each.role == "destination"]
    things = numbers(subject.level.things, "x", "y", "type")
    places = things[np.isin(things[:, 2], landings), :2]
    points = np.clip((places[:, None] + _AROUND).reshape(-1, 2), -32768, 32767)
    if subject.tree:
        return set(subject.tree.sector[subsectors_at(subject.tree, points.astype(float))].tolist())
    return set(_core.sectors_at(subject.drawn_map, points.tolist()))


def faults(subject: Subject) -> Iterator[Fault]:
    teleporters = [pair for pair in known_actions(subject) if pair[1].action == "teleport"]
    if not teleporters:
        return
    level, landed = subject.level, _landing_sectors(subject)
    tagged = by_tag(level.sectors)
    working = {tag for tag, sectors in tagged.items() if not landed.isdisjoint(sectors)}
    ids = level.things.values("id") - {0} if level.has_hexen_specials else frozenset()
    for action, special in teleporters:
        args = dict(zip(special.args, action.args, strict=False))
        tag = args.get("sector", action.tag)
        if args.get("thing") or (args and not tag):
            if special.tag == "thing" and action.tag not in ids:
                text = f"teleports nowhere: no thing has the id {action.tag},"
                yield action.fault("no-destination", text)
        elif special.tag != "line" and tag not in working and (args or not tag or tag in tagged):
            text = f"teleports nowhere: no sector with tag {tag} has a teleport landing,"
            yield action.fault("no-destination", text, tagged.get(tag, ())[:8] if tag else ())
