"""What a map has and its Scene lacks."""

import re
from collections.abc import Iterator

from bspforge._base.errors import first_few
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.games.specials import line_special
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.mod import Mod
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.things import Things

_MOST_TYPES = 5
_ACTIONS = {
    "polyobject start": "polyobjects in their places",
    "polyobject line": "polyobjects in their places",
    "portal": "portals",
    "script": "what scripts do",
    "waggle": "waggling floors",
    "sliding wall": "sliding walls",
    "flat alignment": "turned and shifted flats",
    "colour": "coloured light and fog",
}
# The table knows these of ZDoom's only in outline.
_ZDOOM_LINES = {
    9: "horizons", 182: "mirrors", 16: "light transfers to walls", 50: "bands of light",
    **dict.fromkeys((183, 184, 185, 186, 187, 188), "turned and shifted flats"),
    **dict.fromkeys((212, 213), "coloured light and fog"),
}  # fmt: skip
_KEYS = {
    ("sector", "lightcolor", "fadecolor", "color_floor", "colormap"): "coloured light and fog",
    (
        "sector",
        "xscrollfloor",
        "yscrollfloor",
        "xscrollceiling",
        "yscrollceiling",
    ): "some scrollers",
    ("sector", "skyfloor", "skyceiling"): "sectors' own skies",
    ("sidedef", "xscroll", "yscroll"): "some scrollers",
    ("sidedef", "light", "light_top", "light_mid", "light_bottom"): "walls' own light",
    ("thing", "scale", "scalex", "scaley", "alpha"): "things' own size and opacity",
}
_MAP_LISTS = "UMAPINFO", "ZMAPINFO", "MAPINFO"
_LUMPS = {"ANIMDEFS": "ANIMDEFS' animations", "TEXTURES": "the textures of TEXTURES"}


def _of_lines(setting: Setting) -> Iterator[str]:
    plan = setting.plan
    for line in plan.specials:
        yield _ACTIONS.get(line.special.action, "")
        yield _ZDOOM_LINES.get(line.number, "") if plan.port == "zdoom" else ""
    for number in sorted(plan.level.linedefs.values("special")) if plan.port == "id24" else ():
        if special := line_special("others", number):
            yield "slopes" if special.action == "slope" else _ACTIONS.get(special.action, "")
    yield "some scrollers" * setting.finishes.lacks_scrollers
    yield "the tint of deep water" * bool(setting.sectors.controls)


def _of_sectors(setting: Setting) -> Iterator[str]:
    plan = setting.plan
    for number in sorted(plan.level.sectors.values("special") - {0}):
        if special := sector_special(plan.port, number):
            yield "flickering lights" * bool(special.light)
            yield "some scrollers" * (special.push == "current")
    yield "portals" * bool(thing_types("zdoom", "stack").keys() & plan.level.thing_types())
    yield from (text for (block, *keys), text in _KEYS.items() if plan.extras.has(block, *keys))


def undrawn(setting: Setting, things: Things, mod: Mod) -> list[str]:
    found = [*_of_lines(setting), *_of_sectors(setting)]
    if types := sorted(things.lacking):
        listed = first_few(types, _MOST_TYPES, " ")
        found.insert(0, f"things without a sprite (type {listed})")
    found += (text for name, text in _LUMPS.items() if mod.text_of(name).strip())
    named = (name for name in _MAP_LISTS if re.search(r"\bsky(1|texture)\b", mod.text_of(name)))
    found += (f"the skies that {name} names" for name in named)
    found.append("the true width of some skies" * setting.materials.squeezes_skies)
    found.append("what scripts do" * setting.plan.level.has_scripts)
    return list(dict.fromkeys(filter(None, found)))
