"""Segs whose stored angle is not their direction."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault, warning
from bspforge._doom.build.effects.tags import SEG_SPECIALS
from bspforge._doom.check.subject import MOST_FAULTS, Subject, rounded

_MOST_DEGREES = 1


def faults(subject: Subject) -> Iterator[Fault]:
    if not (segs := subject.segs) or segs.tree.stored.format.extended:  # which stores no angles
        return
    stored = segs.tree.angle[segs.number] * 360 / 65536
    # A builder takes the angle from the linedef, or from the seg's rounded ends.
    directions = (
        segs.directions[segs.linedef] * (1 - 2 * segs.back)[:, None],
        segs.ends[:, 1] - segs.ends[:, 0],
    )
    angles = [np.degrees(np.arctan2(d[:, 1], d[:, 0])) for d in directions]
    errors = abs((np.array(angles) - stored + 180) % 360 - 180).min(0)
    meant = np.isin(segs.specials[segs.linedef], list(SEG_SPECIALS)) | segs.borrowed
    for i in np.flatnonzero((errors > _MOST_DEGREES) & ~meant)[: MOST_FAULTS + 1]:
        text = (
            f"seg {segs.number[i]} of linedef {segs.linedef[i]} is drawn turned by "
            f"{errors[i]:.1f} degrees"
        )
        yield warning("bad-angle", text, rounded(segs.ends[i].mean(0)), linedefs=[segs.linedef[i]])
