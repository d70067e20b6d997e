"""A map's views: what the renderer uses in each, and which are the worst."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from bspforge import _core
from bspforge._base.check_report import Limit, View, limit
from bspforge._base.findings import Fault, error
from bspforge._base.record import Record
from bspforge._base.tasks import wait_for
from bspforge._doom.bsp.node_formats import VANILLA
from bspforge._doom.bsp.render_limits import in_order, make_surfaces, step_for
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.engines import VIEW_LIMITS
from bspforge._doom.map.prepared import PreparedMap

_ANGLES = 256  # in a full turn, as the core counts them
_CONSEQUENCES = {
    "visplanes": "the game exits",
    "drawsegs": "far walls vanish",
    "solid_segs": "the game may crash",
    "openings": "the game may crash",
}


class Heat(Record):
    """A grid of square cells, `step` units wide, in rows from the south-west corner (x, y).

    Attributes:
        peaks: For each of the renderer's limits, the most that a view from each cell uses, indexed
            by row and column. It is 0 where no player can stand.
    """

    x: int
    y: int
    step: int
    peaks: Mapping[str, NDArray[np.uint16]]


class RunningSweep(Record):
    """`limits` are those in force, which the user may have changed from the engine's."""

    task: _core.SweepTask
    step: int
    limits: Mapping[str, int]
    engine_limits: Mapping[str, int]
    asked: tuple[View, ...]


class SweptViews(Record):
    """What a sweep found. The fields are as in MapCheck."""

    worst: Mapping[str, tuple[View, ...]]
    count: int = 0
    overflowing: int = 0
    asked: tuple[View, ...] = ()
    limits: tuple[Limit, ...] = ()
    faults: tuple[Fault, ...] = ()
    heat: Heat | None = None


def _view(row: tuple[int, int, int, int, int, list[int]]) -> View:
    x, y, eye, angle, doors, counts = row
    used = dict(zip(VIEW_LIMITS, counts, strict=True))
    return View(
        x=x, y=y, eye=eye, angle=angle * 360 / _ANGLES, doors=("shut", "open")[doors], **used
    )


def start_sweep(subject: Subject, options: CheckOptions) -> RunningSweep | None:
    """None if vanilla's renderer is not going to draw this map."""
    level, tree, game = subject.level, subject.tree, subject.game
    if not (subject.for_vanilla and tree and tree.stored.format is VANILLA):
        return None
    limits, step = {**game.limits, **(options.limits or {})}, step_for(level, options.step)
    core_map = PreparedMap(level).core_map()
    surfaces = make_surfaces(level, core_map, game, limits, everywhere=options.everywhere)
    nodes = _core.make_render_tree(surfaces, *tree.stored.core_rows())
    task = _core.start_sweep(subject.pool, surfaces, nodes, step, in_order(limits))
    asked = tuple(
        _view(_core.look(surfaces, nodes, x, y, round(angle * _ANGLES / 360) % _ANGLES, is_open))
        for x, y, angle in options.views
        for is_open in (False, True)
    )
    return RunningSweep(task=task, step=step, limits=limits, engine_limits=game.limits, asked=asked)


def _overflows(sweep: RunningSweep, name: str, views: Iterable[View]) -> Iterator[Fault]:
    most, words = sweep.limits[name], name.replace("_", " ")
    for view in views:
        if (used := getattr(view, name)) > most:
            result = _CONSEQUENCES[name] if used > sweep.engine_limits[name] else "past your limit"
            text = (
                f"{result}: {used:,} of {most:,} {words} with doors "
                f"{view.doors}, facing {view.angle:.1f} degrees"
            )
            yield error(f"{name.replace('_', '-')}-overflow", text, (view.x, view.y))


def _heat(found: _core.Sweep, step: int) -> Heat:
    x, y, columns, rows = found.grid
    cells = np.frombuffer(found.heat, np.uint16).reshape(rows, columns, len(VIEW_LIMITS))
    peaks = {name: cells[..., i] for i, name in enumerate(VIEW_LIMITS)}
    return Heat(x=x, y=y, step=step, peaks=peaks)


def finish_sweep(sweep: RunningSweep, progress: Callable[[float], object]) -> SweptViews:
    found = wait_for(sweep.task, lambda: progress(sweep.task.progress()))
    worst = {n: tuple(map(_view, rows)) for n, rows in zip(VIEW_LIMITS, found.worst, strict=True)}
    limits: list[Limit] = []
    faults: list[Fault] = []
    for name, own in worst.items():
        views = *own, *(view for view in sweep.asked if view not in own)
        peak = max((getattr(view, name) for view in views), default=0)
        limits.append(limit(name, peak, sweep.limits[name]))
        faults += _overflows(sweep, name, views)
    return SweptViews(
        worst=worst,
        count=found.views,
        overflowing=found.overflowing,
        asked=sweep.asked,
        limits=tuple(limits),
        faults=tuple(faults),
        heat=_heat(found, sweep.step),
    )
