"""A heightmap as a mesh."""

import numpy as np
from PIL import Image

from bspforge._ozone.shapes import Mesh, position, unit
from bspforge._ozone.statement import Statement
from bspforge._scene.grid import grid_triangles

MOST_SIDE = 513  # vertices; a larger image is scaled down
_TILE = 8  # units to a repeat of the texture


def terrain_mesh(statement: Statement, image: Image.Image | None) -> Mesh:
    """The heightmap's mesh, which is flat if its image is missing."""
    image = (image or Image.new("L", (2, 2))).convert("L")
    columns, rows = (min(max(side, 2), MOST_SIDE) for side in image.size)
    heights = np.asarray(image.resize((columns, rows))) / 255
    across, along = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
    size = np.array([statement["sizeX"], statement["sizeY"], statement["height"]])
    grid = np.dstack([across - 0.5, along - 0.5, heights]) * size * statement["scale"]
    normals = unit(np.cross(np.gradient(grid, axis=1), np.gradient(grid, axis=0)))
    return Mesh(
        grid.reshape(-1, 3) + position(statement),
        normals.reshape(-1, 3),
        np.dstack([across, along]).reshape(-1, 2) * size[:2] / _TILE,
        grid_triangles(rows, columns),
    )
