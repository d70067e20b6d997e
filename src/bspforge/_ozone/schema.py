"""The statements: what each takes by position and by key, with defaults and ranges."""

import math
from dataclasses import dataclass

Value = int | float | str | tuple[float, ...]

MAX_NUMBER = 1_000_000
SKYBOX_SIZE = 512.0
OPERATORS = {"add": "add", "sub": "sub", "deresc": "sub", "intersect": "intersect"}
FACES = "px", "nx", "py", "ny", "pz", "nz"  # in the engine's axes, where y is up
ZONE_TYPES = "water", "ladder", "sky", "reverb", "sound", "gameplay_sound"
WEATHERS = "none", "snow", "rain", "void", "psychic"


@dataclass(frozen=True)
class Form:
    """The fields of one kind of statement. Each field has the type of its default.

    Attributes:
        places: The positional fields, of which the first `least` are required.
        keys: The field that each key sets.
        marks: Switches: fields that are set to 1 by writing their name alone.
    """

    places: tuple[str, ...]
    least: int
    defaults: dict[str, Value]
    keys: dict[str, str]
    marks: frozenset[str]


def _form(
    required: str, optional: str = "", keys: str = "", marks: str = "", /, **defaults: Value
) -> Form:
    """A field without a default is a number, 0. A key's aliases follow it after slashes."""
    places = tuple(f"{required} {optional}".split())
    names = {alias: key.split("/")[0] for key in keys.split() for alias in key.split("/")}
    fields: dict[str, Value] = dict.fromkeys([*places, *names.values(), *marks.split()], 0.0)
    return Form(places, len(required.split()), fields | defaults, names, frozenset(marks.split()))


def _brush(optional: str, /, **defaults: Value) -> Form:
    return _form(
        "x y z",
        optional,
        "flags alpha/surfAlpha cutoff/surfCutoff glow/surfGlow glowScale/surfGlowScale "
        "texSlot/surfTexSlot tex/surfTex texPath material/surfMaterial pan panU panV "
        "uvScaleU/texScaleU uvScaleV/texScaleV uvOffsetU/texOffsetU uvOffsetV/texOffsetV",
        flags=0,
        alpha=1.0,
        glow=(0.0, 0.0, 0.0),
        glowScale=1.0,
        texSlot=0,
        tex="",
        texPath="",
        material="",
        pan=(0.0, 0.0),
        uvScaleU=1.0,
        uvScaleV=1.0,
        **defaults,
    )


def _light(required: str, optional: str, **defaults: Value) -> Form:
    keys, whole = "effect flare corona name", dict.fromkeys(("effect", "flare", "corona"), 0)
    white = dict.fromkeys("rgb", 255.0)
    fields = {"type": "", "name": "", **whole, **white, **defaults}
    return _form(f"type x y z {required}", optional, keys, "", **fields)


_BOX = "x1 y1 z1 x2 y2 z2"
_PARTICLE = (
    "rate life speed spread sizeStart sizeEnd r g b rEnd gEnd bEnd gravity radius "
    "dirX dirY dirZ yaw"
)
ENVIRONMENT = "fogR fogG fogB density start end ambR ambG ambB ambLevel".split()  # noqa: SIM905
PHYSICS = {
    "gravity": 18.0,
    "jump": 9.0,
    "terminal": 60.0,
    "water_gravity": 8.0,
    "water_drag": 0.95,
    "swim_up": 5.0,
    "ladder_speed": 6.0,
    "fly_mult": 1.5,
}
_MESH = _form(
    "path x y z yaw",
    "scale",
    "scale tex anim animfile speed wind",
    "wind",
    path="",
    scale=1.0,
    tex="",
    anim="",
    animfile="",
    speed=1.0,
)

SHAPES = {
    "box": _brush("sizeX height sizeY rot slot", sizeX=2.0, height=2.0, sizeY=2.0, slot=0),
    "cyl": _brush(
        "rTop rBot height slices rot slot", rTop=1.0, rBot=1.0, height=2.0, slices=16, slot=0
    ),
    "sph": _brush("radius segments", radius=1.0, segments=16),
    "pyr": _brush("sizeX sizeY height slot", sizeX=2.0, sizeY=2.0, height=2.0, slot=0),
    "pln": _brush("nx ny nz dist", ny=1.0),
}
LIGHTS = {
    "point": _light("r g b intensity", "radius effect flare corona"),
    "spot": _light("tx ty tz r g b intensity radius innerCos", "outerCos effect flare corona"),
    "directional": _light("r g b", "intensity flare corona"),
}
OTHERS = {
    "skybox": _form(
        "tex x y z",
        "size scale",
        "scale panU panV topTex",
        tex="",
        topTex="",
        size=SKYBOX_SIZE,
        scale=1.0,
    ),
    "heightmap": _form(
        "image tex x y z scale sizeX height", "sizeY", image="", tex="", scale=1.0, sizeY=100.0
    ),
    "playerstart": _form("x y z", "yaw"),
    "pickup": _form("type x y z", "respawn", "respawn", type=""),
    "npc": _form("type x y z", "yaw", type=""),
    "emitter": _form("type x y z", type=""),
    "Mesh.Static": _MESH,
    "Mesh.Skeletal": _MESH,
    "door": _form(
        "path x y z yaw", "scale", "key anim locked", "locked", path="", scale=1.0, key="", anim=""
    ),
    "trigger": _form(f"def {_BOX}", "once", "team", "once", **{"def": ""}),
    "portal": _form(f"world {_BOX}", "sx sy sz bidir", "", "bidir", world=""),
    "PathNode": _form("name x y z", "radius", "radius next", "loop", name="", next=""),
    "WindZone": _form(f"{_BOX} dx dy dz strength", "freq", freq=1.0),
    "ParticleEmitter": _form(
        "type x y z",
        _PARTICLE,
        f"{_PARTICLE} tex",
        type="",
        tex="",
        rate=20.0,
        life=1.0,
        speed=2.0,
        spread=0.4,
        sizeStart=0.4,
        r=255.0,
        g=180.0,
        b=80.0,
        rEnd=60.0,
        gEnd=20.0,
        bEnd=10.0,
        dirY=1.0,
    ),
    "particles": _form(
        "type",
        "density speed r g b windX windZ",
        type="",
        density=50.0,
        speed=1.0,
        r=255.0,
        g=255.0,
        b=255.0,
    ),
    "levelinfo": _form(
        "",
        "gameType maxPlayers respawnTime timeLimitOn minutes scoreLimit friendlyFire sky sideSky",
        "gametype",
        sky="",
        sideSky="",
        gametype="",
    ),
    "zone": _form(
        f"type {_BOX}",
        f"intensity {' '.join(ENVIRONMENT)} mix decay",
        f"name {' '.join(PHYSICS)} applyFog applyAmbient gravity_vector",
        "",
        type="",
        name="",
        intensity=1.0,
        gravity_vector=(0.0, 0.0, -PHYSICS["gravity"]),
        **PHYSICS,
    ),
}

_COLOURS = "r g b rEnd gEnd bEnd fogR fogG fogB ambR ambG ambB"
_SIZES = "sizeX sizeY height rTop rBot radius rate life sizeStart sizeEnd density slot texSlot"
RANGES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(_COLOURS.split(), (0, 255)),
    **dict.fromkeys(_SIZES.split(), (0, MAX_NUMBER)),
    **dict.fromkeys(("alpha", "cutoff", "water_drag"), (0, 1)),
    **dict.fromkeys(("innerCos", "outerCos", "inner_cone", "outer_cone"), (-1, 1)),
    "flags": (0, 2**32 - 1),
    "effect": (0, 4),
    "slices": (3, 256),
    "segments": (3, 128),
    "scale": (math.ulp(0), MAX_NUMBER),
}
