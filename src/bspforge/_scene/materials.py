"""How a surface is drawn: stages, each blended over those before it."""

from dataclasses import dataclass
from typing import Literal

Rgb = tuple[float, float, float]
Factor = Literal[
    "zero",
    "one",
    "src_color",
    "one_minus_src_color",
    "dst_color",
    "one_minus_dst_color",
    "src_alpha",
    "one_minus_src_alpha",
    "dst_alpha",
    "one_minus_dst_alpha",
    "src_alpha_saturate",
]
FromVertex = Literal["vertex", "one_minus_vertex"]
# Things stand in for what a game shows, and markers for what it does not.
Group = Literal["level", "backdrop", "skybox", "things", "markers", "collision"]

# Materials are drawn in the order of these.
SORT_SKY, SORT_OPAQUE, SORT_DECAL, SORT_SEE_THROUGH, SORT_BLENDED = 2, 3, 4, 5, 9


@dataclass(frozen=True)
class Wave:
    """base + amplitude * shape(phase + frequency * seconds), where the shape's period is 1."""

    shape: Literal["sin", "triangle", "square", "sawtooth", "inversesawtooth", "noise"]
    base: float
    amplitude: float
    phase: float
    frequency: float


@dataclass(frozen=True)
class Movement:
    """Of a texture, as Quake 3's tcMod: `numbers` in the script's order, or a wave."""

    kind: Literal["scroll", "scale", "rotate", "transform", "stretch", "turb"]
    numbers: tuple[float, ...] = ()
    wave: Wave | None = None


@dataclass(frozen=True)
class Stage:
    """Attributes:
    images: Keys of Scene.images, shown in turn, `frequency` a second. None at all means white.
    lightmap: It shows the scene's lightmap instead.
    blend: The factors of the source and the destination; None replaces what is there.
    coordinates: Where those of the texture come from; or the two axes that a position is cast on.
    """

    images: tuple[str, ...] = ()
    frequency: float = 0
    lightmap: bool = False
    clamp: bool = False
    blend: tuple[Factor, Factor] | None = None
    alpha_test: Literal["gt0", "lt128", "ge128"] | None = None
    colour: Rgb | Wave | FromVertex = (1, 1, 1)
    alpha: float | Wave | FromVertex = 1
    coordinates: Literal["texture", "lightmap", "environment"] | tuple[Rgb, Rgb] = "texture"
    movements: tuple[Movement, ...] = ()
    depth_write: bool = True
    depth_equal: bool = False


@dataclass(frozen=True)
class Sky:
    """A face with a sky shows what lies that way at infinity: a box, then the stages as clouds.

    Attributes:
        box: Keys of Scene.images, for Quake's rt, bk, lf, ft, up and dn.
        panorama: Or one image that goes round the horizon four times, as Doom's.
    """

    box: tuple[str, ...] = ()
    panorama: str | None = None
    cloud_height: float = 512


@dataclass(frozen=True)
class Shading:
    """What the scene's air and lights do to the result of a material's stages.

    Attributes:
        light: Which of them it takes. Without any it is `gain` times as bright as its stages.
        glow: Light of its own, with which it is also drawn twice over, as a halo.
        cutoff: Pixels with less alpha are dropped.
        sway: Radians a second at which gusts push each vertex by its lightmap coordinates.
    """

    light: Literal["all", "ambient", "none"] = "all"
    gain: float = 1
    glow: Rgb | None = None
    fog: bool = True
    cutoff: float = 0
    sway: float | None = None


@dataclass(frozen=True)
class Material:
    """Without a stage or a sky it is not drawn.

    Attributes:
        cull: The side that is not drawn.
        pixelated: Its images are enlarged without smoothing.
        group: What it is, for whoever shows only some things.
        is_distant: It is part of the sky's view, and drawn before all that is not.
        is_wire: Its faces' indices are pairs, each a line. A face has a multiple of three.
    """

    name: str
    stages: tuple[Stage, ...] = ()
    cull: Literal["back", "front", "none"] = "back"
    sort: float = SORT_OPAQUE
    polygon_offset: bool = False
    pixelated: bool = False
    sky: Sky | None = None
    shading: Shading | None = None
    group: Group = "level"
    is_distant: bool = False
    is_wire: bool = False
