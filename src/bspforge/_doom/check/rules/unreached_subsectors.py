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
        at = rounded(tree.vertices[tree.start[tree.first[subsector]]])
        yield warning("unreached-subsector", f"no node leads to subsector {subsector}", at)
