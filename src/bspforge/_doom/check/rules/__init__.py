"""The rules of `check`. To add one, write its file and name its function in RULES.

A rule takes a Subject and yields Faults, which are reported in the order of RULES. It may stop
after MOST_FAULTS + 1 of a kind, as no more are listed. Each kind is described in docs/check.md.
"""

from collections.abc import Callable, Iterable

from bspforge._base.findings import Fault
from bspforge._doom.check.rules import (
    blockmap,
    boxes,
    crowded_lines,
    drifted_segs,
    endings,
    extents,
    floors,
    geometry,
    missing_segs,
    mixed_subsectors,
    movers,
    nodes,
    polyobjects,
    progress,
    reject,
    seg_angles,
    spawning,
    tags,
    teleporters,
    texture_lists,
    things,
    triggers,
    unknown_art,
    unknown_specials,
    unknown_things,
    unreached_subsectors,
    wall_textures,
)
from bspforge._doom.check.subject import Subject

RULES: tuple[Callable[[Subject], Iterable[Fault]], ...] = (
    geometry.faults,
    things.faults,
    unknown_things.faults,
    unknown_art.faults,
    texture_lists.faults,
    unknown_specials.faults,
    tags.faults,
    teleporters.faults,
    triggers.faults,
    endings.faults,
    spawning.faults,
    extents.faults,
    polyobjects.faults,
    movers.faults,
    crowded_lines.faults,
    progress.faults,
    wall_textures.faults,
    nodes.faults,
    unreached_subsectors.faults,
    missing_segs.faults,
    seg_angles.faults,
    drifted_segs.faults,
    boxes.faults,
    mixed_subsectors.faults,
    floors.faults,
    blockmap.faults,
    reject.faults,
)
