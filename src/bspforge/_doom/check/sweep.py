"""A map's views: what the renderer uses in each, and which are the worst."""

from collections.abc import Iterator

import numpy as np

from bspforge import _core
from bspforge._base.check_report import Limit, View, error, limit
from bspforge._base.findings import Finding
from bspforge._doom.bsp.render_limits import in_order, make_surfaces, step_for
from bspforge._doom.bsp.tree_lumps import read_tree
from bspforge._doom.check.heat import Heat
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.engines import VIEW_LIMITS
from bspforge._doom.map.prepared import PreparedMap

_ANGLES = 256
_CONSEQUENCES = {
    "visplanes": "the game exits",
    "drawsegs": "far walls vanish",
    "solid_segs": "the game may crash",
    "openings": "the game may crash",
}


def _view(row: tuple[int, int, int, int, int, list[int]]) -> View:
    x, y, eye, angle, doors, counts = row
    used = dict(zip(VIEW_LIMITS, counts, strict=True))
    return View(
        x=x, y=y, eye=eye, angle=angle * 360 / _ANGLES, doors=("shut", "open")[doors], **used
    )


class ViewSweep:
    """Starts when it is made. The subject must have a tree in vanilla's format."""

    def __init__(self, subject: Subject, options: CheckOptions) -> None:
        level, stored = subject.level, read_tree(subject.entry.contents())
        self._engine = subject.game.limits
        self._limits = {**self._engine, **(options.limits or {})}
        self._step = step_for(level, options.step)
        surfaces = make_surfaces(
            level,
            PreparedMap(level).core_map(),
            subject.game,
            self._limits,
            everywhere=options.everywhere,
        )
        scene = _core.make_render_tree(surfaces, *stored.core_rows())
        self.task = _core.start_sweep(
            subject.pool, surfaces, scene, self._step, in_order(self._limits)
        )
        self.asked = tuple(
            _view(
                _core.look(surfaces, scene, x, y, round(angle * _ANGLES / 360) % _ANGLES, is_open)
            )
            for x, y, angle in options.views
            for is_open in (False, True)
        )

    def worst(self) -> dict[str, tuple[View, ...]]:
        rows = zip(VIEW_LIMITS, self.task.result().worst, strict=True)
        return {name: tuple(map(_view, views)) for name, views in rows}

    def limits(self) -> Iterator[Limit]:
        for name, views in self.worst().items():
            peak = max((getattr(view, name) for view in (*views, *self.asked)), default=0)
            yield limit(name, peak, self._limits[name])

    def findings(self) -> Iterator[Finding]:
        for name, views in self.worst().items():
            most, words = self._limits[name], name.replace("_", " ")
            for view in (*views, *(view for view in self.asked if view not in views)):
                if (used := getattr(view, name)) > most:
                    result = _CONSEQUENCES[name] if used > self._engine[name] else "past your limit"
                    text = (
                        f"{result}: {used:,} of {most:,} {words} with doors "
                        f"{view.doors}, facing {view.angle:.1f} degrees"
                    )
                    yield error(f"{name.replace('_', '-')}-overflow", text, (view.x, view.y))

    def heat(self) -> Heat:
        sweep = self.task.result()
        x, y, columns, rows = sweep.grid
        cells = np.frombuffer(sweep.heat, np.uint16).reshape(rows, columns, len(VIEW_LIMITS))
        peaks = {name: cells[..., i] for i, name in enumerate(VIEW_LIMITS)}
        return Heat(x=x, y=y, step=self._step, peaks=peaks)
