"""Models, where their files exist."""

from bspforge._ozone.art import Art
from bspforge._ozone.models import Models, placed
from bspforge._ozone.scene.materials import WHITE
from bspforge._ozone.scene.meshes import MeshBuilder, to_scene
from bspforge._ozone.scene.wind import Winds
from bspforge._ozone.shapes import yaw_matrix
from bspforge._ozone.statement import Statement
from bspforge._scene.materials import Material, Shading, Stage

_CUTOFF = 0.5  # for leaves


def add_prop(builder: MeshBuilder, art: Art, models: Models, winds: Winds, prop: Statement) -> bool:
    """Add the model, and return whether it could be loaded."""
    name = prop["path"]
    if (extent := models.extent(name)) is None:
        return False
    wind, gusts = winds.at(prop)
    is_swaying, own = "wind" in prop and wind.any(), art.key(prop["tex"]) if "tex" in prop else None
    for number, (mesh, picture, (red, green, blue)) in enumerate(models.parts(name)):
        image = own or (art.add_image(f"{name}, image {number + 1}", picture) if picture else None)
        stage = Stage((image,) if image else (), colour=WHITE if own else (red, green, blue))
        has_holes = image is not None and art.images[image].mode == "RGBA"
        shading = Shading(cutoff=_CUTOFF * has_holes, sway=gusts if is_swaying else None)
        # Sway grows with height, so that the model's base stays still.
        heights = (mesh.positions[:, 2:] - extent[0, 2]) / max(extent[1, 2] - extent[0, 2], 1e-3)
        builder.add(
            mesh._replace(
                positions=placed(mesh.positions, prop),
                normals=mesh.normals @ yaw_matrix(prop["yaw"]),
            ),
            Material(image or name, (stage,), cull="none", pixelated=True, shading=shading),
            sway=heights**2 * to_scene(wind * prop["scale"])[:2],
        )
    return True
