"""What the page draws of a world."""

import os

import numpy as np
from manifold3d import CrossSection

from bspforge._base.check_report import MapCheck
from bspforge._base.errors import printable
from bspforge._ozone.check.subject import Subject, written_box
from bspforge._ozone.shapes import mesh_of
from bspforge._ozone.statement import Statement
from bspforge._ozone.surface import Flag
from bspforge._ozone.world import lines_of

_LONGEST_LINE = 400


def _outline(brush: Statement) -> list[float]:

    outlines = CrossSection.hull_points(mesh_of(brush, closed=True).positions[:, :2]).to_polygons()
    return [round(number, 3) for outline in outlines for number in outline.ravel().tolist()]


def _role(brush: Statement, is_drawn: bool) -> str:
    if brush.operator != "add":
        return "cutter"
    return "scenery" if brush["flags"] & Flag.NO_BSP_CUTS else "solid" if is_drawn else "hidden"


def pack_plan(subject: Subject, checked: MapCheck) -> dict[str, object]:
    collision = subject.collision
    brushes = [
        {"line": brush.line, "role": _role(brush, drawn), "box": box, "outline": _outline(brush)}
        for brush, drawn, box in zip(
            subject.brushes, collision.drawn, collision.bounds.tolist(), strict=True
        )
    ]
    entities = [
        {"line": each.line, "role": each.kind, "box": box.tolist()}
        for each in subject.statements
        if not each.operator and each.kind != "skybox" and (box := written_box(each)) is not None
    ]
    return {
        "name": checked.name,
        "lines": [
            printable(" ".join(line.text[:_LONGEST_LINE].split()))
            for line in lines_of(subject.world)
        ],
        "brushes": [brushes[n] for n in np.argsort(collision.bounds[:, 5], kind="stable")],
        "entities": entities,
        "boxes": len(collision.boxes),
        "findings": [
            vars(f)
            | {"file": "" if f.file == subject.path else printable(os.path.basename(f.file or ""))}
            for f in checked.findings
        ],
    }
