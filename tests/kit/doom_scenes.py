"""Art for made maps, and reading a Doom map's Scene."""

import numpy as np

from kit.pictures import PLAYPAL, block

ART = [
    ("PLAYPAL", PLAYPAL),
    ("TX_START", b""),
    *((name, block(32, 100, 9)) for name in ("STARTAN3", "FLOOR4_8", "CEIL3_5")),
    *((name, block(32, 100, 5)) for name in ("SW1COMP", "SW2COMP", "WATER", "ROCK")),
    ("SKY1", block(8, 8, 1)),
    ("SKY2", block(16, 8, 2)),
    ("TX_END", b""),
]


def shown(scene, vertices=None):
    """The material and vertices of each face that has an area."""
    vertices = scene.vertices if vertices is None else vertices
    for material, first, count in scene.faces.tolist():
        corners = scene.indices[first : first + count]
        a, b, c = vertices["position"][corners.reshape(-1, 3)].swapaxes(0, 1)
        if np.cross(b - a, c - a).any():
            yield scene.materials[material], vertices[np.unique(corners)]


def facing(scene, normal, x=None, vertices=None):
    """Those that look one way, from the lowest. `x` is where they start in the west."""
    found = [
        (material, corners)
        for material, corners in shown(scene, vertices)
        if (corners["normal"] == normal).all() and x in (None, corners["position"][:, 0].min())
    ]
    return sorted(found, key=lambda face: face[1]["position"][:, 2].min())


def outline(faces):
    """The material's name, the bottom and the top of each."""
    return [(m.name, *np.sort(v["position"][:, 2])[[0, -1]].tolist()) for m, v in faces]


def redrawn(scene, action, camera, vertices=None):
    """The vertices as the action now has them."""
    vertices = scene.vertices.copy() if vertices is None else vertices
    for first, run in action.changed_vertices(camera):
        vertices[first : first + len(run)] = run
    return vertices
