"""A Scene's environment: fog, sky, lights and particles."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from bspforge._scene.camera import Vector
from bspforge._scene.materials import Rgb


class Fog(NamedTuple):
    """Exponential fog that begins at the distance `start`, and is not opaque before `end`."""

    colour: Rgb
    density: float
    start: float
    end: float


@dataclass(frozen=True)
class Environment:
    """The ambient light, fog and sky of a Scene or a zone. None inherits the value from outside.

    Attributes:
        sky: Keys of Scene.images, for the sky's top and its sides.
    """

    ambient: Rgb | None = None
    fog: Fog | None = None
    sky: tuple[str, ...] | None = None
    shows_backdrops: bool | None = None

    def overlaid(self, inner: "Environment") -> "Environment":
        return replace(self, **{k: value for k, value in vars(inner).items() if value is not None})


class Flicker(NamedTuple):
    """base + depth * sin(first * seconds) * cos(second * seconds)"""

    base: float = 1
    depth: float = 0
    first: float = 0
    second: float = 0


@dataclass(frozen=True)
class Light:
    """A point light, a spot or a sun. It casts no shadow.

    Attributes:
        position: For a sun, the direction toward it.
        reach: Its range; None for a sun.
        aim, cone: A spot's direction, and the cosines of its inner and outer cones.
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
    """A source of particles.

    Attributes:
        scatter: How far from the position a particle may start, on each axis.
        spread: Half of the cone about the velocity, in radians.
        lift: Upward acceleration.
        sizes, colours: At the start and at the end of a particle's life, over which it fades out.
        wind, gusts: The strongest gust's velocity, and the gusts' frequency in radians a second.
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
    """`count` particles that fall through a cube of side `width` around the camera."""

    count: int
    width: float
    velocity: Vector
    size: float
    colour: Rgb
