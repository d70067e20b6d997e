"""The core's views in a mapper's terms: the state of each, and the finding if it overflows."""

from bspforge import _core
from bspforge._base.check_report import View
from bspforge._base.findings import Fault, error
from bspforge._base.record import Record, changed
from bspforge._doom.bsp.render_limits import SectorRows
from bspforge._doom.bsp.tree_arrays import TreeArrays
from bspforge._doom.check.culprits import Culprits
from bspforge._doom.check.sketch import Sketch, read_sketch
from bspforge._doom.check.states.play import State, Step
from bspforge._doom.games.engines import VIEW_LIMITS

Row = tuple[int, int, int, int, int, int, list[int]]  # as `_core.look` returns it

_ANGLES = 256  # in a full turn, as the core counts them
_CONSEQUENCES = {
    "visplanes": "the game exits",
    "drawsegs": "far walls vanish",
    "solid_segs": "the game may crash",
    "openings": "the game may crash",
}
_DEEDS = {
    "floor": "moves a floor",
    "ceiling": "moves a ceiling",
    "door": "moves a door",
    "lift": "moves a lift",
    "crusher": "lowers a crusher",
    "stairs": "builds stairs",
    "change": "changes a flat",
}


def _in_words(steps: list[Step]) -> str:
    if not steps:
        return ""
    trigger, others = steps[-1].trigger, len(steps) - 1
    deed = _DEEDS.get(trigger.move.special.action, "moves a sector")
    earlier = f" (and {others:,} earlier move{'s' * (others > 1)})" * bool(others)
    return f"after {trigger.name} {deed}{earlier}"


class Views(Record):
    """What a map's views are counted from."""

    surfaces: _core.Surfaces
    rows: SectorRows
    nodes: _core.RenderTree
    states: list[State]
    tree: TreeArrays
    culprits: Culprits

    def look(self, x: int, y: int, degrees: float) -> tuple[Row, ...]:
        """One view with doors shut and open, and then in later states."""
        view = self.surfaces, self.nodes, x, y, round(degrees * _ANGLES / 360) % _ANGLES
        return _core.look(*view, False), _core.look(*view, True), *_core.look_later(*view)

    def causes(self, row: Row) -> list[Step]:
        """The steps to a view's state that show in it, each with the sectors that show."""
        if not (state := row[5]):
            return []
        met = frozenset(_core.movers_in_view(self.surfaces, self.nodes, row))
        steps = self.states[state - 1].steps
        return [changed(step, sectors=step.sectors & met) for step in steps if step.sectors & met]

    def sketch(self, row: Row) -> Sketch:
        return read_sketch(self.tree, *_core.sketch_view(self.surfaces, self.nodes, row))

    def view(self, row: Row) -> View:
        x, y, eye, angle, doors, _, counts = row
        return View(
            x=x,
            y=y,
            eye=eye,
            angle=angle * 360 / _ANGLES,
            doors=("shut", "open")[doors],
            state=_in_words(self.causes(row)),
            **dict(zip(VIEW_LIMITS, counts, strict=True)),
        )


def overflow(
    views: Views,
    row: Row,
    box: tuple[int, int, int, int] | None,
    name: str,
    most: int,
    engine_most: int,
) -> Fault:
    """The finding for an area's worst view; without a `box`, for a view that was asked for."""
    view, steps = views.view(row), views.causes(row)
    used = getattr(view, name)
    result = _CONSEQUENCES[name] if used > engine_most else "past your limit"
    text = f"{result}: {used:,} of {most:,} {name.replace('_', ' ')} "
    text += f"{view.state}, " * bool(steps) + f"with doors {view.doors}, "
    text += "in the view asked for, " * (not box) + f"facing {view.angle:.1f} degrees"
    fault = error(
        f"{name.replace('_', '-')}-overflow",
        text,
        (view.x, view.y),
        linedefs=(step.trigger.linedef for step in steps[::-1] if step.trigger.linedef is not None),
        sectors=sorted({sector for step in steps for sector in step.sectors}),
    )
    culprits = views.culprits.of(name, views.sketch(row))
    return changed(fault, amount=used, boxes=(box or (view.x, view.y) * 2,), culprits=culprits)
