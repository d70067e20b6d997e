"""Segs that do not match their linedefs."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.check_report import error, warning
from bspforge._base.findings import Finding
from bspforge._doom.bsp.tree_arrays import TreeArrays
from bspforge._doom.build.effects.tags import SEG_SPECIALS
from bspforge._doom.check.omissions import Marks, Omissions
from bspforge._doom.check.subject import MOST_FINDINGS, Subject, place
from bspforge._doom.map.arrays import Ints, runs

SLACK = 2  # how far rounding to whole coordinates may move the end of a seg

_BORROW = 1088
_MOST_DRIFT = 0.5 + 1e-6
_MOST_DEGREES = 1


def _showing(subject: Subject) -> Marks:
    """For each linedef and side, whether the renderer has something to draw there."""
    level, sectors = subject.level, subject.sectors
    columns = (
        *map(level.sectors.column, ("floor", "ceiling", "light")),
        *map(level.sectors.texts, ("floor_flat", "ceiling_flat")),
    )
    numbers: dict[object, int] = {}
    looks = [numbers.setdefault(look, len(numbers)) for look in zip(*columns, strict=True)]
    beside = np.array([*looks, -1])[sectors]
    textured = np.array([name not in (b"-", b"") for name in level.sidedefs.texts("middle")])
    sidedefs = np.array([level.linedefs.column(side) for side in ("front", "back")], np.int64).T
    shows: Marks = sectors >= 0
    shows[shows] = textured[sidedefs[shows]] | (beside != beside[:, ::-1])[shows]
    return shows


class Segs:
    """The segs that are drawn: in a subsector that is reached, along a linedef, and with a length.

    Attributes:
        number, subsector, linedef, back, ends: For each of them.
        borrowed: For each, whether an effect may have given it another line's number.
    """

    def __init__(self, subject: Subject, tree: TreeArrays, reached: Marks) -> None:
        self._subject, self._tree = subject, tree
        owners, nth = runs(tree.count * reached)
        numbers = tree.first[owners] + nth
        ends = tree.vertices[np.stack([tree.start[numbers], tree.end[numbers]], 1)]
        drawn = (tree.linedef[numbers] >= 0) & (ends[:, 0] != ends[:, 1]).any(1)
        self.number, self.subsector, self.ends = numbers[drawn], owners[drawn], ends[drawn]
        self.linedef, self.back = tree.linedef[self.number], tree.back[self.number]

        level = subject.level
        self._specials: Ints = np.array(level.linedefs.column("special"), np.int64)
        self._specials *= level.has_effects
        self.borrowed = np.isin(self.linedef, np.array(level.tags())[self._specials == _BORROW])

        deltas = subject.ends[:, 1] - subject.ends[:, 0]
        self._lengths = np.hypot(*deltas.T)
        self._units = deltas / np.maximum(self._lengths, 1e-9)[:, None]
        offsets, units = self.ends - subject.ends[self.linedef, :1], self._units[self.linedef, None]
        self._along = (offsets * units).sum(2)
        self._off = abs(offsets[..., 0] * units[..., 1] - offsets[..., 1] * units[..., 0]).max(1)

    def missing(self, omissions: Omissions) -> Iterator[Finding]:
        subject, lengths = self._subject, self._lengths.repeat(2)
        # All sides are laid end to end, so that one pass finds every gap.
        stops = lengths.cumsum()
        starts = stops - lengths
        sides = 2 * self.linedef + self.back
        spans = starts[sides, None] + np.clip(np.sort(self._along), 0, lengths[sides, None])
        spans = np.vstack([spans, np.stack([stops, stops], 1), [0, 0]])
        lows, highs = spans[spans[:, 0].argsort()].T
        gaps = lows[1:] - np.maximum.accumulate(highs)[:-1]
        middles = (lows[1:] - gaps / 2)[gaps > SLACK]
        lacking, first = np.unique(np.searchsorted(stops, middles), return_index=True)
        wanted = (subject.sectors >= 0) & ~omissions.undrawn()
        wanted &= (self._specials != _BORROW)[:, None]
        if not wanted.ravel()[lacking].any():
            return
        faulty = (wanted & _showing(subject)).ravel()[lacking]
        for side, middle in zip(
            lacking[faulty][: MOST_FINDINGS + 1], middles[first][faulty], strict=False
        ):
            line, back = divmod(side, 2)
            at = subject.ends[line, 0] + self._units[line] * (middle - starts[side])
            text = (
                f"the {('front', 'back')[back]} of linedef {line} lacks a seg, so it is not drawn"
            )
            yield error("missing-seg", text, place(at))

    def turned(self) -> Iterator[Finding]:
        """A builder takes the angle from the linedef, or from the seg's rounded ends."""
        if self._tree.stored.format.extended:
            return
        stored = self._tree.angle[self.number] * 360 / 65536
        directions = (
            self._units[self.linedef] * (1 - 2 * self.back)[:, None],
            self.ends[:, 1] - self.ends[:, 0],
        )
        angles = [np.degrees(np.arctan2(d[:, 1], d[:, 0])) for d in directions]
        errors = abs((np.array(angles) - stored + 180) % 360 - 180).min(0)
        meant = np.isin(self._specials[self.linedef], list(SEG_SPECIALS)) | self.borrowed
        for i in np.flatnonzero((errors > _MOST_DEGREES) & ~meant)[: MOST_FINDINGS + 1]:
            text = (
                f"seg {self.number[i]} of linedef {self.linedef[i]} is drawn turned by "
                f"{errors[i]:.1f} degrees"
            )
            yield warning("bad-angle", text, place(self.ends[i].mean(0)))

    def drifted(self) -> Iterator[Finding]:
        off = self._off * ~self.borrowed
        if count := int((off > _MOST_DRIFT).sum()):
            worst = off.argmax()
            text = (
                f"{count:,} of the segs end more than half a unit off their linedefs, which can "
                f"leave slime trails; the worst, by {off[worst]:.2f}, is seg {self.number[worst]}"
            )
            yield warning("drifted-segs", text, place(self.ends[worst].mean(0)))
