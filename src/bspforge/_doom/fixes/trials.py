"""A swept map whose sectors are edited on trial, and the views that are counted again."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from bspforge import _core
from bspforge._base.tasks import wait_for
from bspforge._doom.bsp.render_limits import in_order
from bspforge._doom.check.overflows import Row
from bspforge._doom.check.subject import Subject
from bspforge._doom.check.sweep import Heat
from bspforge._doom.fixes.edits import Edit, Look, Setting, looks_of, with_settings
from bspforge._doom.games.engines import VIEW_LIMITS
from bspforge._doom.map.arrays import Bools, Ints

# A row for each view, as Sample in core/render_limits/sampling.hpp.
Samples = NDArray[np.int32]

COUNTS = slice(6, 10)
IS_FATAL = np.array([name != "drawsegs" for name in VIEW_LIMITS])  # those only spoil the picture
_WIDTH = COUNTS.stop
_FRACTION_BITS, _ANGLE_SHIFT = 16, 24


def samples_in(packed: bytes) -> Samples:
    return np.frombuffer(packed, np.int32).reshape(-1, _WIDTH)


def samples_of(rows: Iterable[Row]) -> Samples:
    shifts = _FRACTION_BITS, _FRACTION_BITS, _FRACTION_BITS, _ANGLE_SHIFT, *[0] * (_WIDTH - 4)
    table = np.array([(*row[:-1], *row[-1]) for row in rows], np.int64).reshape(-1, _WIDTH)
    return (table << shifts).astype(np.int32)


def swept_samples(found: _core.Sweep) -> Samples:
    """Those that are near a limit or past one, and the peaks."""
    return samples_in(found.climbed + found.near_limit())


def thinned(samples: Samples, most: int) -> Samples:
    """At most so many, evenly spread."""
    return samples[np.linspace(0, len(samples) - 1, min(len(samples), most), dtype=int)]


class Trials:
    """Attributes:
    original, looks: The sectors before any edit, and now.
    limits: In the order of a sample's counts.
    was_over: For each of the sweep's cells and limits, whether a view passed it before any edit.
    meanwhile: Called now and then during long work.
    """

    def __init__(self, subject: Subject, heat: Heat, meanwhile: Callable[[], object]) -> None:
        self.subject, self.heat, self.meanwhile = subject, heat, meanwhile
        self.original = looks_of(subject.level)
        self.looks, self.specials = self.original.copy(), subject.level.sectors.column("special")
        self.limits = np.array(in_order(heat.limits))
        peaks = np.stack([heat.peaks[name].ravel() for name in VIEW_LIMITS], axis=1)
        self.was_over: Bools = peaks > self.limits
        self._core = _core.make_trials(heat.views.surfaces, heat.views.nodes, heat.found)

    def _set(self, looks: Mapping[int, Look]) -> None:
        rows = array("i")
        for sector, look in looks.items():
            self.looks[sector] = look
            rows.append(sector)
            rows += self.heat.views.rows.row((*look[:4], self.specials[sector]), look.light)
        self._core.edit(rows.tobytes())

    def apply(self, *edits: Edit) -> None:
        self._set(with_settings(self.looks, (s for edit in edits for s in edit.settings)))

    def undoing(self, edit: Edit) -> Edit:
        """The edit that sets these fields back as they were at first."""
        return Edit(tuple(Setting(i, f, getattr(self.original[i], f)) for i, f, _ in edit.settings))

    @contextmanager
    def trying(self, *edits: Edit) -> Iterator[None]:
        old = {sector: self.looks[sector] for edit in edits for sector in edit.sectors}
        self.apply(*edits)
        yield
        self._set(old)

    def recount(self, samples: Samples) -> Samples:
        return samples_in(self._core.recount(self.subject.pool, samples.tobytes()))

    def by_sector(self, samples: Samples) -> list[NDArray[np.int32]]:
        """For each sector, the numbers of the samples whose counts it has a part in."""
        lists = self._core.samples_by_sector(self.subject.pool, samples.tobytes())
        return [np.frombuffer(numbers, np.int32) for numbers in lists]

    def drawn_lines(self, samples: Samples) -> set[int]:
        segs = self._core.drawn_segs(self.subject.pool, samples.tobytes())
        return set(self.heat.views.tree.linedef[segs].tolist())

    def cells_of(self, samples: Samples) -> Ints:
        heat, (_, _, columns, rows) = self.heat, self.heat.found.grid
        places = ((samples[:, :2] >> _FRACTION_BITS) - (heat.x, heat.y)) // heat.step
        cells: Ints = places.clip(0, (columns - 1, rows - 1)) @ (1, columns)
        return cells

    def is_over(self, samples: Samples) -> Bools:
        """For each sample and limit."""
        return samples[:, COUNTS] > self.limits

    def sweep(self) -> _core.Sweep:
        """What a fresh check would find."""
        return wait_for(self._core.start_sweep(self.subject.pool), self.meanwhile)

    def sweep_cells(self, cells: Ints, resource: int) -> Samples:
        """The fuller views that a fresh check would count in these cells, which are in order."""
        task = self._core.start_cells(self.subject.pool, cells.astype(np.int32).tobytes(), resource)
        return samples_in(wait_for(task, self.meanwhile))

    def changes_sight(
        self, watchers: NDArray[np.int32], box: list[int], *, from_places: bool
    ) -> bool:
        """See core/fixes/sight.hpp."""
        return self._core.changes_sight(self.subject.pool, watchers.tobytes(), box, from_places)
