"""What a builder may leave out of the lumps on purpose."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bspforge import _core
from bspforge._check.subject import Subject
from bspforge._edit import trimming
from bspforge._edit.draft import NO_BACK_SEG, NO_COLLISION, NO_FRONT_SEG, UNREACHABLE, Draft
from bspforge._edit.effects import TAG_NO_COLLISION, TAG_NO_SEGS
from bspforge._edit.merging import merged_lines, stand_ins

Marks = NDArray[np.bool_]

_SIDES = np.array([NO_FRONT_SEG, NO_BACK_SEG], np.uint8)


class Omissions:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._level = subject, subject.level

    def _draft(self) -> Draft:
        """The level as it is stored, with the traits of every effect that a builder may apply."""
        draft, level = Draft(self._level), self._level
        count = min(len(draft.traits), len(self._subject.draft.traits))
        draft.traits[:count] = self._subject.draft.traits[:count]
        if level.format == "doom":
            tags = np.array(level.tags())
            draft.mark(np.flatnonzero(tags == TAG_NO_SEGS).tolist(), NO_FRONT_SEG | NO_BACK_SEG)
            draft.mark(np.flatnonzero(tags == TAG_NO_COLLISION).tolist(), NO_COLLISION)
        return draft

    @cached_property
    def _seg_traits(self) -> NDArray[np.uint8]:
        """Only a side that has no segs is taken to be hidden."""
        draft, tree = self._draft(), self._subject.tree
        has_segs = np.zeros((len(draft.traits), 2), bool)
        if tree:
            real = tree.linedef >= 0
            has_segs[tree.linedef[real], tree.back[real]] = True
            if (~has_segs & (self._subject.sectors >= 0)).any():
                trimming.skip_invisible_sides(draft, cautious=False)
                trimming.skip_shut_backs(draft, cautious=False)
        drawn = has_segs @ _SIDES | has_segs.all(1) * UNREACHABLE
        return np.array(draft.traits, np.uint8) & ~drawn.astype(np.uint8)

    def undrawn(self) -> Marks:
        """For each linedef and side."""
        marks: Marks = self._seg_traits[:, None] & _SIDES != 0
        return marks

    @cached_property
    def drawn_map(self) -> _core.Map:
        """The map as the tree has to know it."""
        draft = Draft(self._level)
        draft.traits[:] = self._seg_traits.tobytes()
        return draft.core_map()

    def unlisted(self) -> Marks:
        """For each linedef, whether the blockmap can do without it."""
        marks: Marks = np.array(self._draft().traits, np.uint8) & NO_COLLISION != 0
        marks[list(trimming.idle_lines(self._level, cautious=False))] = True
        marks[merged_lines(self._level, stand_ins(self._level))] = True
        return marks
