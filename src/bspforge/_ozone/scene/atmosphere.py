"""Lights, zones, particles and weather, in a Scene's terms."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from bspforge._ozone import entities
from bspforge._ozone.art import Art
from bspforge._ozone.collision import EYE, HEIGHT, STEP, WIDTH
from bspforge._ozone.definitions import Definition
from bspforge._ozone.entities import box_of, colour_of, light_settings, weather_of
from bspforge._ozone.scene.meshes import AXES, boxes_to_scene, to_scene
from bspforge._ozone.scene.wind import Winds
from bspforge._ozone.schema import PHYSICS
from bspforge._ozone.shapes import position, unit, yaw_matrix
from bspforge._ozone.statement import Statement
from bspforge._scene.camera import Vector
from bspforge._scene.environment import Emitter, Environment, Flicker, Fog, Light, Weather
from bspforge._scene.materials import Rgb
from bspforge._scene.model import Physics, Zone

_UNIT = AXES.scale
_WALKING_SPEED = 10.8
_AMBIENT: Rgb = 0.1, 0.1, 0.1
_AMBIENT_GAIN = 0.1
# None, watery, torch, fire and lamp: each tints its light and makes it waver.
_EFFECTS = (
    ((1, 1, 1), Flicker()),
    ((0.8, 0.9, 1.2), Flicker(0.9, 0.1, 3, 0)),
    ((1, 0.85, 0.6), Flicker(0.85, 0.15, 17, 13)),
    ((1.4, 0.7, 0.3), Flicker(0.8, 0.3, 5, 7.3)),
    ((1.1, 0.9, 0.7), Flicker(0.95, 0.05, 2, 0)),
)
_HALOS = {"flare": 2, "corona": 5}
# How fast each falls for a speed of 1, and how wide its flakes are.
_WEATHERS = {"snow": (1, 0.22), "rain": (8, 0.1), "void": (-0.3, 0.3), "psychic": (-0.6, 0.26)}
_WEATHER_WIDTH, _PARTICLES_PER_DENSITY = 40, 15

# For a world that has no light at all, which the engine shows almost black.
DEFAULT_LIGHTS = [
    Light((0.36, 0.48, 0.8), (0.6, 0.6, 0.6)),
    Light((-0.8, -0.6, 0), (0.25, 0.25, 0.3)),
]


def _direction(vector: ArrayLike) -> Vector:
    return to_scene(unit(np.asarray(vector, float)) / _UNIT)


def light_of(light: Statement, definitions: Mapping[str, Definition]) -> Light:
    settings = light_settings(light, definitions)
    tint, flicker = _EFFECTS[settings["effect"]]
    red, green, blue = np.multiply(tint, colour_of(light, gain=light["intensity"])).tolist()
    pace = 1 / settings["period"] if settings["period"] > 1e-6 else 0
    flicker = flicker._replace(first=flicker.first * pace, second=flicker.second * pace)
    made = Light(_direction(position(light)), (red, green, blue), flicker=flicker)
    if light["type"] == "directional":
        return made
    halos = tuple(width * _UNIT for name, width in _HALOS.items() if settings[name])
    reach = light["radius"] * _UNIT or math.inf
    made = replace(made, position=to_scene(position(light)), reach=reach, halos=halos)
    if light["type"] == "point":
        return made
    aim = _direction([light[f"t{axis}"] - light[axis] for axis in "xyz"])
    inner, outer = settings["inner_cone"], settings["outer_cone"]
    return replace(made, aim=aim, cone=(max(inner, outer + 1e-4), outer))


def physics_of(physics: Mapping[str, float] = PHYSICS) -> Physics:
    return Physics(
        radius=WIDTH / 2 * _UNIT,
        height=HEIGHT * _UNIT,
        eye=EYE * _UNIT,
        step=STEP * _UNIT,
        speed=_WALKING_SPEED * _UNIT,
        jump=physics["jump"] * _UNIT,
        gravity=physics["gravity"] * _UNIT,
        terminal=physics["terminal"] * _UNIT,
        flight=physics["fly_mult"],
        water_gravity=physics["water_gravity"] * _UNIT,
        water_drag=physics["water_drag"],
        swim=physics["swim_up"] * _UNIT,
        climb=physics["ladder_speed"] * _UNIT,
    )


def _dimmed(ambient: Rgb) -> Rgb:
    red, green, blue = (_AMBIENT_GAIN * part for part in ambient)
    return red, green, blue


def _sky(art: Art, cap: str, sides: str = "") -> tuple[str, ...] | None:
    keys = [key for key in (art.key(cap), art.key(sides)) if key]
    return (keys[0], keys[-1]) if keys else None


def default_environment(art: Art, levelinfo: Statement | None) -> Environment:
    sky = _sky(art, levelinfo["sky"], levelinfo["sideSky"]) if levelinfo else None
    return Environment(_dimmed(_AMBIENT), sky=sky)


def zone_of(art: Art, zone: entities.Zone) -> Zone:
    fog = zone.fog and Fog(zone.fog[0], zone.fog[1] / _UNIT, *(end * _UNIT for end in zone.fog[2:]))
    environment = Environment(
        zone.ambient and _dimmed(zone.ambient), fog, _sky(art, zone.sky), zone.type == "sky" or None
    )
    return Zone(
        tuple(boxes_to_scene(box_of(zone.statement))[0].tolist()),
        environment,
        physics_of(zone.physics) if zone.physics else None,
        "water" if zone.type == "water" else "ladder" if zone.type == "ladder" else None,
    )


def emitter_of(art: Art, winds: Winds, emitter: Statement) -> Emitter:
    way = np.array([emitter[f"dir{axis}"] for axis in "XYZ"]) @ yaw_matrix(emitter["yaw"])
    wind, gusts = winds.at(emitter)
    return Emitter(
        position=to_scene(position(emitter)),
        scatter=emitter["radius"] * _UNIT,
        rate=emitter["rate"],
        life=max(emitter["life"], 0.05),
        velocity=to_scene(unit(way if way.any() else np.array([0, 0, 1.0])) * emitter["speed"]),
        spread=math.radians(emitter["spread"]),
        lift=emitter["gravity"] * _UNIT,
        sizes=(emitter["sizeStart"] * _UNIT, emitter["sizeEnd"] * _UNIT),
        colours=(colour_of(emitter), colour_of(emitter, ("rEnd", "gEnd", "bEnd"))),
        wind=to_scene(wind),
        gusts=gusts,
        image=art.key(emitter["tex"]),
    )


def weather_from(particles: Statement) -> Weather | None:
    if (kind := weather_of(particles)) not in _WEATHERS:
        return None
    fall, size = _WEATHERS[kind]
    return Weather(
        count=round(particles["density"] * _PARTICLES_PER_DENSITY),
        width=_WEATHER_WIDTH * _UNIT,
        velocity=to_scene((particles["windX"], particles["windZ"], -fall * particles["speed"])),
        size=size * _UNIT,
        colour=colour_of(particles),
    )
