"""Visible stretches of a linedef that no seg covers."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault, error
from bspforge._doom.build.effects.tags import BORROW_SPECIAL
from bspforge._doom.check.drawn_segs import SEG_ROUNDING, DrawnSegs
from bspforge._doom.check.subject import MOST_FAULTS, Subject, rounded
from bspforge._doom.map.arrays import Bools, Floats, Ints, numbers


def _visible_sides(subject: Subject) -> Bools:
    """For each linedef and side, whether the renderer has something to draw there."""
    level, sectors = subject.level, subject.sectors
    columns = (
        *map(level.sectors.column, ("floor", "ceiling", "light")),
        *map(level.sectors.texts, ("floor_flat", "ceiling_flat")),
    )
    # Sectors that look alike get the same number.
    seen: dict[object, int] = {}
    looks = [seen.setdefault(look, len(seen)) for look in zip(*columns, strict=True)]
    beside = np.array([*looks, -1])[sectors]
    textured = np.array([name not in (b"-", b"") for name in level.sidedefs.texts("middle")])
    sidedefs = numbers(level.linedefs, "front", "back")
    shows: Bools = sectors >= 0
    shows[shows] = textured[sidedefs[shows]] | (beside != beside[:, ::-1])[shows]
    return shows


def _gaps(segs: DrawnSegs) -> tuple[Ints, Floats]:
    """Each side that has a gap, as 2 * linedef + back, and how far along its first gap lies."""
    # All sides are laid end to end, so that one pass finds every gap.
    lengths = segs.lengths.repeat(2)
    stops = lengths.cumsum()
    starts = stops - lengths
    sides = 2 * segs.linedef + segs.back
    along = (segs.offsets * segs.directions[segs.linedef, None]).sum(2)
    spans = starts[sides, None] + np.clip(np.sort(along), 0, lengths[sides, None])
    spans = np.vstack([spans, np.stack([stops, stops], 1), [0, 0]])
    lows, highs = spans[spans[:, 0].argsort()].T
    gaps = lows[1:] - np.maximum.accumulate(highs)[:-1]
    middles = (lows[1:] - gaps / 2)[gaps > SEG_ROUNDING]
    lacking, first = np.unique(np.searchsorted(stops, middles), return_index=True)
    return lacking, middles[first] - starts[lacking]


def faults(subject: Subject) -> Iterator[Fault]:
    if not (segs := subject.segs):
        return
    sides, distances = _gaps(segs)
    wanted = (subject.sectors >= 0) & ~subject.undrawn & (segs.specials != BORROW_SPECIAL)[:, None]
    if not wanted.ravel()[sides].any():
        return
    faulty = (wanted & _visible_sides(subject)).ravel()[sides]
    for i in np.flatnonzero(faulty)[: MOST_FAULTS + 1]:
        line, back = divmod(sides[i], 2)
        at = subject.ends[line, 0] + segs.directions[line] * distances[i]
        text = f"the {('front', 'back')[back]} of linedef {line} lacks a seg, so it is not drawn"
        yield error("missing-seg", text, rounded(at), linedefs=[line])
