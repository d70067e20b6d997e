"""The lumps outside a map that say how it plays, which go along when it is extracted."""

import posixpath
import re

from bspforge._base.errors import located
from bspforge._base.files import reopen_file
from bspforge._base.findings import Notice
from bspforge._base.pk3 import Pk3, check_sizes
from bspforge._base.wad import Lump
from bspforge._doom.map.combine import without_maps
from bspforge._doom.map.entries import MapFile
from bspforge._doom.map.pk3_wads import read_wads, wad_entries

# Not ANIMATED, SWITCHES and the like: an engine stops if the art that they name is missing.
_SETTING = re.compile(
    r"[DERUZ]?MAPINFO"  # names, exits, skies and bosses' actions
    r"|DEHACKED|COMPLVL|GAMEVERS|GAMECONF|OPTIONS|LOCKDEFS|HORDEDEF"  # the rules
    r"|SNDINFO|SNDSEQ|MUSINFO"
    r"|SCRIPT\d\d|FSGLOBAL"  # Strife's dialogue; FraggleScript
    r"|DDF(GAME|LEVL|LINE|SECT)|RSCRIPT"  # EDGE's
)
# Another lump that one needs. Eternity keeps a map's further fields in its ExtraData.
_REFERENCE = re.compile(rb'(?im)^[ \t]*(?:include[ \t]+|extradata[ \t]*=[ \t]*)"?([^\s"]+)')


def _references(lump: Lump) -> set[str]:
    found = _REFERENCE.findall(lump.data) if lump.name.endswith("MAPINFO") else []
    return {name.upper().decode("latin-1") for name in found}


def _wad_settings(lumps: list[Lump]) -> list[Lump]:
    """A WAD's settings lumps in order. Repeated names are kept, as ports read them all."""
    loose = without_maps(lumps)
    needed = {name for lump in loose for name in _references(lump)}
    return [lump for lump in loose if _SETTING.fullmatch(lump.name) or lump.name in needed]


def _pk3_settings(pk3: Pk3) -> tuple[list[Lump], list[Notice]]:
    """The settings files in a PK3's root, as lumps, followed by those in its WADs."""
    wads = wad_entries(pk3)
    names = {e: posixpath.splitext(e.name)[0] for e in pk3.entries if e not in wads}
    chosen = [entry for entry, name in names.items() if _SETTING.fullmatch(name)]
    check_sizes(chosen)
    lumps, notices = [], []
    for entry in chosen:
        reason = entry.obstacle
        if not reason:
            with located(entry.place):
                lump = Lump(names[entry].encode(), pk3.read(entry))
            if not _references(lump):
                lumps.append(lump)
                continue
            reason = "it needs other files of the PK3"
        text = f"{entry.place} is not extracted: {reason}"
        notices.append(Notice(kind="lump-skipped", message=text))
    for _, wad in read_wads(pk3, wads, ()):
        lumps += [] if isinstance(wad, str) else _wad_settings(wad.lumps)
    return lumps, notices


def read_settings(file: MapFile) -> tuple[list[Lump], list[Notice]]:
    """The file's settings lumps, and a notice for each that cannot be extracted."""
    if not file.pk3 or not file.stamp:
        return _wad_settings(file.wads[0].wad.lumps), []
    with reopen_file(file.paths[0], file.stamp) as opened, file.located():
        return _pk3_settings(Pk3(opened))
