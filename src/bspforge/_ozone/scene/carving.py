"""True constructive solid geometry, which the engine does only for its collision boxes."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from manifold3d import Manifold, Mesh64, OpType

from bspforge._base.errors import BspforgeError
from bspforge._ozone.collision import Collision, overlaps
from bspforge._ozone.shapes import Mesh, Reals, mesh_of, triangle_normals, unit
from bspforge._ozone.statement import Statement
from bspforge._ozone.surface import SEE_THROUGH, UNDRAWN, Flag, Surface, surfaces

MAX_CUTS = 200_000  # pairs of an add and a later sub that overlap
_DIGITS = 6  # so that faces which are meant to touch do

# Gives the number of the material of a brush's surface.
Tagger = Callable[[Statement, Surface], int]


def _solid(brush: Statement, mesh: Mesh, tag: Tagger) -> Manifold:
    """A brush as a solid whose vertices keep their normal, texture coordinates and tag when cut."""
    faces = surfaces(brush)
    if brush.operator != "add":  # it is often hidden only because the engine would draw it
        faces = [face._replace(flags=face.flags & ~UNDRAWN) for face in faces]
    rows = {face: (*face.scale, *face.offset, tag(brush, face)) for face in dict.fromkeys(faces)}
    looks, corners = (
        np.array([rows[face] for face in faces])[mesh.faces.repeat(3)],
        mesh.triangles.ravel(),
    )
    positions = mesh.positions[corners].round(_DIGITS)
    normals = mesh.normals[corners] * (-1 if brush.operator == "sub" else 1)
    texture = mesh.texture[corners] * looks[:, :2] + looks[:, 2:4]
    firsts: dict[tuple[float, ...], int] = {}
    welds = [firsts.setdefault(tuple(place), n) for n, place in enumerate(positions.tolist())]
    every = np.arange(len(corners), dtype=np.uint64)
    table = np.column_stack([positions, normals, texture, looks[:, 4]])
    return Manifold(Mesh64(table, every.reshape(-1, 3), every, np.array(welds, np.uint64)))


def _meshes(solid: Manifold) -> Iterator[tuple[int, Mesh]]:
    made = solid.to_mesh64()
    if not len(made.tri_verts):
        return
    tags = made.vert_properties[made.tri_verts[:, 0], -1].round().astype(np.intp)
    order = np.argsort(tags, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(tags[order])) + 1):
        used, triangles = np.unique(made.tri_verts[group], return_inverse=True)
        table = made.vert_properties[used]
        mesh = Mesh(table[:, :3], unit(table[:, 3:6]), table[:, 6:8], triangles.reshape(-1, 3))
        yield int(tags[group[0]]), mesh


def _has_volume(mesh: Mesh) -> bool:
    facing = triangle_normals(mesh.positions, mesh.triangles)
    heights = mesh.positions[mesh.triangles[:, 0]] - mesh.positions[0]
    return bool((facing * heights).sum() > 1e-4 * np.linalg.norm(facing, axis=1).sum())


def _later_subs(numbers: dict[str, list[int]], bounds: Reals) -> dict[int, list[int]]:
    adds, subs = (np.array(numbers[operator], np.intp) for operator in ("add", "sub"))
    add, sub = overlaps(bounds[adds], bounds[subs]).T
    pairs = np.column_stack([adds[add], subs[sub]])[adds[add] < subs[sub]]
    if len(pairs) > MAX_CUTS:
        raise BspforgeError(f"--carve takes up to {MAX_CUTS:,} cuts of one brush by another")
    later = defaultdict(list)
    for first, second in pairs.tolist():
        later[first].append(second)
    return later


def carve(collision: Collision, tag: Tagger) -> tuple[list[tuple[int, Mesh]], list[Statement]]:
    """A mesh for each tag, and the brushes that take no part in carving and are drawn whole.

    Solids are joined into one, except see-through ones and backdrops.
    """
    brushes, solids, uncut = collision.brushes, {}, []
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, brush in enumerate(brushes):
        mesh = mesh_of(brush, closed=True)
        if brush["flags"] & Flag.NO_BSP_CUTS or not _has_volume(mesh):
            uncut += [brush] * (brush.operator == "add")
        elif brush.operator != "add" or collision.drawn[number]:
            solids[number] = _solid(brush, mesh, tag)
            numbers[brush.operator].append(number)
    later_subs = _later_subs(numbers, collision.bounds)
    joined: list[Manifold] = []
    apart: list[Manifold] = []
    kept = None  # the space inside all later intersect brushes
    for number in sorted(numbers["add"] + numbers["intersect"], reverse=True):
        brush, solid = brushes[number], solids[number] if kept is None else solids[number] ^ kept
        if brush.operator == "intersect":
            kept = solid
            continue
        solid = Manifold.batch_boolean(
            [solid, *map(solids.get, later_subs[number])], OpType.Subtract
        )
        is_apart = brush["flags"] & (SEE_THROUGH | Flag.FAKEBACKDROP) or brush["cutoff"]
        (apart if is_apart else joined).append(solid)
    results = [Manifold.batch_boolean(joined, OpType.Add), *apart]
    return [piece for solid in results for piece in _meshes(solid)], uncut
