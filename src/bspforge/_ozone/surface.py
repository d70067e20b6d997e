"""A face's surface: its own keys, else the brush's, else the defaults."""

from enum import IntEnum
from typing import Any, NamedTuple

from bspforge._ozone.reading import face_key
from bspforge._ozone.schema import FACES, SHAPES
from bspforge._ozone.statement import Statement, reading_of


class Flag(IntEnum):
    """The surface flags that have an effect. The engine stores the other bits but ignores them."""

    FAKEBACKDROP = 1 << 3
    COLLISION_PROXY = 1 << 4
    INVISIBLE = 1 << 5
    MASKED = 1 << 6
    TRANSLUCENT = 1 << 7
    ALPHABLEND = 1 << 8
    MODULATED = 1 << 9
    TWO_SIDED = 1 << 10
    UNLIT = 1 << 11
    FAKE_LIT = 1 << 12
    GLOW = 1 << 14
    PORTAL = 1 << 15
    PAN_U = 1 << 18
    PAN_V = 1 << 19
    NO_FOG = 1 << 26
    NO_BSP_CUTS = 1 << 28


UNDRAWN = Flag.COLLISION_PROXY | Flag.INVISIBLE
BLENDED = Flag.TRANSLUCENT | Flag.ALPHABLEND
SEE_THROUGH = BLENDED | Flag.MODULATED
TOP = FACES.index("py")

_DEFAULTS = SHAPES["box"].defaults


class Surface(NamedTuple):
    """How one face of a brush is drawn.

    Attributes:
        texture: A path, or a tile slot; 0 is a plain colour.
    """

    flags: int
    texture: str | int
    alpha: float
    cutoff: float
    glow: tuple[float, float, float]
    glow_scale: float
    pan: tuple[float, float]
    scale: tuple[float, float]
    offset: tuple[float, float]


def automatic_slot(brush: Statement) -> int:
    if brush.kind == "box":
        return 1 if brush["height"] < 1 else 2
    return {"cyl": 3, "pln": 1}.get(brush.kind, 0)


def named_texture(values: dict[str, Any]) -> str | int:
    """The path or slot that these values name, or 0."""
    return next(filter(None, map(values.get, ("tex", "texPath", "texSlot", "slot"))), 0)


def _surface(values: dict[str, Any], texture: str | int) -> Surface:
    v: dict[str, Any] = _DEFAULTS | values
    return Surface(
        v["flags"],
        texture,
        v["alpha"],
        v["cutoff"],
        v["glow"],
        v["glowScale"],
        (v["panU"], v["panV"]),
        (v["uvScaleU"], v["uvScaleV"]),
        (v["uvOffsetU"], v["uvOffsetV"]),
    )


def own_values(brush: Statement, face: str) -> dict[str, Any]:
    prefix, values = face_key(face, ""), reading_of(brush).values
    return {key[len(prefix) :]: value for key, value in values.items() if key.startswith(prefix)}


def surfaces(brush: Statement) -> list[Surface]:
    """The brush's six surfaces, in the order of FACES."""
    reading = reading_of(brush)
    whole = _surface(reading.values, named_texture(reading.values) or automatic_slot(brush))
    result = [whole] * len(FACES)
    for face, inherited in reading.inherited.items():
        own = own_values(brush, face)
        texture = named_texture(own) or whole.texture
        result[FACES.index(face)] = _surface(inherited | own, texture)
    if whole.flags & Flag.COLLISION_PROXY:
        return [each._replace(flags=each.flags | Flag.COLLISION_PROXY) for each in result]
    return result


def is_drawn(brush: Statement) -> bool:
    return any(not surface.flags & UNDRAWN for surface in surfaces(brush))
