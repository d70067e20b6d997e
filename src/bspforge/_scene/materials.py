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
# "things" are placeholders for models that a game draws; "markers" show what is invisible in it.
Group = Literal["level", "backdrop", "skybox", "things", "markers", "collision"]

# Materials are drawn in the order of these.
SORT_SKY, SORT_OPAQUE, SORT_DECAL, SORT_SEE_THROUGH, SORT_BLENDED = 2, 3, 4, 5, 9
SORT_PORTAL, SORT_FOG = 1, 7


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
    """A change to texture coordinates, as Quake 3's tcMod. `numbers` are in the script's order."""

    kind: Literal["scroll", "scale", "rotate", "transform", "stretch", "turb"]
    numbers: tuple[float, ...] = ()
    wave: Wave | None = None


@dataclass(frozen=True)
class Deform:
    """A change to vertices, as Quake 3's deformVertexes. Sprites and "spin" need Scene.rig.

    Attributes:
        numbers: For "wave", the phase that each unit of x + y + z adds. For "bulge", its width,
            height and speed. For "move", the direction. For "spin", which turns and bobs an item
            and has to come first, how far it bobs each way.
    """

    kind: Literal["wave", "normal", "bulge", "move", "autosprite", "autosprite2", "spin"]
    numbers: tuple[float, ...] = ()
    wave: Wave | None = None


@dataclass(frozen=True)
class FogVolume:
    """Quake 3's fog, which is opaque after `distance`.

    Attributes:
        surface: Its product with (x, y, z, 1) is how deep in the fog that point is.
    """

    colour: Rgb
    distance: float
    surface: tuple[float, float, float, float] = (0, 0, 0, 1)


@dataclass(frozen=True)
class Stage:
    """One layer of a material, as in a Quake 3 shader.

    Attributes:
        images: Keys of Scene.images, shown in turn, `frequency` a second. Empty means white.
        lightmap: It shows the scene's lightmap instead.
        blend: The factors of the source and the destination; None replaces what is there.
        coordinates: The source of texture coordinates, or two axes to project the position on.
        alpha_by_view: What the viewer shows in place of `alpha`: a highlight, the distance as a
            share of `reach`, or the density of the material's fog.
        dims: Its colour is a level of light, which dims with distance as Doom's does.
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
    alpha_by_view: Literal["specular", "distance", "fog"] | None = None
    reach: float = 0
    dims: bool = False


@dataclass(frozen=True)
class Sky:
    """A sky, drawn at infinity behind its faces: a box, then the material's stages as clouds.

    Attributes:
        box: Keys of Scene.images, for Quake's rt, bk, lf, ft, up and dn.
        panorama: Or one image that goes round the horizon four times, as Doom's.
        distance: How far away its clouds count as, for fog.
    """

    box: tuple[str, ...] = ()
    panorama: str | None = None
    cloud_height: float = 512
    distance: float = 2048


@dataclass(frozen=True)
class Shading:
    """How the Scene's lights and fog change the result of a material's stages.

    Attributes:
        light: Which light it receives. With "none", its stages are multiplied by `gain`.
        glow: Light that it emits. A glowing surface is also drawn twice as bright.
        cutoff: Pixels with less alpha are dropped.
        sway: The wind's frequency in radians a second. Each vertex then holds its greatest
            displacement in place of lightmap coordinates.
    """

    light: Literal["all", "ambient", "none"] = "all"
    gain: float = 1
    glow: Rgb | None = None
    fog: bool = True
    cutoff: float = 0
    sway: float | None = None


@dataclass(frozen=True)
class Material:
    """How a face is drawn. One with neither a stage nor a sky is invisible.

    Attributes:
        cull: The side that is not drawn.
        pixelated: Its images are enlarged without smoothing.
        group: Lets the viewer and the export leave whole groups out.
        is_distant: It is scenery in the sky, and is drawn before everything else.
        is_wire: Its indices are pairs, drawn as lines. Their count is still a multiple of three.
        fog: The fog that its faces are in.
        bounds_fog: Its faces are the fog's own surface, which shows even without a stage.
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
    deforms: tuple[Deform, ...] = ()
    fog: FogVolume | None = None
    bounds_fog: bool = False
    mipmapped: bool = True
