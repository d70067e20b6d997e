"""Segs that end beside their linedefs, which causes slime trails."""

from collections.abc import Iterator

from bspforge._base.findings import Fault, warning
from bspforge._doom.check.subject import Subject, rounded

_MOST_DRIFT = 0.5 + 1e-6


def faults(subject: Subject) -> Iterator[Fault]:
    if not (segs := subject.segs):
        return
    offsets, directions = segs.offsets, segs.directions[segs.linedef, None]
    across = offsets[..., 0] * directions[..., 1] - offsets[..., 1] * directions[..., 0]
    drifts = abs(across).max(1) * ~segs.borrowed
    if count := int((drifts > _MOST_DRIFT).sum()):
        worst = drifts.argmax()
        text = (
            f"{count:,} of the segs end more than half a unit off their linedefs, which can "
            f"leave slime trails; the worst, by {drifts[worst]:.2f}, "
            f"is on linedef {segs.linedef[worst]}"
        )
        yield warning(
            "drifted-segs", text, rounded(segs.ends[worst].mean(0)), linedefs=[segs.linedef[worst]]
        )
