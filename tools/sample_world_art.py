"""The pictures and the model of the sample OZONE world."""

import numpy as np
from PIL import Image

SIDE = 32


def _image(*channels):
    return Image.fromarray(np.dstack(np.broadcast_arrays(*channels)).clip(0, 255).astype(np.uint8))


def _masonry(rng, colour, height, width, is_staggered):
    y, x = np.mgrid[:SIDE, :SIDE]
    x = (x + y // height % 2 * is_staggered * width // 2) % SIDE
    shade = rng.uniform(0.8, 1.1, (SIDE, SIDE))[y // height, x // width]
    shade *= rng.uniform(0.92, 1.05, (SIDE, SIDE)) * np.where(y % height * (x % width), 1, 0.5)
    return _image(*(shade * part for part in colour))


def _waves(rng, side, orders):
    """From 0 to 1, and seamless."""
    y, x = np.mgrid[:side, :side] * 2 * np.pi / side
    total = sum(np.sin(a * x + b * y + rng.uniform(0, 7)) / np.hypot(a, b) for a, b in orders)
    return (total - total.min()) / np.ptp(total)


def pictures():
    """By their paths in the world's folder."""
    rng = np.random.default_rng(1)
    ripples = _waves(rng, SIDE, [(1, 2), (3, -1), (2, 5), (7, 1), (5, -4)])
    y, x = np.mgrid[:SIDE, :SIDE]
    height = abs(np.linspace(1, -1, 256))[:, None]
    clouds = _waves(rng, 256, [(2, 9), (3, -14), (5, 23), (7, -31), (11, 45)]) * (1 - height) ** 2
    dusk = [np.interp(height, (0, 0.12, 0.35, 1), ramp) + 36 * clouds for ramp in _DUSK]
    return {
        "oztex/tileset/01_paving.png": _masonry(rng, (150, 140, 124), 16, 16, False),
        "oztex/tileset/02_wall.png": _masonry(rng, (176, 132, 96), 8, 16, True),
        "oztex/tileset/03_column.png": _masonry(rng, (200, 192, 176), 32, 4, False),
        "oztex/tileset/04_timber.png": _masonry(rng, (110, 64, 32), 8, 32, False),
        "oztex/water.png": _image(10 + 50 * ripples**3, 50 + 90 * ripples**2, 90 + 100 * ripples),
        "oztex/hill.png": _image(*(part * (0.8 + 0.2 * ripples) for part in (22, 18, 40))),
        "oztex/grille.png": _image(40, 36, 34, 255 * ((x % 16 < 3) | (y % 16 < 3))),
        "oztex/dusk.png": _image(*dusk),
    }


_DUSK = (222, 190, 84, 22), (150, 120, 88, 36), (104, 124, 150, 92)


def cypress():
    """As OBJ text, with y up."""
    rings = (0, 0.25), (1.2, 0.2), (1.4, 0.9), (3, 1.3), (5.5, 1), (7.5, 0.5), (9, 0.02)
    angles = np.arange(8) * np.pi / 4
    lines = ["mtllib cypress.mtl"]
    lines += [f"v {r * np.cos(a):.3f} {y} {r * np.sin(a):.3f}" for y, r in rings for a in angles]
    for ring in range(len(rings) - 1):
        lines += {0: ["usemtl bark"], 1: ["usemtl leaves"]}.get(ring, [])
        for side in range(8):
            a, b = 8 * ring + side + 1, 8 * ring + (side + 1) % 8 + 1
            lines.append(f"f {a} {a + 8} {b + 8} {b}")
    return {
        "Models/cypress.obj": "\n".join(lines) + "\n",
        "Models/cypress.mtl": "newmtl bark\nKd 0.25 0.14 0.07\nnewmtl leaves\nKd 0.05 0.2 0.06\n",
    }
