"""Collision, headroom and true carving, each against points tested one by one."""

import io
import random
from itertools import product

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import bspforge
from bspforge._ozone.collision import Collision, overlaps
from bspforge._ozone.scene.carving import carve
from bspforge._ozone.shapes import bounds_of, mesh_of, triangle_normals
from kit.worlds import SAMPLE, Brush, solid_at, write_world


def collide(lines):
    return Collision(bspforge.World("\n".join(map(str, lines))).statements)


def covering(boxes, points):
    return ((boxes[:, :3] < points[:, None]) & (points[:, None] < boxes[:, 3:])).all(2)


@pytest.mark.parametrize(
    ("line", "box"),
    [
        ("box 0 0 1 6 2 4 0", (-3, -2, 0, 3, 2, 2)),
        ("box 0 0 1 6 2 4 90", (-2, -3, 0, 2, 3, 2)),
        ("box 0 0 0 2 0 2 45", (-(2**0.5), -(2**0.5), -0.05, 2**0.5, 2**0.5, 0.05)),
        ("cyl 0 0 3.5 1 2 2", (-2, -2, 1.5, 2, 2, 3.5)),
        ("pyr 1 0 5 2 4 3", (0, -2, 2, 2, 2, 5)),
        ("sph 0 0 1 2", (-2, -2, -1, 2, 2, 3)),
        ("pln 0 0 0", (-5, -0.05, -5, 5, 0.05, 5)),
        ("pln 0 0 1 0 0 2 3", (-5, -5, 3.95, 5, 5, 4.05)),
    ],
)
def test_the_box_of_each_shape(line, box):
    assert bounds_of(bspforge.Statement(line)) == pytest.approx(box)


@pytest.mark.parametrize(
    "shape", ["box", "cyl", "sph", "pyr", "cyl 0 0 0 0 1 2", "pln 0 0 0 1 2 3"]
)
def test_triangles_and_normals_face_outward(shape):
    mesh = mesh_of(bspforge.Statement(f"{shape} 0 0 0" if len(shape) == 3 else shape), closed=True)
    facing = triangle_normals(mesh.positions, mesh.triangles)
    from_scene = mesh.positions[mesh.triangles].mean(1) - mesh.positions.mean(0)
    assert ((facing * from_scene).sum(1) > 0).all()
    assert ((facing[:, None] * mesh.normals[mesh.triangles]).sum(2) > 0).all()


@given(st.integers())
def test_boxes_agree_with_points_tested_in_order(seed):
    rng = random.Random(seed)
    brushes = [Brush(rng) for _ in range(rng.randrange(1, 14))]
    points = np.random.default_rng(abs(seed)).uniform(-8, 8, (1500, 3))
    collision = collide(brushes)
    edges = collision.bounds.reshape(-1, 2, 3)
    points = points[(abs(points[:, None, None] - edges) > 1e-3).all((1, 2, 3))]
    inside = covering(collision.boxes, points)
    assert (inside.any(1) == solid_at(brushes, points, Brush.box_holds)).all()
    for owner in set(collision.owners):  # its pieces never overlap
        assert inside[:, collision.owners == owner].sum(1).max() <= 1


def winding(triangles, points):
    a, b, c = (triangles[:, k] - points[:, None] for k in range(3))
    la, lb, lc = (np.linalg.norm(v, axis=2) for v in (a, b, c))
    spread = la * lb * lc + (a * b).sum(2) * lc + (b * c).sum(2) * la + (c * a).sum(2) * lb
    return np.arctan2((a * np.cross(b, c)).sum(2), spread).sum(1) / (2 * np.pi)


@given(st.integers())
def test_true_carving_agrees_with_points_tested_in_order(seed):
    rng = random.Random(seed)
    brushes = [Brush(rng) for _ in range(rng.randrange(1, 9))]
    points = np.random.default_rng(abs(seed)).uniform(-6, 6, (300, 3))
    collision = collide(brushes)
    meshes, _ = carve(collision, lambda *_: 0)
    triangles = np.vstack([np.zeros((0, 3, 3)), *(m.positions[m.triangles] for _, m in meshes)])
    # A whole winding number everywhere also shows that the surface is closed.
    assert winding(triangles, points) == pytest.approx(
        1.0 * solid_at(brushes, points, Brush.holds), abs=1e-5
    )


@given(st.integers())
def test_headroom_agrees_with_every_column(seed):
    rng = random.Random(seed)
    brushes = [Brush(rng, ["box"], [0, 90]) for _ in range(rng.randrange(2, 14))]
    for brush in brushes:
        brush.sizes[2] /= 1 + (brush.operator == "add")
    spaces, ends = collide(brushes).floors
    heights = np.arange(-15, 22, 0.125)
    for x, y in np.random.default_rng(abs(seed)).uniform(-7, 7, (30, 2)):
        solid = solid_at(brushes, np.array([(x, y, z + 0.06) for z in heights]), Brush.holds)
        changes = [*heights[1:][solid[1:] != solid[:-1]], np.inf]
        gaps = zip(changes[1::2], changes[2::2], strict=True)
        expected = [(a, min(b, a + 5.25), b - a < 5.25) for a, b in gaps if b - a >= 3]
        here = ((spaces[:, :2] < (x, y)) & (spaces[:, 3:5] > (x, y))).all(1)
        assert (
            sorted(zip(spaces[here, 2], spaces[here, 5], ends[here, 1] >= 0, strict=True))
            == expected
        )


@given(st.integers())
def test_overlaps_are_all_found_and_touching_is_none(seed):
    corners = np.random.default_rng(abs(seed)).integers(0, 9, (2, 30, 3)) / 10
    boxes = np.hstack([corners[0], corners[0] + corners[1] + 0.1])
    exact = (boxes * 10).round()
    expected = ((exact[:, None, :3] < exact[:, 3:]) & (exact[:, None, 3:] > exact[:, :3])).all(2)
    assert overlaps(boxes, boxes).tolist() == np.argwhere(expected).tolist()


def test_invisible_and_backdrop_brushes_collide_but_cosmetic_ones_neither_collide_nor_cut():
    lines = [f"add box {9 * n} 0 0 flags={flags}" for n, flags in enumerate((8, 16, 32, 1 << 28))]
    lines += [f"add box 0 9 0 facepy_flags={1 << 28}", f"sub box 0 0 0 99 99 99 flags={1 << 28}"]
    assert collide([*lines, "skybox a.png 0 0 0 50"]).owners.tolist() == [0, 1, 2, 4]


@pytest.mark.parametrize(("posts", "skipped"), [(4096, 0), (4097, 1), (4200, 104)])
def test_the_budget_is_for_each_brush(posts, skipped):
    lines = [f"box {3 * n} 0 0 1 20 1" for n in range(posts)]
    collision = collide([*lines, "sub box 0 0 0 99999 2 9", "sub box 0 0 5 9 2 9"])
    assert collision.skipped[-2:].tolist() == [skipped, 0]
    assert collision.growth[-2:].tolist() == [4096, 2]
    assert covering(
        collision.boxes, np.array([(3.0 * n, 0, 0) for n in range(posts)][::8])
    ).sum() == -(-skipped // 8)
    assert [number for number, _ in collision.overruns()] == [posts] * bool(skipped)


@pytest.mark.process
def test_a_lattice_past_the_limit_is_refused():
    lines = ["box 0 0 0 999 999 999"]
    for n, axis in product(range(130), range(3)):
        place, size = np.roll((2 * n, 0, 0), axis), np.roll((1, 2000, 2000), axis)
        lines.append("sub box {} {} {} {} {} {}".format(*place, *size[[0, 2, 1]]))
    lines += lines * 9
    with pytest.raises(bspforge.BspforgeError, match="2,000,000 collision boxes"):
        collide(lines)


def exported(tmp_path, path, **options):
    bspforge.export(path, tmp_path / "out.glb", **options)
    scene = trimesh.load_scene(io.BytesIO((tmp_path / "out.glb").read_bytes()), "glb")
    corners = np.vstack([part.vertices[part.faces] for part in scene.geometry.values()])
    return trimesh.Trimesh(**trimesh.triangles.to_kwargs(corners))


def test_a_carved_export_is_watertight_in_the_engines_axes(tmp_path):
    lines = "box 1 2 3 10 4 6 facepy_flags=32", "box 5 2 3 4 2 2", "sub box 1 2 3 2 2 99 flags=32"
    path = write_world(tmp_path, "\n".join([*lines, "npc A 50 0 0", "light point 0 50 0 9 9 9 1"]))
    carved = exported(tmp_path, path, carve=True)
    assert carved.is_watertight
    assert carved.volume == pytest.approx(10 * 4 * 6 + 1 * 2 * 2 - 2 * 2 * 6)
    assert carved.bounds.tolist() == [[-4, 1, -1], [7, 5, 5]]
    assert len(exported(tmp_path, path).faces) == 10 + 12


def test_a_carved_sample_is_watertight(tmp_path):
    assert exported(tmp_path, SAMPLE / "Traps.ozone", carve=True).is_watertight
