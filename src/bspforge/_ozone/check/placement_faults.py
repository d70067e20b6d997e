"""Starts, lights and meshes that do not fit the solids around them."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from bspforge._base.findings import Fault
from bspforge._ozone.check.subject import Subject, number_text
from bspforge._ozone.collision import HEIGHT, STEP, WIDTH, around, overlaps
from bspforge._ozone.entities import box_of
from bspforge._ozone.faults import in_file, make_fault, quoted
from bspforge._ozone.models import KINDS, placed
from bspforge._ozone.schema import MAX_NUMBER
from bspforge._ozone.shapes import Reals, position
from bspforge._ozone.statement import Statement

_INSIDE = 0.05  # a point is buried if it is this deep in a solid
_SLAB_THICKNESS, _SLAB_LENGTH = 1.5, 20
_UNKNOWN_MODEL = np.array([(-0.5, -0.5, 0), (0.5, 0.5, HEIGHT)])


def _buried(subject: Subject, entities: list[Statement]) -> dict[int, Statement]:
    """The brush that each buried entity is in, by the entity's index.

    An entity less than a step deep in a floor slab does not count.
    """
    collision = subject.collision
    points = np.reshape([position(entity) for entity in entities], (-1, 3))
    probes = points[:, None] + _INSIDE * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
    boxes = np.full(probes.shape[:2], -1)
    probe, box = overlaps(around(probes), collision.boxes, 1).T
    boxes.flat[probe] = box
    buried: dict[int, Statement] = {}
    for number in np.flatnonzero((boxes >= 0).all(1)).tolist():
        for owner in collision.owners[boxes[number]]:
            low, high = collision.bounds[owner].reshape(2, 3)
            is_slab = (high - low)[2] <= _SLAB_THICKNESS and (high - low).max() > _SLAB_LENGTH
            if not is_slab or high[2] - points[number, 2] > STEP:
                buried.setdefault(number, subject.brushes[owner])
    return buried


def _is_over_terrain(subject: Subject, start: Statement) -> bool:
    return any(
        all(abs(start[a] - land[a]) <= land[f"size{a.upper()}"] * land["scale"] / 2 for a in "xy")
        for land in subject.all("heightmap")
    )


def _footing_fault(subject: Subject, start: Statement) -> Fault | None:
    collision, (x, y, z), half = subject.collision, position(start), WIDTH / 2
    body, shaft = (
        overlaps((x - half, y - half, low, x + half, y + half, high), collision.boxes, 1)
        for low, high in ((z + STEP, z + HEIGHT), (-4 * MAX_NUMBER, z + STEP))
    )
    if len(body):
        line = subject.brushes[collision.owners[body[0, 1]]].line
        text = f"the player, {WIDTH} wide and {HEIGHT} tall, hits the brush on line {line} here"
        return make_fault("start-blocked", text, "Move the start clear of it.")
    if len(shaft) or _is_over_terrain(subject, start):
        return None
    text = "no solid is under this start, so the player falls out of the world"
    return make_fault("no-floor", text, "Put an `add` brush under it.")


def _starts(subject: Subject) -> Iterator[Fault]:
    if not (starts := subject.all("playerstart")):
        fault = make_fault(
            "no-start", "the world has no playerstart", "Add `playerstart x y z yaw`."
        )
        yield in_file(fault, subject.path)
    buried = _buried(subject, starts)
    for number, start in enumerate(starts):
        if number in buried:
            text = f"this start is inside the brush on line {buried[number].line}"
            yield subject.locate(
                start, make_fault("start-in-solid", text, "Put its z on a floor's top.")
            )
        elif number == 0 and (footing := _footing_fault(subject, start)):
            yield subject.locate(start, footing)
        if number:
            text = f"only the first start, on line {starts[0].line}, is used"
            yield subject.locate(
                start, make_fault("extra-start", text, "Remove this one, or put it first.")
            )


def _lights(subject: Subject) -> Iterator[Fault]:
    lamps = [light for light in subject.all("light") if light["type"] != "directional"]
    for number, brush in _buried(subject, lamps).items():
        text = f"this light is inside the brush on line {brush.line}, which it cannot light"
        yield subject.locate(
            lamps[number], make_fault("light-in-solid", text, "Move it into the open.")
        )


def _mesh_box(subject: Subject, mesh: Statement) -> Reals:
    extent = subject.models.extent(mesh["path"])
    if extent is None:
        return np.ravel(_UNKNOWN_MODEL + position(mesh))
    corners = placed(np.array(list(product(*extent.T))), mesh)
    return np.concatenate([corners.min(0), corners.max(0)])


def _mesh_collision(subject: Subject) -> Iterator[Fault]:
    meshes = subject.all("Mesh.Static", "Mesh.Skeletal")
    boxes = np.reshape([_mesh_box(subject, mesh) for mesh in meshes], (-1, 6))
    bodies = boxes.copy()  # what is too high to step over
    bodies[:, 2] = np.maximum(boxes[:, 2], [mesh["z"] for mesh in meshes]) + STEP
    solid = set(overlaps(bodies, subject.collision.boxes, 1)[:, 0].tolist())
    for number, (mesh, box) in enumerate(zip(meshes, boxes, strict=True)):
        if number not in solid and bodies[number, 2] < box[5]:
            numbers = *(box[:3] + box[3:]) / 2, *(box[3:] - box[:3])[[0, 2, 1]]
            proxy = " ".join(number_text(round(each, 2)) for each in numbers)
            text = "this mesh has no collision, so the player walks through it"
            is_known = subject.models.extent(mesh["path"]) is not None
            boxed = f"such as `add box {proxy} 0 flags=16`" if is_known else "that have flags=16"
            remedy = f"If it should be solid, give it boxes {boxed}."
            yield subject.locate(mesh, make_fault("mesh-without-collision", text, remedy), box)


def _models(subject: Subject) -> Iterator[Fault]:
    zones = np.reshape([box_of(zone.statement) for zone in subject.zones], (-1, 6))
    low, high = (
        (zones[:, :3].min(0) - 1, zones[:, 3:].max(0) + 1) if len(zones) else (-np.inf, np.inf)
    )
    for mesh in subject.all(*KINDS):
        name, at = mesh["path"], np.array(position(mesh))
        extent = subject.models.extent(name)
        if fault := subject.models.faults.pop(name, None):
            yield subject.locate(mesh, fault)
        if extent is not None and (side := (extent[1] - extent[0]).max() * mesh["scale"]) < HEIGHT:
            text = f"{quoted(name)} is only {side:.2g} across here, and the player is {HEIGHT} tall"
            kind = "tiny-mesh" if side < 1 else "small-mesh"
            yield subject.locate(
                mesh, make_fault(kind, text, "If it should be larger, raise scale=.")
            )
        if mesh.kind == "Mesh.Static" and ((at < low) | (at > high)).any():
            text = "this mesh lies outside the box around all zones"
            remedy = (
                "Its numbers are x, y and then the height z. If they are right, enlarge a zone."
            )
            yield subject.locate(mesh, make_fault("stray-mesh", text, remedy))


def placement_faults(subject: Subject) -> Iterator[Fault]:
    for check in _starts, _lights, _mesh_collision, _models:
        yield from check(subject)
