"""What a builder may leave out of the lumps on purpose."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bspforge import _core
from bspforge._doom.build.effects import trimming
from bspforge._doom.build.effects.merging import merged_lines, stand_ins
from bspforge._doom.build.effects.tags import TAG_NO_COLLISION, TAG_NO_SEGS
from bspforge._doom.check.subject import Subject
from bspforge._doom.map.prepared import (
    NO_BACK_SEG,
    NO_COLLISION,
    NO_FRONT_SEG,
    UNREACHABLE,
    PreparedMap,
)

Marks = NDArray[np.bool_]

_SIDES = np.array([NO_FRONT_SEG, NO_BACK_SEG], np.uint8)


class Omissions:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._level = subject, subject.level

    def _prepared(self) -> PreparedMap:
        """The level as it is stored, with the traits of every effect that a builder may apply."""
        prepared, level = PreparedMap(self._level), self._level
        count = min(len(prepared.traits), len(self._subject.prepared.traits))
        prepared.traits[:count] = self._subject.prepared.traits[:count]
        if level.has_effects:
            tags = np.array(level.tags())
            prepared.mark(np.flatnonzero(tags == TAG_NO_SEGS).tolist(), NO_FRONT_SEG | NO_BACK_SEG)
            prepared.mark(np.flatnonzero(tags == TAG_NO_COLLISION).tolist(), NO_COLLISION)
        return prepared

    @cached_property
    def _seg_traits(self) -> NDArray[np.uint8]:
        """Only a side that has no segs is taken to be hidden."""
        prepared, tree = self._prepared(), self._subject.tree
        has_segs = np.zeros((len(prepared.traits), 2), bool)
        if tree:
            real = tree.linedef >= 0
            has_segs[tree.linedef[real], tree.back[real]] = True
            if (~has_segs & (self._subject.sectors >= 0)).any():
                trimming.skip_invisible_sides(prepared, cautious=False)
                trimming.skip_shut_backs(prepared, cautious=False)
        drawn = has_segs @ _SIDES | has_segs.all(1) * UNREACHABLE
        return np.array(prepared.traits, np.uint8) & ~drawn.astype(np.uint8)

    def undrawn(self) -> Marks:
        """For each linedef and side."""
        marks: Marks = self._seg_traits[:, None] & _SIDES != 0
        return marks

    @cached_property
    def drawn_map(self) -> _core.Map:
        """The map as the tree has to know it."""
        prepared = PreparedMap(self._level)
        prepared.traits[:] = self._seg_traits.tobytes()
        return prepared.core_map()

    def unlisted(self) -> Marks:
        """For each linedef, whether the blockmap can do without it."""
        marks: Marks = np.array(self._prepared().traits, np.uint8) & NO_COLLISION != 0
        marks[list(trimming.idle_lines(self._level, cautious=False))] = True
        marks[merged_lines(self._level, stand_ins(self._level))] = True
        return marks
