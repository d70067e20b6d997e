"""Mending all of one map's overflows together."""

from collections.abc import Callable, Collection
from itertools import compress

import numpy as np

from bspforge import _core
from bspforge._base.findings import Change
from bspforge._base.record import Record
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.fixes.edits import Edit
from bspforge._doom.fixes.proposals import Proposals
from bspforge._doom.fixes.rebuilds import Rebuild, Swept, rebuilds, with_changes
from bspforge._doom.fixes.search import Search, most_sectors
from bspforge._doom.fixes.tally import Bystanders
from bspforge._doom.fixes.trials import IS_FATAL, Trials, swept_samples
from bspforge._doom.fixes.wording import Step
from bspforge._doom.games.engines import VIEW_LIMITS
from bspforge._doom.map.entries import MapEntry

_MOST_ROUNDS = 10
_LEAST_PROGRESS = 0.02  # of the overflowing views, for a round to be followed by another


class Mended(Record):
    """The edited map, what was done to it, and what a sweep of it finds."""

    entry: MapEntry
    sentences: tuple[str, ...]
    changes: tuple[Change, ...]
    found: _core.Sweep


def _fatal_cells(swept: Swept) -> int:
    """Too many drawsegs only spoil the picture; the other limits end the game."""
    peaks, limits = swept.heat.peaks, swept.heat.limits
    fatal = (peaks[name] > limits[name] for name in compress(VIEW_LIMITS, IS_FATAL))
    return int(np.any(list(fatal), axis=0).sum())


def _best_rebuild(start: Swept, options: CheckOptions, meanwhile: Callable[[], object]) -> Rebuild:
    best = Rebuild(sentences=(), changes=(), swept=start)
    for each in rebuilds(Trials(start.subject, start.heat, meanwhile), options):
        is_better = each.swept.heat.found.overflowing < best.swept.heat.found.overflowing
        if is_better and _fatal_cells(each.swept) <= _fatal_cells(start):
            best = each
        if not best.swept.heat.found.overflowing:
            break
    return best


def _edit_sectors(trials: Trials, allow: Collection[str]) -> tuple[list[Step], _core.Sweep]:
    """Each round ends with a sweep, which finds what the views that it tallied did not show."""
    proposals, every_limit = Proposals(trials, allow), np.ones(len(VIEW_LIMITS), bool)
    search = Search(trials, proposals, every_limit, most_sectors(trials), proposals.visibility)
    found = trials.heat.found
    best: tuple[list[Edit], _core.Sweep] = [], found
    for _ in range(_MOST_ROUNDS):
        samples, before = swept_samples(found), found.overflowing
        if not search.improve(
            samples, Bystanders(trials, samples[~trials.is_over(samples).any(1)])
        ):
            break
        found = trials.sweep()
        if found.overflowing <= best[1].overflowing:
            best = search.edits.copy(), found
        if abs(before - found.overflowing) < int(_LEAST_PROGRESS * before):
            break
    return proposals.steps(best[0]), best[1]


def mend(
    start: Swept, options: CheckOptions, allow: Collection[str], meanwhile: Callable[[], object]
) -> Mended:
    """A rebuild keeps the sectors' numbers, so those in the result are those of `start`."""
    rebuild = _best_rebuild(start, options, meanwhile)
    subject, heat = rebuild.swept.subject, rebuild.swept.heat
    trials = Trials(subject, heat, meanwhile)
    steps, found = _edit_sectors(trials, allow) if heat.found.overflowing else ([], heat.found)
    changes = tuple(change for step in steps for change in step.changes)
    return Mended(
        entry=with_changes(subject.entry, changes),
        sentences=(*rebuild.sentences, *(step.text for step in steps)),
        changes=rebuild.changes + changes,
        found=found,
    )
