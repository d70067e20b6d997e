"""The sector edits that lower one area's peak, each with its proof."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from bspforge._base.findings import Fix
from bspforge._doom.fixes.areas import Area, peak_of
from bspforge._doom.fixes.edits import Edit, Value
from bspforge._doom.fixes.options import PERMISSIONS
from bspforge._doom.fixes.proposals import Proposals
from bspforge._doom.fixes.search import Search
from bspforge._doom.fixes.tally import Bystanders
from bspforge._doom.fixes.trials import Samples, Trials, swept_samples
from bspforge._doom.games.engines import VIEW_LIMITS

_SINGLE_STEPS = 3  # later fixes of a finding have twice as many edits as the one before
_MOST_SECTORS, _MOST_SECTORS_IF_BRIEF = 40, 8  # in one finding's fixes; more are a job for `fix`
_MOST_ROUNDS = 3
_FOR_SHARED_EDIT = 0.2  # of its price, if an earlier finding has it already


def _batches(edits: Sequence[Edit]) -> Iterator[int]:
    """After how many of the edits the area is swept."""
    done = 0
    while done < len(edits):
        done += max(done - _SINGLE_STEPS + 2, 1) if done >= _SINGLE_STEPS else 1
        yield min(done, len(edits))


class AreaEdits:
    """Args:
    relied_on: The fields that earlier findings' fixes set or copy. It adds its own.
    is_brief: Make one short search, and prove only its end.
    """

    def __init__(
        self, trials: Trials, relied_on: dict[tuple[int, str], Value], *, is_brief: bool
    ) -> None:
        self._trials, self._relied_on, self._is_brief = trials, relied_on, is_brief
        self._proposals = Proposals(trials, PERMISSIONS)
        self._samples = swept_samples(trials.heat.found)
        self._bystanders = Bystanders(trials, self._samples)

    def _price(self, edit: Edit) -> float:
        """The findings' fixes share edits where they can, and never contradict each other."""
        earlier = [self._relied_on.get(s[:2]) for s in edit.settings]
        if any(old not in (None, s.value) for old, s in zip(earlier, edit.settings, strict=True)):
            return math.inf
        return self._proposals.visibility(edit) * (1 if None in earlier else _FOR_SHARED_EDIT)

    def _look(self, area: Area) -> Samples:
        if area.asked is not None:
            return self._trials.recount(area.asked)
        return self._trials.sweep_cells(area.cells, area.resource)

    def _search(self, area: Area) -> tuple[list[Edit], int | None]:
        """The edits, and the area's peak after all of them if that has been counted."""
        trials, resources = self._trials, np.arange(len(VIEW_LIMITS)) == area.resource
        most = _MOST_SECTORS_IF_BRIEF if self._is_brief else _MOST_SECTORS
        search = Search(trials, self._proposals, resources, most, self._price)
        samples, peak = area.asked, None
        if samples is None:
            samples = self._samples[np.isin(trials.cells_of(self._samples), area.cells)]
        for _ in range(1 if self._is_brief else _MOST_ROUNDS):
            if not search.improve(samples, self._bystanders):
                break
            peak = peak_of(samples := self._look(area), area)
        trials.apply(*map(trials.undoing, search.edits))
        return search.edits, peak

    def _peaks(self, area: Area, edits: Sequence[Edit], before: int, last: int) -> dict[int, int]:
        """By how many of the edits are made, each peak that is lower than the one before."""
        peaks = {0: before}
        for done in [len(edits)] if self._is_brief else _batches(edits):
            with self._trials.trying(*edits[:done]):
                peak = last if done == len(edits) else peak_of(self._look(area), area)
            if peak < min(peaks.values()):
                peaks[done] = peak
            elif done == len(edits) and len(peaks) > 1 and peak == min(peaks.values()):
                peaks.popitem()  # the last edits help other views than the worst
                peaks[done] = peak
        return peaks

    def fixes(self, area: Area, before: int) -> Iterator[Fix]:
        edits, last = self._search(area)
        if last is None:
            return
        steps = self._proposals.steps(edits)
        for (start, old), (stop, new) in pairwise(self._peaks(area, edits, before, last).items()):
            for edit in edits[start:stop]:
                for sector, field, value in edit.settings:
                    self._relied_on[sector, field] = value
                    if edit.model is not None:
                        self._relied_on.setdefault((edit.model, field), value)
            text = " ".join(step.text for step in steps[start:stop])
            changes = tuple(change for step in steps[start:stop] for change in step.changes)
            yield Fix(text=text, changes=changes, before=old, after=new)
