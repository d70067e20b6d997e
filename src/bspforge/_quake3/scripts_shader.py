"""Parsing one shader, with the defaults of Quake 3's ParseShader. Images stay unresolved names."""

from dataclasses import replace
from typing import Literal

from bspforge._quake3.scripts_stage import parse_stage
from bspforge._quake3.scripts_words import ScriptError, Words, quoted, to_number
from bspforge._scene.materials import (
    SORT_BLENDED,
    SORT_DECAL,
    SORT_FOG,
    SORT_OPAQUE,
    SORT_PORTAL,
    SORT_SEE_THROUGH,
    SORT_SKY,
    Deform,
    FogVolume,
    Material,
    Sky,
    Wave,
)

MAX_STAGES, MAX_DEFORMS = 8, 3  # as in the engine

_SIDES = ("rt", "bk", "lf", "ft", "up", "dn")
_NO_BOX = ("-", "full", "half")  # the last two are from before the game's release
_SORTS = {
    "portal": SORT_PORTAL,
    "sky": SORT_SKY,
    "opaque": SORT_OPAQUE,
    "decal": SORT_DECAL,
    "seethrough": SORT_SEE_THROUGH,
    "banner": 6,
    "underwater": 8,
    "additive": 10,
    "nearest": 16,
}
# A script's `cull` names the side that is drawn, and a Material's the side that is not.
_CULLS: dict[str, Literal["back", "front", "none"]] = {
    "front": "back",
    "back": "front",
    "backside": "front",
    "backsided": "front",
    "none": "none",
    "twosided": "none",
    "disable": "none",
}
_FLAGS = ("nopicmip", "entitymergable")
_IGNORED_LINES = ("qer", "q3map", "tesssize", "light", "clamptime")


def _sky(words: Words) -> Sky:
    box, height = words.argument(), to_number(words.optional() or "")
    words.optional()  # the near box, which the engine does not draw
    sides = () if box in _NO_BOX else tuple(f"{box}_{side}.tga" for side in _SIDES)
    return Sky(sides, cloud_height=height or 512)


def _deforms(words: Words, parms: set[str]) -> tuple[Deform, ...]:
    match kind := words.argument():
        case "wave":
            (length,) = words.numbers(1)
            return (Deform(kind, (1 / length if abs(length) > 1e-9 else 100,), words.wave()),)
        case "normal":
            amplitude, frequency = words.numbers(2)
            return (Deform(kind, wave=Wave("noise", 0, amplitude, 0, frequency)),)
        case "bulge":
            return (Deform(kind, words.numbers(3)),)
        case "move":
            return (Deform(kind, words.numbers(3), words.wave()),)
        case "autosprite" | "autosprite2":
            return (Deform(kind),)
        case "projectionshadow":  # only a player's shadow has a plane to fall on
            return ()
    if kind.startswith("text"):  # it is replaced by a text that no game sets
        parms.add("nodraw")
        return ()
    raise words.unknown(kind)


def _read(material: Material, keyword: str, words: Words, parms: set[str]) -> Material:
    match keyword:
        case "{":
            if (stage := parse_stage(words)) is None:
                return material
            if len(material.stages) == MAX_STAGES:
                raise ScriptError(f"it has more than {MAX_STAGES} stages")
            return replace(material, stages=(*material.stages, stage))
        case "cull":
            return replace(material, cull=words.choice(_CULLS))
        case "sort":
            word = words.argument()
            return replace(material, sort=_SORTS.get(word) or to_number(word))
        case "portal":
            return replace(material, sort=SORT_PORTAL)
        case "polygonoffset":
            return replace(material, polygon_offset=True)
        case "skyparms":
            return replace(material, sky=_sky(words))
        case "surfaceparm":
            parms.add(words.argument())
        case "nomipmaps":
            return replace(material, mipmapped=False)
        case "fogparms":
            fog = FogVolume(words.vector(), max(words.numbers(1)[0], 1))
            words.rest()
            return replace(material, fog=fog)
        case "deformvertexes":
            if len(material.deforms) == MAX_DEFORMS:
                raise ScriptError(f"it has more than {MAX_DEFORMS} of deformVertexes")
            deforms = material.deforms + _deforms(words, parms)
            words.rest()
            return replace(material, deforms=deforms)
        case _ if keyword.startswith(_IGNORED_LINES):
            words.rest()
        case _ if keyword not in _FLAGS:
            raise ScriptError(f"{quoted(keyword)} is not a keyword of a shader")
    return material


def _sort(material: Material) -> float:
    if material.sky:
        return SORT_SKY
    if material.sort:
        return material.sort
    if material.polygon_offset:
        return SORT_DECAL
    if (first := material.stages[0]).blend:
        return SORT_SEE_THROUGH if first.depth_write else SORT_BLENDED
    return SORT_OPAQUE


def parse_shader(name: str, words: Words) -> Material | None:
    """The shader as a Material, or None if it does not say how to draw anything."""
    material, parms = Material(name, sort=0), set[str]()
    while (keyword := words.keyword()) is not None:
        try:
            material = _read(material, keyword, words, parms)
        except ScriptError as error:
            words.note(str(error))
            words.rest()
    if not material.stages and not material.sky and "sky" in parms:
        material = replace(material, sky=Sky())
    material = replace(material, bounds_fog="fog" in parms)
    if not material.sky:
        if "nodraw" in parms:
            return Material(name, fog=material.fog)
        if not material.stages:
            return replace(material, sort=SORT_FOG) if material.bounds_fog else None
    return replace(material, sort=_sort(material))
