"""Some views whose counts are kept up to date as edits are tried."""

import numpy as np
from numpy.typing import NDArray

from bspforge._doom.fixes.edits import Edit
from bspforge._doom.fixes.trials import COUNTS, Samples, Trials
from bspforge._doom.map.arrays import Bools

_DRAWSEGS = 1
# An edit can push a view over a limit that it uses this share of. Once its drawsegs no longer run
# out, the walls that then show add more.
_AT_RISK, _AT_RISK_WITH_WALLS_LOST = 0.95, 0.85


class Tally:
    def __init__(self, trials: Trials, samples: Samples) -> None:
        self._trials, self.samples = trials, samples.copy()
        self.by_sector = trials.by_sector(samples)

    def showing(self, edit: Edit) -> NDArray[np.int32]:
        """The numbers of the samples that the edit may change."""
        first, *others = (self.by_sector[sector] for sector in edit.sectors)
        return np.unique(np.concatenate([first, *others])) if others else first

    def update(self, edit: Edit) -> None:
        """After the edit has been applied or undone."""
        numbers = self.showing(edit)
        self.samples[numbers] = self._trials.recount(self.samples[numbers])


class Bystanders:
    """The views just within a limit, in cells where none was past it. No edit may push one over."""

    def __init__(self, trials: Trials, samples: Samples) -> None:
        loads = samples[:, COUNTS] / trials.limits
        least = np.where(loads[:, [_DRAWSEGS]] > 1, _AT_RISK_WITH_WALLS_LOST, _AT_RISK)
        is_guarded: Bools = (loads <= 1) & ~trials.was_over[trials.cells_of(samples)]
        kept = (is_guarded & (loads > least)).any(1)
        self._trials, self._is_guarded = trials, is_guarded[kept]
        self._tally = Tally(trials, samples[kept])

    def suffer_from(self, edit: Edit) -> bool:
        """With the edit applied."""
        numbers = self._tally.showing(edit)
        is_over = self._trials.is_over(self._trials.recount(self._tally.samples[numbers]))
        return bool((is_over & self._is_guarded[numbers]).any())
