"""Subsectors that have segs of more than one sector."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault, warning
from bspforge._doom.check.subject import MOST_FAULTS, Subject, rounded


def faults(subject: Subject) -> Iterator[Fault]:
    if not (segs := subject.segs):
        return
    tree = segs.tree
    sectors = tree.seg_sector[segs.number]
    foreign = np.flatnonzero((sectors != tree.sector[segs.subsector]) & ~segs.borrowed)
    _, first = np.unique(segs.subsector[foreign], return_index=True)
    for i in foreign[first][: MOST_FAULTS + 1]:
        subsector = segs.subsector[i]
        text = (
            f"subsector {subsector} is in sector {tree.sector[subsector]}, "
            f"but has a seg of sector {sectors[i]}"
        )
        yield warning(
            "mixed-subsector",
            text,
            rounded(segs.ends[i].mean(0)),
            linedefs=[segs.linedef[i]],
            sectors=[tree.sector[subsector], sectors[i]],
        )
