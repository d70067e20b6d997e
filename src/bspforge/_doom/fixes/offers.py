"""The fixes that `check` offers: for each overflowing area, a list that is proven by itself."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from bspforge._base.check_report import MapCheck
from bspforge._base.findings import Finding, Fix
from bspforge._base.record import Record, changed
from bspforge._doom.check.examination import Examination
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.subject import MOST_FAULTS
from bspforge._doom.check.sweep import Heat
from bspforge._doom.fixes.edits import Edit, Value
from bspforge._doom.fixes.options import PERMISSIONS
from bspforge._doom.fixes.proposals import Proposals
from bspforge._doom.fixes.rebuilds import Rebuild, rebuilds
from bspforge._doom.fixes.search import Search
from bspforge._doom.fixes.tally import Bystanders
from bspforge._doom.fixes.trials import COUNTS, Samples, Trials, samples_of, swept_samples
from bspforge._doom.games.engines import VIEW_LIMITS
from bspforge._doom.map.arrays import Bools, Ints

_SINGLE_STEPS = 3  # later fixes of a finding have twice as many edits as the one before
_MOST_SECTORS = 40  # that one finding's fixes edit; more are a job for `fix`
_MOST_ROUNDS = 3
# With so many overflowing views, any rebuild pushes another over, and each proof takes long.
_FAR_PAST = 5000
_MOST_SECTORS_FAR_PAST, _MOST_AREAS_FAR_PAST = 8, 5
_FOR_SHARED_EDIT = 0.2  # of its price, if an earlier finding has it already


class _Area(Record):
    """What a finding is about.

    Attributes:
        cells: Those that overflow, and those beside them. A view that was asked for has none.
        asked: The view that was asked for, in each state.
    """

    resource: int
    cells: Ints
    asked: Samples | None = None


def _widened(cells: Bools) -> Bools:
    """With the cells that touch them."""
    padded, (rows, columns) = np.pad(cells, 1), cells.shape
    shifted = [padded[y : y + rows, x : x + columns] for x, y in product(range(3), repeat=2)]
    return np.asarray(np.any(shifted, axis=0))


def _areas(heat: Heat, resource: int) -> Iterator[_Area]:
    """In the order of the findings."""
    name, swept = VIEW_LIMITS[resource], len(heat.found.areas[resource])
    for row in heat.overflows[name][: len(heat.overflows[name]) - swept]:
        asked = next(rows for rows in heat.asked if row in rows)
        yield _Area(resource=resource, cells=np.empty(0, int), asked=samples_of(asked))
    for i in range(swept):
        cells = np.zeros(heat.peaks[name].shape, bool)
        cells.flat[heat.found.area_cells(resource, i)] = True
        yield _Area(resource=resource, cells=np.flatnonzero(_widened(cells)))


def _peak(samples: Samples, area: _Area) -> int:
    return int(samples[:, COUNTS][:, area.resource].max(initial=0))


def _batches(edits: Sequence[Edit]) -> Iterator[int]:
    """After how many of the edits the area is swept."""
    done = 0
    while done < len(edits):
        done += max(done - _SINGLE_STEPS + 2, 1) if done >= _SINGLE_STEPS else 1
        yield min(done, len(edits))


class _Offers:
    def __init__(self, trials: Trials, options: CheckOptions) -> None:
        self._trials, self._options = trials, options
        self._proposals = Proposals(trials, PERMISSIONS)
        self._samples = swept_samples(trials.heat.found)
        self._bystanders = Bystanders(trials, self._samples)
        self.is_far_past = trials.heat.found.overflowing > _FAR_PAST
        self._relied_on: dict[tuple[int, str], Value] = {}  # by the earlier findings' fixes

    def _pushes_another_over(self, rebuild: Rebuild) -> bool:
        old, new = self._trials.heat, rebuild.swept.heat
        return any(
            ((new.peaks[name] > most) & ~_widened(old.peaks[name] > most)).any()
            for name, most in old.limits.items()
        )

    @cached_property
    def _rebuilds(self) -> list[Rebuild]:
        found = []
        for each in rebuilds(self._trials, self._options):
            if not self._pushes_another_over(each):
                found.append(each)
            if not each.swept.heat.found.overflowing:
                break
        return found

    def _by_rebuilding(self, area: _Area, before: int) -> Fix | None:
        """A rebuild is only offered if it suffices."""
        name = VIEW_LIMITS[area.resource]
        for each in self._rebuilds if len(area.cells) and not self.is_far_past else ():
            after = int(each.swept.heat.peaks[name].flat[area.cells].max())
            if after <= self._trials.limits[area.resource]:
                text = " ".join(each.sentences)
                return Fix(text=text, changes=each.changes, before=before, after=after)
        return None

    def _price(self, edit: Edit) -> float:
        """The findings' fixes share edits where they can, and never contradict each other."""
        earlier = [self._relied_on.get(s[:2]) for s in edit.settings]
        if any(old not in (None, s.value) for old, s in zip(earlier, edit.settings, strict=True)):
            return math.inf
        return self._proposals.visibility(edit) * (1 if None in earlier else _FOR_SHARED_EDIT)

    def _look(self, area: _Area) -> Samples:
        if area.asked is not None:
            return self._trials.recount(area.asked)
        return self._trials.sweep_cells(area.cells, area.resource)

    def _search(self, area: _Area) -> tuple[list[Edit], int | None]:
        """The edits, and the area's peak after all of them if that has been counted."""
        trials, resources = self._trials, np.arange(len(VIEW_LIMITS)) == area.resource
        most = _MOST_SECTORS_FAR_PAST if self.is_far_past else _MOST_SECTORS
        search = Search(trials, self._proposals, resources, most, self._price)
        samples, peak = area.asked, None
        if samples is None:
            samples = self._samples[np.isin(trials.cells_of(self._samples), area.cells)]
        for _ in range(1 if self.is_far_past else _MOST_ROUNDS):
            if not search.improve(samples, self._bystanders):
                break
            peak = _peak(samples := self._look(area), area)
        trials.apply(*map(trials.undoing, search.edits))
        return search.edits, peak

    def _peaks(self, area: _Area, edits: Sequence[Edit], before: int, last: int) -> dict[int, int]:
        """By how many of the edits are made, each peak that is lower than the one before."""
        peaks = {0: before}
        for done in [len(edits)] if self.is_far_past else _batches(edits):
            with self._trials.trying(*edits[:done]):
                peak = last if done == len(edits) else _peak(self._look(area), area)
            if peak < min(peaks.values()):
                peaks[done] = peak
            elif done == len(edits) and len(peaks) > 1 and peak == min(peaks.values()):
                peaks.popitem()  # the last edits help other views than the worst
                peaks[done] = peak
        return peaks

    def _by_editing(self, area: _Area, before: int) -> Iterator[Fix]:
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

    def with_fixes(self, finding: Finding, area: _Area) -> Finding:
        before = finding.amount or 0
        rebuild = self._by_rebuilding(area, before)
        fixes = (rebuild,) if rebuild else tuple(self._by_editing(area, before))
        suffice = bool(fixes and fixes[-1].after <= self._trials.limits[area.resource])
        return changed(finding, fixes=fixes, fixes_suffice=suffice)


def with_fixes(
    examination: Examination, options: CheckOptions, meanwhile: Callable[[], object]
) -> MapCheck:
    result, heat = examination.result, examination.heat
    if not heat or not result.overflowing:
        return result
    offers = _Offers(Trials(examination.subject, heat, meanwhile), options)
    findings = list(result.findings)
    most = _MOST_AREAS_FAR_PAST if offers.is_far_past else MOST_FAULTS
    for resource, name in enumerate(VIEW_LIMITS):
        kind = f"{name.replace('_', '-')}-overflow"
        places = [i for i, finding in enumerate(findings) if finding.kind == kind][:most]
        for i, area in zip(places, _areas(heat, resource), strict=False):
            findings[i] = offers.with_fixes(findings[i], area)
    return changed(result, findings=tuple(findings))
