"""Entities that parse, but do not do what their author probably meant."""

import math
from collections.abc import Iterator, Mapping

from bspforge._base.findings import Fault
from bspforge._ozone.check.subject import Subject, number_text
from bspforge._ozone.definitions import Definition
from bspforge._ozone.entities import LIGHT_CHOICES, Zone, light_settings, weather_of
from bspforge._ozone.faults import make_fault, quoted, suggestion
from bspforge._ozone.schema import ENVIRONMENT, WEATHERS, ZONE_TYPES
from bspforge._ozone.shapes import position
from bspforge._ozone.statement import Statement, reading_of

_MOST_SUGGESTED = 200  # names to choose from; each is compared with each unknown one


def _light(light: Statement, definitions: Mapping[str, Definition]) -> Iterator[Fault]:
    if light["type"] == "directional":
        if math.hypot(*position(light)) < 1:
            text = "this sun is at the origin that it shines toward, so it has no direction"
            yield make_fault(
                "aimless-light", text, "Put it far out and high, such as at 30 20 100."
            )
        elif light["z"] <= 0:
            text = "this sun is not above the ground, so floors stay dark: x y z is its source"
            yield make_fault("sun-below", text, f"Make z {number_text(-light['z'] or 100)}.")
    brightest = max(light[part] for part in "rgb")
    if light["intensity"] <= 0 or not brightest:
        text = f"this light {'is black' if light['intensity'] > 0 else 'has no intensity'}"
        yield make_fault("dark-light", text, "Give it a colour, then an intensity: 255 240 220 1.")
    elif brightest <= 1:
        text = "a light's colour goes from 0 to 255, so this one is nearly black"
        yield make_fault("colour-range", text, "Multiply r, g and b by 255.")
    if light["type"] == "spot" and position(light) == (light["tx"], light["ty"], light["tz"]):
        yield make_fault(
            "aimless-light", "this spot aims at itself", "Make tx ty tz a point to light."
        )
    settings = light_settings(light, definitions)
    for key in LIGHT_CHOICES:
        if key in light and settings[key] != light[key]:
            text = f"the definition {quoted(light['name'])} overrides this {key}, which has no key"
            yield make_fault("overridden", text, f"Write {key}={light[key]}.")


def _zone(zone: Zone, first: Statement) -> Iterator[Fault]:
    line = zone.statement
    if not line["name"]:
        text = f"this zone has no name, so it is {quoted(zone.name)}, as in other worlds"
        remedy = "Add name=, and give its .ozls entity the same name."
        if any(fault.kind == "stray-word" for fault in reading_of(line).faults):
            remedy = "Put name= before the word at which the line stops."
        yield make_fault("unnamed-zone", text, remedy)
    elif first is not line:
        text = f"the zone on line {first.line} is also {quoted(zone.name)}, so they share a script"
        yield make_fault("repeated-name", text, "Rename one, unless that is meant.")
    if line["type"].lower() not in ZONE_TYPES:
        text = f"{quoted(line['type'])} is no type of zone, so this one is water"
        remedy = suggestion(line["type"], ZONE_TYPES, "Write water, ladder, sky, reverb or sound.")
        yield make_fault("unknown-type", text, remedy)
    if ENVIRONMENT[0] in line and ENVIRONMENT[-1] not in line:
        text = "the numbers for fog and ambient light are ignored unless all ten are there"
        yield make_fault("partial-fog", text, f"They are: {' '.join(ENVIRONMENT)}.")
    if zone.type == "sound" and zone.definition and zone.definition.has_hooks:
        text = f"a sound zone runs no script, so the actions of {quoted(zone.name)} never happen"
        yield make_fault("inert-script", text, "Give them to a reverb zone in the same place.")


def _other(statement: Statement) -> Iterator[Fault]:
    match statement.kind:
        case "pickup" if "respawn" in reading_of(statement).keyed:
            remedy = f"Write {number_text(statement['respawn'])} alone, after z."
            yield make_fault("ignored-key", "the engine does not read respawn=", remedy)
        case "Mesh.Static" | "Mesh.Skeletal" if "wind" in statement and not statement["wind"]:
            yield make_fault("ignored-key", "wind=0 turns the wind on", "Leave the key out.")
        case "ParticleEmitter" if "spread" in statement and 0 < statement["spread"] < 1:
            text = f"spread is in degrees, so {number_text(statement['spread'])} gives a thin line"
            yield make_fault("narrow-spread", text, "Write half of the cone's angle, such as 12.")
        case "levelinfo" if statement["sideSky"] not in ("", statement["sky"]):
            text = "the sky's cap and sides are different images, so a seam shows where they meet"
            yield make_fault("sky-seam", text, "Use one image that repeats sideways for both.")
        case "emitter" if statement["type"] not in ("sound", "music"):
            text = f"{quoted(statement['type'])} is no type of emitter, so this one is a sound"
            yield make_fault("unknown-type", text, "Write sound or music.")
        case "particles" if weather_of(statement) is None:
            text = f"{quoted(statement['type'])} is no weather, so there is none"
            yield make_fault("unknown-type", text, f"Write one of {', '.join(WEATHERS)}.")


def _paths(subject: Subject) -> Iterator[Fault]:
    nodes = subject.all("PathNode")
    firsts = {node["name"]: node for node in reversed(nodes)}
    known = tuple(firsts) if len(firsts) <= _MOST_SUGGESTED else ()
    for node in nodes:
        if (first := firsts[node["name"]]) is not node:
            text = f"the node on line {first.line} is also {quoted(node['name'])}"
            yield subject.locate(node, make_fault("repeated-name", text, "Rename one."))
        for name in dict.fromkeys(filter(None, node["next"].split(","))):
            if name not in firsts:
                text = f"this path leads to {quoted(name)}, which is no PathNode"
                remedy = suggestion(name, known, "Add the node, or take it out of next=.")
                yield subject.locate(node, make_fault("unknown-node", text, remedy))


def _definitions(subject: Subject) -> Iterator[Fault]:
    for entity in subject.all("light", "zone"):
        found = subject.assets.definitions.get(entity["name"])
        if found and found.type != (wanted := "light" if entity.kind == "light" else "skyzone"):
            text = f"{quoted(found.name)} is defined as a {quoted(found.type)}, so it is not used"
            yield subject.locate(
                entity, make_fault("unknown-type", text, f"Define it as `: {wanted}`.")
            )


def entity_faults(subject: Subject) -> Iterator[Fault]:
    for each in subject.statements:
        faults = _light(each, subject.assets.definitions) if each.kind == "light" else _other(each)
        yield from (subject.locate(each, fault) for fault in faults)
    firsts = {zone.name: zone.statement for zone in reversed(subject.zones)}
    for zone in subject.zones:
        yield from (subject.locate(zone.statement, f) for f in _zone(zone, firsts[zone.name]))
    yield from _paths(subject)
    yield from _definitions(subject)
