"""A map's views: what the renderer uses in each, and which are the worst."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from bspforge import _core
from bspforge._base.check_report import Limit, View, limit
from bspforge._base.findings import Fault, warning
from bspforge._base.record import Record
from bspforge._base.tasks import wait_for
from bspforge._doom.bsp.node_formats import VANILLA
from bspforge._doom.bsp.render_limits import SectorRows, in_order, make_surfaces, step_for
from bspforge._doom.check.culprits import Culprits
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.overflows import Row, Views, overflow
from bspforge._doom.check.states.play import play_states
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.engines import VIEW_LIMITS
from bspforge._doom.map.prepared import PreparedMap


class Heat(Record):
    """A grid of square cells, `step` units wide, in rows from the south-west corner (x, y).

    Attributes:
        peaks: For each of the renderer's limits, the most that a view from each cell uses, indexed
            by row and column. It is 0 where no player can stand.
        worst, overflows: For each of those limits, the worst views, and those with a finding.
        views: What they are drawn from.
        limits, asked: As in RunningSweep.
        found: The core's whole result.
    """

    x: int
    y: int
    step: int
    peaks: Mapping[str, NDArray[np.uint16]]
    worst: Mapping[str, Sequence[Row]]
    overflows: Mapping[str, Sequence[Row]]
    views: Views
    limits: Mapping[str, int]
    asked: tuple[tuple[Row, ...], ...]
    found: _core.Sweep


class RunningSweep(Record):
    """`limits` are those in force, which the user may have changed from the engine's.

    Each of `asked` has a view with doors shut and open, and then in later states. `in_void` are
    those of their places that are in no sector.
    """

    task: _core.SweepTask
    step: int
    limits: Mapping[str, int]
    engine_limits: Mapping[str, int]
    views: Views
    asked: tuple[tuple[Row, ...], ...]
    in_void: tuple[tuple[int, int], ...]


class SweptViews(Record):
    """What a sweep found. The fields are as in MapCheck."""

    worst: Mapping[str, tuple[View, ...]]
    count: int = 0
    overflowing: int = 0
    asked: tuple[View, ...] = ()
    limits: tuple[Limit, ...] = ()
    faults: tuple[Fault, ...] = ()
    heat: Heat | None = None


def start_sweep(subject: Subject, options: CheckOptions) -> RunningSweep | None:
    """None if vanilla's renderer is not going to draw this map."""
    level, tree, game = subject.level, subject.tree, subject.game
    if not (subject.for_vanilla and tree and tree.stored.format is VANILLA):
        return None
    limits, step = {**game.limits, **(options.limits or {})}, step_for(level, options.step)
    core_map = PreparedMap(level).core_map()
    states = play_states(subject, everywhere=options.everywhere)
    later = ((state.changes, state.changes | state.doors, state.reached) for state in states)
    rows = SectorRows(level, game)
    surfaces = make_surfaces(
        level, core_map, game, limits, everywhere=options.everywhere, later=later, rows=rows
    )
    nodes = _core.make_render_tree(surfaces, *tree.stored.core_rows())
    task = _core.start_sweep(
        subject.pool, surfaces, nodes, step, in_order(limits), options.seeks_fixes
    )
    views = Views(
        surfaces=surfaces,
        rows=rows,
        nodes=nodes,
        states=states,
        tree=tree,
        culprits=Culprits(subject),
    )
    places = [(x, y) for x, y, _ in options.views]
    sectors = zip(places, _core.sectors_at(subject.drawn_map, places), strict=True)
    return RunningSweep(
        task=task,
        step=step,
        limits=limits,
        engine_limits=game.limits,
        views=views,
        asked=tuple(views.look(*asked) for asked in options.views),
        in_void=tuple(dict.fromkeys(place for place, sector in sectors if sector < 0)),
    )


def _heat(found: _core.Sweep, sweep: RunningSweep, overflows: Mapping[str, Sequence[Row]]) -> Heat:
    x, y, columns, rows = found.grid
    cells = np.frombuffer(found.heat, np.uint16).reshape(rows, columns, len(VIEW_LIMITS))
    peaks = {name: cells[..., i] for i, name in enumerate(VIEW_LIMITS)}
    worst = dict(zip(VIEW_LIMITS, found.worst, strict=True))
    return Heat(
        x=x,
        y=y,
        step=sweep.step,
        peaks=peaks,
        worst=worst,
        overflows=overflows,
        views=sweep.views,
        limits=sweep.limits,
        asked=sweep.asked,
        found=found,
    )


def finish_sweep(sweep: RunningSweep, progress: Callable[[float], object]) -> SweptViews:
    found, views = wait_for(sweep.task, lambda: progress(sweep.task.progress())), sweep.views
    worst = {
        n: tuple(map(views.view, rows)) for n, rows in zip(VIEW_LIMITS, found.worst, strict=True)
    }
    limits: list[Limit] = []
    faults = [
        warning("view-in-void", "the view asked for is in the void", p) for p in sweep.in_void
    ]
    overflows: dict[str, list[Row]] = {}
    asked_past: set[tuple[int, ...]] = set()
    for i, (name, areas) in enumerate(zip(VIEW_LIMITS, found.areas, strict=True)):
        most = sweep.limits[name]
        asked = [rows[np.argmax([row[-1][i] for row in rows])] for rows in sweep.asked]
        peaks = [*(getattr(view, name) for view in worst[name]), *(row[-1][i] for row in asked)]
        limits.append(limit(name, max(peaks, default=0), most))
        past = {row[:-1]: row for row in asked if row[-1][i] > most}
        asked_past |= past.keys()
        places = [*((row, None) for row in past.values()), *areas]
        faults += (
            overflow(views, row, box, name, most, sweep.engine_limits[name]) for row, box in places
        )
        overflows[name] = [row for row, _ in places]
    return SweptViews(
        worst=worst,
        count=found.views + len(asked_past),
        overflowing=found.overflowing + len(asked_past),
        asked=tuple(views.view(row) for rows in sweep.asked for row in rows[:2]),
        limits=tuple(limits),
        faults=tuple(faults),
        heat=_heat(found, sweep, overflows),
    )
