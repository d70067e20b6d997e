"""Where particles are. That is a function of the time alone, so a picture can be repeated."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bspforge._scene.camera import Vector
from bspforge._scene.environment import Emitter, Weather

Rows = NDArray[np.float64]  # x, y, z, width, red, green, blue, alpha

MOST_PARTICLES = 20_000  # past this, every emitter is thinned alike

_RANDOM = np.random.default_rng(0).random((8191, 6))


class ParticleSystem:
    """The particles of some emitters. Each restarts when its life ends."""

    def __init__(self, emitters: Sequence[Emitter], share: float = 1) -> None:
        counts = np.array([math.ceil(each.rate * each.life * share) for each in emitters])
        self._of = {
            name: np.array([getattr(each, name) for each in emitters], float).repeat(counts, 0)
            for name in vars(emitters[0]).keys() - {"image"}
        }
        self._phases = np.concatenate([np.arange(count) / max(count, 1) for count in counts])

    def at(self, seconds: float) -> Rows:
        of = self._of
        births, share = np.divmod(seconds / of["life"] + self._phases, 1)
        random = _RANDOM[(np.arange(len(share)) + births.astype(np.int64) * 1597) % len(_RANDOM)]
        age = share * of["life"]
        start = of["position"] + (2 * random[:, :3] - 1) * of["scatter"][:, None]
        flight = _scattered(of["velocity"], of["spread"], random[:, 3:]) * age[:, None]
        flight[:, 2] += of["lift"] * age**2 / 2
        blown = age * (0.7 + 0.3 * np.sin(of["gusts"] * (seconds - age / 2)))
        sizes, colours = of["sizes"], of["colours"]
        return np.column_stack(
            [
                start + flight + of["wind"] * blown[:, None],
                sizes[:, 0] + (sizes[:, 1] - sizes[:, 0]) * share,
                colours[:, 0] + (colours[:, 1] - colours[:, 0]) * share[:, None],
                1 - share,
            ]
        )


def _scattered(velocities: Rows, spreads: Rows, random: Rows) -> Rows:
    """Random velocities, spread evenly over each cone and up to 30% faster or slower."""
    is_upright = abs(velocities[:, 2:]) > np.hypot(velocities[:, :1], velocities[:, 1:2])
    side = np.cross(velocities, np.where(is_upright, (1, 0, 0), (0, 0, 1)))
    side /= np.linalg.norm(side, axis=1, keepdims=True).clip(1e-30)
    speeds = np.linalg.norm(velocities, axis=1, keepdims=True)
    cos = 1 - random[:, :1] * (1 - np.cos(spreads[:, None]))
    angle = 2 * np.pi * random[:, 1:2]
    across = np.cos(angle) * side * speeds + np.sin(angle) * np.cross(velocities, side)
    return np.asarray(
        (cos * velocities + np.sqrt(1 - cos**2) * across) * (0.7 + 0.6 * random[:, 2:])
    )


def weather_particles(weather: Weather, eye: Vector, seconds: float) -> Rows:
    """The weather's particles. They wrap around its cube, and fade toward the cube's sides."""
    random, width = _RANDOM[: weather.count], weather.width
    moved = random[:, :3] * width + (0.7 + 0.6 * random[:, 3:4]) * weather.velocity * seconds
    offsets = (moved - eye + width / 2) % width - width / 2
    alpha = (2 - 4 * np.linalg.norm(offsets, axis=1) / width).clip(0, 1)
    look = np.tile((weather.size, *weather.colour), (len(random), 1))
    return np.column_stack([offsets + eye, look, alpha])
