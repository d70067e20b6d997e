"""A grid of vertices as triangles."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray


@lru_cache(64)
def grid_triangles(height: int, width: int) -> NDArray[np.int64]:
    """Indices for a grid whose rows run rightward and stack upward, seen from the front."""
    corners = np.arange(height * width).reshape(height, width)[:-1, :-1].reshape(-1, 1)
    return np.asarray(corners + np.array([0, 1, width, 1, width + 1, width])).reshape(-1, 3)
