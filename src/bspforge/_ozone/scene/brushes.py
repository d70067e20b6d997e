"""The meshes of brushes, skyboxes and terrain."""

from collections.abc import Iterable

import numpy as np

from bspforge._ozone.art import Art
from bspforge._ozone.collision import Collision
from bspforge._ozone.scene.carving import carve
from bspforge._ozone.scene.materials import SORT_SKYBOX, SurfaceMaterials, scrolling
from bspforge._ozone.scene.meshes import MeshBuilder
from bspforge._ozone.schema import SKYBOX_SIZE
from bspforge._ozone.shapes import CUBE, Mesh, mesh_of, position
from bspforge._ozone.statement import Statement
from bspforge._ozone.surface import TOP, UNDRAWN, surfaces
from bspforge._ozone.terrain import terrain_mesh
from bspforge._scene.materials import Material, Shading, Stage


def _some_faces(mesh: Mesh, faces: list[int]) -> Mesh:
    chosen = np.isin(mesh.faces, faces)
    return mesh._replace(triangles=mesh.triangles[chosen], faces=mesh.faces[chosen])


def _add_whole(
    builder: MeshBuilder,
    surface_materials: SurfaceMaterials,
    brushes: Iterable[Statement],
    closed: bool,
) -> None:
    for brush in brushes:
        mesh, faces = mesh_of(brush, closed), surfaces(brush)
        for surface in dict.fromkeys(faces):
            if not surface.flags & UNDRAWN:
                alike = [face for face, other in enumerate(faces) if other == surface]
                part = mesh if len(alike) == len(faces) else _some_faces(mesh, alike)
                builder.add(
                    part._replace(texture=part.texture * surface.scale + surface.offset),
                    surface_materials.of(brush, surface),
                )


def add_brushes(builder: MeshBuilder, art: Art, collision: Collision, is_carved: bool) -> None:
    """Unless `is_carved`, each brush is drawn whole, even a sub, as the engine does."""
    surface_materials, whole = SurfaceMaterials(art), collision.brushes
    if is_carved:
        meshes, whole = carve(collision, lambda *face: builder.number(surface_materials.of(*face)))
        materials = list(builder.materials)
        for number, mesh in meshes:
            builder.add(mesh, materials[number])
    _add_whole(builder, surface_materials, whole, is_carved)


def add_skybox(builder: MeshBuilder, art: Art, skybox: Statement) -> None:
    size = skybox["size"] if skybox["size"] > 0 else SKYBOX_SIZE
    cube = CUBE._replace(
        positions=CUBE.positions * size * skybox["scale"] + position(skybox),
        texture=CUBE.texture * (-1, 1) + (1, 0),  # it is seen from inside
    )
    sides, movements = art.key(skybox["tex"]), scrolling(skybox["panU"], skybox["panV"])
    for face in range(6):
        image = (face == TOP and art.key(skybox["topTex"])) or sides
        material = Material(
            "skybox",
            (Stage((image,) if image else (), clamp=not movements, movements=movements),),
            cull="none",
            sort=SORT_SKYBOX,
            shading=Shading("none", fog=False),
            group="skybox",
            is_distant=True,
        )
        builder.add(_some_faces(cube, [face]), material)


def add_terrain(builder: MeshBuilder, art: Art, heightmap: Statement) -> Mesh:
    heights, image = art.key(heightmap["image"]), art.key(heightmap["tex"])
    mesh = terrain_mesh(heightmap, art.images[heights] if heights else None)
    stage = Stage((image,) if image else ())
    builder.add(mesh, Material(image or "terrain", (stage,), shading=Shading()))
    return mesh
