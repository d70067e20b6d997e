"""The world being checked, with the derived data that several checks share."""

import numpy as np
from numpy.typing import ArrayLike

from bspforge._base.findings import Fault
from bspforge._base.record import changed
from bspforge._ozone.assets import Assets
from bspforge._ozone.collision import Collision
from bspforge._ozone.entities import box_of, zones
from bspforge._ozone.models import Models
from bspforge._ozone.shapes import Reals, position
from bspforge._ozone.statement import Statement
from bspforge._ozone.world import World


def number_text(number: float) -> str:
    return f"{round(number, 4) + 0:.10g}"


def written_box(statement: Statement) -> Reals | None:
    """The box between its corners, or its position as a box without size, if it has either."""
    if "x1" in statement:
        return box_of(statement)
    return np.tile(position(statement), 2) if statement.operator or "x" in statement else None


def _place(statement: Statement, boxes: Reals) -> tuple[int, int] | None:
    areas = (boxes[:, 3:5] - boxes[:, :2]).prod(1)
    box = boxes[areas.argmax()] if len(boxes) else written_box(statement)
    return None if box is None else (round((box[0] + box[3]) / 2), round((box[1] + box[4]) / 2))


class Subject:
    def __init__(self, path: str, world: World) -> None:
        self.path, self.world = path, world
        self.statements = self.world.statements
        self.assets = Assets(self.world)
        self.models = Models(self.assets, with_art=False)
        self.zones = list(zones(self.statements, self.assets.definitions))
        self.collision = Collision(self.statements)
        self.brushes = self.collision.brushes

    def all(self, *kinds: str) -> list[Statement]:
        return [statement for statement in self.statements if statement.kind in kinds]

    def locate(self, statement: Statement, fault: Fault, boxes: ArrayLike = ()) -> Fault:
        """The fault with its file, line and position. `boxes` say exactly where it applies."""
        rows = np.reshape(boxes, (-1, 6))
        return changed(
            fault,
            file=self.path,
            line=statement.line,
            position=_place(statement, rows),
            boxes=tuple(map(tuple, rows.round(4).tolist())),
        )

    def locate_first(self, statements: list[Statement], fault: Fault) -> Fault:
        """One fault for many lines: it is located at the first, and counts the others."""
        more = len(statements) - 1
        others = f" (and so on {more:,} more line{'s' * (more > 1)})" * bool(more)
        return self.locate(statements[0], changed(fault, text=fault.text + others))
