"""The sample level's textures and materials."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bspforge._scene.materials import SORT_SKY, Material, Movement, Rgb, Sky, Stage, Wave

_SIZE = 128


def _noise(seed: int, smoothness: float) -> NDArray[np.float64]:
    """Noise that tiles, with a standard deviation of 1."""
    steps = np.fft.fftfreq(_SIZE, 1 / _SIZE)
    spectrum = np.fft.fft2(np.random.default_rng(seed).normal(size=(_SIZE, _SIZE)))
    noise = np.fft.ifft2(spectrum / (1 + np.hypot(steps, steps[:, None])) ** smoothness).real
    return np.asarray((noise - noise.mean()) / noise.std())


def _painted(amount: NDArray[np.float64], full: Rgb, none: Rgb = (0, 0, 0)) -> Image.Image:
    colours = none + amount[..., None] * np.subtract(full, none)
    return Image.fromarray(colours.clip(0, 255).astype(np.uint8))


def _masonry(seed: int, colour: Rgb, width: int, height: int, stagger: int = 0) -> Image.Image:
    y, x = np.indices((_SIZE, _SIZE))
    x = (x + y // height * stagger) % _SIZE
    blocks = np.random.default_rng(seed).uniform(0.84, 1.04, (_SIZE, _SIZE))
    shade = blocks[y // height, x // width] + 0.04 * _noise(seed, 0.8)
    from_joint = np.minimum(x % width, y % height)
    return _painted(shade * np.select([from_joint < 1, from_joint < 3], [0.5, 1.1], 1), colour)


def sample_images() -> dict[str, Image.Image]:
    radius = np.hypot(*(np.indices((_SIZE, _SIZE)) + 0.5 - _SIZE / 2)) / (_SIZE / 2)
    rings = (0.5 + 0.5 * np.cos(radius * 20)) ** 2 * (radius < 0.95)
    return {
        "brick": _masonry(1, (205, 138, 102), 64, 32, 32),
        "paving": _masonry(2, (176, 172, 160), 64, 64),
        "stone": _masonry(3, (226, 212, 182), 128, 64, 64),
        "tiles": _masonry(4, (120, 156, 160), 32, 32),
        "lamp": _painted(0.9 + 0.05 * _noise(5, 1), (255, 240, 190), (255, 120, 0)),
        "pad": _painted(rings, (110, 255, 170), (16, 44, 40)),
        "portal": _painted(0.5 + 0.25 * _noise(6, 2), (150, 220, 255), (40, 20, 170)),
        "sky": _painted((0.3 + 0.3 * _noise(7, 1.8)).clip(0, 1), (255, 250, 240), (84, 138, 214)),
    }


def sample_materials() -> list[Material]:
    """The materials, each named after its image."""
    shade = Stage(lightmap=True, coordinates="lightmap", blend=("dst_color", "zero"))
    drift = (Movement("scroll", (0.01, 0.004)),)
    swirl = Movement("rotate", (20,)), Movement("scroll", (0, 0.2))
    lit = "brick", "paving", "stone", "tiles"
    return [
        *(Material(name, (Stage((name,)), shade)) for name in lit),
        Material("lamp", (Stage(("lamp",)),)),
        Material("pad", (Stage(("pad",), colour=Wave("sin", 0.8, 0.2, 0, 1)),)),
        Material("portal", (Stage(("portal",), movements=swirl),)),
        Material("sky", (Stage(("sky",), movements=drift),), sort=SORT_SKY, sky=Sky()),
    ]
