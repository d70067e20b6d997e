"""Parsing one shader, with the defaults of Quake 3's ParseShader. Images stay unresolved names."""

from dataclasses import replace
from typing import Literal

from bspforge._quake3.scripts_stage import parse_stage
from bspforge._quake3.scripts_words import ScriptError, Words, quoted, to_number
from bspforge._scene.materials import (
    SORT_BLENDED,
    SORT_DECAL,
    SORT_OPAQUE,
    SORT_SEE_THROUGH,
    SORT_SKY,
    Material,
    Sky,
)

MAX_STAGES = 8  # as in the engine

_SIDES = ("rt", "bk", "lf", "ft", "up", "dn")
_NO_BOX = ("-", "full", "half")  # the last two are from before the game's release
_SORT_PORTAL = 1
_SORTS = {
    "portal": _SORT_PORTAL,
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
_FLAGS = ("nomipmaps", "nopicmip", "entitymergable")
_IGNORED_LINES = ("qer", "q3map", "tesssize", "light", "clamptime", "fogparms")


def _sky(words: Words) -> Sky:
    box, height = words.argument(), to_number(words.optional() or "")
    words.optional()  # the near box, which the engine does not draw
    sides = () if box in _NO_BOX else tuple(f"{box}_{side}.tga" for side in _SIDES)
    return Sky(sides, cloud_height=height or 512)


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
            return replace(material, sort=_SORT_PORTAL)
        case "polygonoffset":
            return replace(material, polygon_offset=True)
        case "skyparms":
            return replace(material, sky=_sky(words))
        case "surfaceparm":
            parms.add(words.argument())
        case "deformvertexes":
            if words.argument().startswith("autosprite"):
                parms.add("autosprite")
            words.rest()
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
    if not material.sky:
        if "nodraw" in parms or ("fog" in parms and not material.stages):
            return Material(name)
        if not material.stages:
            return None
    if "autosprite" in parms:  # the viewer does not turn it to the eye, so draw both sides
        material = replace(material, cull="none")
    if material.sort == _SORT_PORTAL and material.stages:  # views through portals are not drawn
        first = replace(material.stages[0], blend=None, depth_write=True)
        material = replace(material, stages=(first, *material.stages[1:]), sort=SORT_OPAQUE)
    return replace(material, sort=_sort(material))
