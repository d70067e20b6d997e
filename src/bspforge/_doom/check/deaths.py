"""Whether a project changes what the death of a thing does in a map."""

import re
from collections.abc import Iterator

from bspforge._base.errors import BspforgeError
from bspforge._doom.check.subject import Subject
from bspforge._doom.map.actors import scripts

_MAP_INFOS = "UMAPINFO", "MAPINFO", "ZMAPINFO", "EMAPINFO", "DMAPINFO"
_MAP_HEADER = re.compile(r'(?<![^\s}])(?:map\s+"?|(?=defaultmap|adddefaultmap))(\w+)|\[(\w+)\]')
_BOSS_KEY = re.compile(
    "bossaction|specialaction|boss-specials|levelaction"
    "|(?:map07|baron|demon|mind|lich|taur|sparil)special"
)
_SCRIPT_LUMPS = "LOADACS", "FSGLOBAL", "RSCRIPT"


def _sections(text: str, map_name: str) -> Iterator[str]:
    """The parts of a MAPINFO that may hold for this map. Hexen's names a map by its number."""
    parts = _MAP_HEADER.split(text)
    for word, bracketed, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        name = word or bracketed
        if name == map_name.lower() or name.isdigit() or name.endswith("defaultmap"):
            yield body


def has_custom_deaths(subject: Subject) -> bool:
    """Whether other things than the game's bosses may end the map, or move its sectors."""
    project, types = subject.project, subject.thing_types
    try:
        texts = list(scripts(project.resources, lambda lump: bytes(lump.read()), *_MAP_INFOS))
    except BspforgeError:
        return True  # a lump that cannot be read may say anything
    return (
        subject.has_custom_code
        or any(types[n].patched for n in subject.level.thing_types() if n in types)
        or any(map(project.resources.find, _SCRIPT_LUMPS))
        or any(_BOSS_KEY.search(s) for text in texts for s in _sections(text, subject.level.name))
    )
