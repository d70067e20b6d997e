"""Subsectors that no node leads to."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault, warning
from bspforge._doom.check.subject import MOST_FAULTS, Subject, rounded


def faults(subject: Subject) -> Iterator[Fault]:
    if not (segs := subject.segs):
        return
    tree = segs.tree
    for subsector in np.flatnonzero(~segs.is_reached)[: MOST_FAULTS + 1]:
        first, count = tree.first[subsector], tree.count[subsector]
        lines = set(tree.linedef[first : first + count].tolist()) - {-1}
        text = f"no node leads to subsector {subsector}"
        at = rounded(tree.vertices[tree.start[first]])
        yield warning("unreached-subsector", text, at, linedefs=sorted(lines))
