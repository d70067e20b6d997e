"""Where particles are. That is a function of the time alone, so a picture can be repeated."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bspforge._scene.air import Emitter, Weather
from bspforge._scene.camera import Vector

Rows = NDArray[np.float64]  # x, y, z, width, red, green, blue, alpha

MOST_PARTICLES = 20_000  # past this, every emitter is thinned alike

_DICE = np.random.default_rng(0).random((8191, 6))


class Swarm:
    """The particles of some emitters. Each is born again as it dies."""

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
        dice = _DICE[(np.arange(len(share)) + births.astype(np.int64) * 1597) % len(_DICE)]
        age = share * of["life"]
        start = of["position"] + (2 * dice[:, :3] - 1) * of["scatter"][:, None]
        flight = _scattered(of["velocity"], of["spread"], dice[:, 3:]) * age[:, None]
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


def _scattered(velocities: Rows, spreads: Rows, dice: Rows) -> Rows:
    """Evenly over each one's cone, and up to three tenths faster or slower."""
    is_upright = abs(velocities[:, 2:]) > np.hypot(velocities[:, :1], velocities[:, 1:2])
    side = np.cross(velocities, np.where(is_upright, (1, 0, 0), (0, 0, 1)))
    side /= np.linalg.norm(side, axis=1, keepdims=True).clip(1e-30)
    speeds = np.linalg.norm(velocities, axis=1, keepdims=True)
    cos = 1 - dice[:, :1] * (1 - np.cos(spreads[:, None]))
    angle = 2 * np.pi * dice[:, 1:2]
    across = np.cos(angle) * side * speeds + np.sin(angle) * np.cross(velocities, side)
    return np.asarray((cos * velocities + np.sqrt(1 - cos**2) * across) * (0.7 + 0.6 * dice[:, 2:]))


def flakes(weather: Weather, eye: Vector, seconds: float) -> Rows:
    """One that leaves the cube comes in at its other side, and they fade toward its walls."""
    dice, width = _DICE[: weather.count], weather.width
    moved = dice[:, :3] * width + (0.7 + 0.6 * dice[:, 3:4]) * weather.velocity * seconds
    offsets = (moved - eye + width / 2) % width - width / 2
    alpha = (2 - 4 * np.linalg.norm(offsets, axis=1) / width).clip(0, 1)
    look = np.tile((weather.size, *weather.colour), (len(dice), 1))
    return np.column_stack([offsets + eye, look, alpha])
