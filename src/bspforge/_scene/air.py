"""What fills a Scene between its surfaces: fog, light and particles."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from bspforge._scene.camera import Vector
from bspforge._scene.materials import Rgb


class Fog(NamedTuple):
    """Past `start` it thickens by `density` a unit, but is not whole before `end`."""

    colour: Rgb
    density: float
    start: float
    end: float


@dataclass(frozen=True)
class Air:
    """What is None is left to the air around this.

    Attributes:
        sky: Keys of Scene.images, for its cap and its sides.
    """

    ambient: Rgb | None = None
    fog: Fog | None = None
    sky: tuple[str, ...] | None = None
    shows_backdrops: bool | None = None

    def overlaid(self, inner: "Air") -> "Air":
        return replace(self, **{k: value for k, value in vars(inner).items() if value is not None})


class Flicker(NamedTuple):
    """base + depth * sin(first * seconds) * cos(second * seconds)"""

    base: float = 1
    depth: float = 0
    first: float = 0
    second: float = 0


@dataclass(frozen=True)
class Light:
    """It casts no shadow.

    Attributes:
        position: Or for a sun, the direction in which it lies.
        reach: None for a sun.
        aim, cone: A spot's direction, and the cosines at which it is full and dark.
        halos: The widths of the glares that are drawn around it.
    """

    position: Vector
    colour: Rgb
    reach: float | None = None
    aim: Vector = (0, 0, -1)
    cone: tuple[float, float] = (-1, -2)
    flicker: Flicker = Flicker()  # noqa: RUF009
    halos: tuple[float, ...] = ()


@dataclass(frozen=True)
class Emitter:
    """Attributes:
    scatter: How far from the position a particle may start, on each axis.
    spread: Half of the cone about the velocity, in radians.
    lift: Acceleration upward.
    sizes, colours: At a particle's birth and at its death, by when it has faded.
    wind, gusts: The velocity of the strongest gust, and their radians a second.
    image: A key of Scene.images, or None for a soft dot.
    """

    position: Vector
    scatter: float
    rate: float
    life: float
    velocity: Vector
    spread: float
    lift: float
    sizes: tuple[float, float]
    colours: tuple[Rgb, Rgb]
    wind: Vector
    gusts: float
    image: str | None


@dataclass(frozen=True)
class Weather:
    """So many flakes, in a cube of this width about the camera."""

    count: int
    width: float
    velocity: Vector
    size: float
    colour: Rgb
