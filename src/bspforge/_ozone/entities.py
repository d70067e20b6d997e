"""Zones, lights and weather, with what their .ozls definitions add."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bspforge._ozone.definitions import Definition
from bspforge._ozone.schema import ENVIRONMENT, PHYSICS, WEATHERS, ZONE_TYPES
from bspforge._ozone.shapes import Reals
from bspforge._ozone.statement import Statement, reading_of

Rgb = tuple[float, float, float]

FOG_START, FOG_END = 10, 100  # unless a zone's line says otherwise
LIGHT_CHOICES = "effect", "flare", "corona"  # a definition sets these, unless a key does


def box_of(statement: Statement) -> Reals:
    """The box between a statement's two corners, which may come in any order."""
    corners = np.array([statement[axis + end] for end in "12" for axis in "xyz"])
    return np.sort(corners.reshape(2, 3), 0).ravel()


def colour_of(statement: Statement, names: Sequence[str] = "rgb", gain: float = 1) -> Rgb:
    red, green, blue = (statement[name] / 255 * gain for name in names)
    return red, green, blue


class Zone(NamedTuple):
    """A zone's line combined with its definition.

    Attributes:
        physics: All of PHYSICS if the line has any of its keys.
        fog: A colour, a density, and where it starts and ends.
    """

    statement: Statement
    name: str
    type: str
    definition: Definition | None
    physics: dict[str, float] | None
    fog: tuple[Rgb, float, float, float] | None
    ambient: Rgb | None
    sky: str


def _physics(zone: Statement) -> dict[str, float] | None:
    physics = {key: zone[key] for key in PHYSICS}
    if "gravity_vector" in zone:
        return physics | {"gravity": -zone["gravity_vector"][2]}
    return physics if any(key in zone for key in PHYSICS) else None


def _is_applied(zone: Statement, key: str) -> bool:
    return ENVIRONMENT[-1] in zone and (key not in zone or bool(zone[key]))


def _zone(zone: Statement, name: str, kind: str, definition: Definition | None) -> Zone:
    values: dict[str, Any] = definition.values if definition else {}
    fog, ambient = None, values.get("ambient_light")
    if _is_applied(zone, "applyFog"):
        fog = colour_of(zone, ENVIRONMENT[:3]), zone["density"], zone["start"], zone["end"]
    elif "fog_color" in values:
        fog = values["fog_color"], values.get("fog_density", 0), FOG_START, FOG_END
    if _is_applied(zone, "applyAmbient"):
        ambient = colour_of(zone, ENVIRONMENT[6:9], zone["ambLevel"])
    return Zone(
        zone, name, kind, definition, _physics(zone), fog, ambient, values.get("skybox", "")
    )


def zones(statements: Sequence[Statement], definitions: Mapping[str, Definition]) -> Iterator[Zone]:
    looks = {name: each for name, each in definitions.items() if each.type == "skyzone"}
    # The engine gives a sky zone without a definition the first definition that has a sky.
    spare = next((each for each in looks.values() if each.values.get("skybox")), None)
    unnamed: Counter[str] = Counter()
    for zone in (each for each in statements if each.kind == "zone"):
        written = zone["type"]
        name = zone["name"] or f"zone_{written}_{unnamed[written]}"
        unnamed[written] += not zone["name"]
        kind = (
            written.lower().removeprefix("gameplay_") if written.lower() in ZONE_TYPES else "water"
        )
        yield _zone(zone, name, kind, looks.get(name, spare if kind == "sky" else None))


def light_settings(light: Statement, definitions: Mapping[str, Definition]) -> dict[str, Any]:
    """A light's settings that a definition can override, under the definition's names."""
    settings = {key: light[key] for key in LIGHT_CHOICES} | {"period": 1.0}
    if light["type"] == "spot":
        settings |= {"inner_cone": light["innerCos"], "outer_cone": light["outerCos"]}
    definition = definitions.get(light["name"])
    given = definition.values if definition and definition.type == "light" else {}
    return settings | {key: given[key] for key in given.keys() - reading_of(light).keyed}


def weather_of(particles: Statement) -> str | None:
    """One of WEATHERS, which the line gives by name or by number."""
    names = {word: name for n, name in enumerate(WEATHERS) for word in (name, str(n))}
    return names.get(particles["type"].lower().removesuffix("_realm"))
