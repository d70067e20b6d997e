"""The rules of `check`. To add one, write its file and name its function in RULES.

A rule takes a Subject and yields Faults, which are reported in the order of RULES. It may stop
after MOST_FAULTS + 1 of a kind, as no more are listed. Each kind is described in docs/check.md.
"""

from collections.abc import Callable, Iterable

from bspforge._base.findings import Fault
from bspforge._doom.check.rules import (
    blockmap,
    boxes,
    drifted_segs,
    floors,
    geometry,
    missing_segs,
    mixed_subsectors,
    nodes,
    reject,
    seg_angles,
    things,
    unknown_art,
    unknown_things,
    unreached_subsectors,
)
from bspforge._doom.check.subject import Subject

RULES: tuple[Callable[[Subject], Iterable[Fault]], ...] = (
    geometry.faults,
    things.faults,
    unknown_things.faults,
    unknown_art.faults,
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
