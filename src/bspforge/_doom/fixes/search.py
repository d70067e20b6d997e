"""A greedy search for the least visible edits that bring some views within the limits."""

import heapq
import math
from collections.abc import Callable, Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from bspforge._doom.fixes.edits import Edit
from bspforge._doom.fixes.proposals import Proposals
from bspforge._doom.fixes.tally import Bystanders, Tally
from bspforge._doom.fixes.trials import COUNTS, IS_FATAL, Samples, Trials, thinned
from bspforge._doom.map.arrays import Bools, Ints

_MOST_TALLIED = 1000  # new views in a round
_MOST_PER_ESTIMATE = 16  # views that are counted to rank an edit

# An overflowing view's penalty: this much at once, and up to 1 more as its excess grows. Half of
# that is reached at an excess of _HALFWAY of a limit, so views that can be cleared count most.
# An excess that ends the game counts twice.
_FOR_OVERFLOWING, _HALFWAY = 0.25, 0.25
_POINTS = 1 << 20  # penalties are whole numbers, which add up alike on every machine

# A search edits at most this share of a map's sectors and linedefs, or so many sectors if that is
# more. Beyond that the map needs a mapper.
_MOST_SHARE, _MOST_IN_SMALL_MAP = 0.03, 200


def most_sectors(trials: Trials) -> int:
    level = trials.subject.level
    return max(int(_MOST_SHARE * (len(level.sectors) + len(level.linedefs))), _MOST_IN_SMALL_MAP)


class Search:
    """It leaves its `edits` applied to the trials.

    Args:
        resources: For each limit, whether passing it counts.
        most_sectors: That it may edit.
        price: How visible an edit is; infinite if it is not to be made.
    """

    def __init__(
        self,
        trials: Trials,
        proposals: Proposals,
        resources: Bools,
        most_sectors: int,
        price: Callable[[Edit], float],
    ) -> None:
        self._trials, self._proposals, self._resources = trials, proposals, resources
        self._most_sectors, self._price = most_sectors, price
        self._known: Samples = np.empty((0, COUNTS.stop), np.int32)
        self._refused: set[Edit] = set()
        self.edits: list[Edit] = []

    def _penalties(self, samples: Samples) -> Ints:
        excesses = (samples[:, COUNTS] / self._trials.limits - 1).clip(0) * self._resources
        excess = np.stack([excesses.sum(1), excesses[:, IS_FATAL].sum(1)])
        penalties = (_FOR_OVERFLOWING * (excess > 0) + excess / (excess + _HALFWAY)).sum(0)
        return np.asarray(penalties * _POINTS, np.int64)

    def _gain(self, tally: Tally, numbers: NDArray[np.int32]) -> int:
        """How much less these views overflow now than the tally says."""
        before = tally.samples[numbers]
        return int((self._penalties(before) - self._penalties(self._trials.recount(before))).sum())

    def _worth(self, edit: Edit, tally: Tally, is_over: Bools) -> float:
        """An estimate of its gain, for its price."""
        numbers = tally.showing(edit)
        numbers = numbers[is_over[numbers]]
        if not len(numbers) or edit in self._refused or (price := self._price(edit)) == math.inf:
            return 0
        some = thinned(numbers, _MOST_PER_ESTIMATE)
        with self._trials.trying(edit):
            if (paints := self._proposals.paints(edit)) is None:
                return 0
            return self._gain(tally, some) * len(numbers) / len(some) / (price + len(paints))

    def _is_harmless(self, edit: Edit, bystanders: Bystanders) -> bool:
        """With the edit applied."""
        proposals = self._proposals
        return (
            proposals.paints(edit) is not None
            and not bystanders.suffer_from(edit)
            and proposals.keeps_sight(edit)
        )

    def _has_room_for(self, edit: Edit) -> bool:
        sectors = {setting.sector for each in (*self.edits, edit) for setting in each.settings}
        return len(sectors) <= self._most_sectors

    def _take(self, edit: Edit, tally: Tally, bystanders: Bystanders) -> bool:
        with self._trials.trying(edit):
            if not self._is_harmless(edit, bystanders):
                self._refused.add(edit)
                return False
            if self._gain(tally, tally.showing(edit)) <= 0:
                return False
        self._trials.apply(edit)
        tally.update(edit)
        self.edits.append(edit)
        return True

    def _is_current(self, edit: Edit) -> bool:
        """Whether it can still be made, and its model still has its values."""
        looks = self._trials.looks
        return self._has_room_for(edit) and all(
            self._proposals.is_open(setting)
            and (edit.model is None or getattr(looks[edit.model], setting.field) == setting.value)
            for setting in edit.settings
        )

    def _add_edits(self, tally: Tally, bystanders: Bystanders) -> None:
        """An edit's worth seldom grows, so only the best of the old estimates is made again."""
        queue: list[tuple[float, int, int, Edit]] = []
        order, is_over = count(), self._penalties(tally.samples) > 0

        def estimate(edits: Iterable[Edit]) -> None:
            self._trials.meanwhile()
            for edit in filter(self._is_current, edits):
                if (worth := self._worth(edit, tally, is_over)) > 0:
                    heapq.heappush(queue, (-worth, next(order), len(self.edits), edit))

        def propose(sectors: Iterable[int]) -> None:
            shown = [i for i in sectors if i >= 0 and is_over[tally.by_sector[i]].any()]
            estimate({e.settings: e for i in shown for e in self._proposals.of(i)}.values())

        propose(range(len(tally.by_sector)))
        while queue and is_over.any():
            _, _, age, edit = heapq.heappop(queue)
            if age < len(self.edits):
                estimate([edit])
            elif self._take(edit, tally, bystanders):
                is_over = self._penalties(tally.samples) > 0
                borders = self._trials.subject.borders
                propose(sorted(set(edit.sectors).union(*(borders[i] for i in edit.sectors))))

    def _drop_needless_edits(self, tally: Tally, bystanders: Bystanders) -> None:
        for edit in sorted(self.edits, key=self._price, reverse=True):
            undoing = self._trials.undoing(edit)
            with self._trials.trying(undoing):
                numbers = tally.showing(edit)
                if self._gain(tally, numbers) < 0 or not self._is_harmless(undoing, bystanders):
                    continue
            self._trials.apply(undoing)
            tally.update(edit)
            self.edits.remove(edit)

    def improve(self, samples: Samples, bystanders: Bystanders) -> bool:
        """One round on these views, as they now are, and those of earlier rounds.

        Returns whether it changed the edits.
        """
        over = samples[self._penalties(samples) > 0]
        if not len(over):
            return False
        worst = over[over[:, COUNTS].argmax(0)]
        new = np.concatenate(
            [self._trials.recount(self._known), worst, thinned(over, _MOST_TALLIED)]
        )
        self._known = np.unique(new, axis=0)
        tally, before = Tally(self._trials, self._known), self.edits.copy()
        self._add_edits(tally, bystanders)
        if self.edits != before:
            self._drop_needless_edits(tally, bystanders)
        return self.edits != before
