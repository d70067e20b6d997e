"""Keeping animated flats whole. Engines animate whatever lies between a first and a last frame."""

from collections.abc import Sequence

from bspforge._base.errors import located, printable
from bspforge._base.findings import Notice
from bspforge._doom.map.animations import BUILT_IN, cycles, read_animated
from bspforge._project.assets import Asset


def with_whole_cycles(
    assets: Sequence[Asset], iwad: Sequence[Asset], notices: list[Notice]
) -> list[Asset]:
    """Where only some frames of one of the game's cycles are replaced, it copies the others."""
    stock = {asset.name: asset for asset in iwad if asset.folder == "flats"}
    own = {asset.name: asset for asset in assets if asset.folder == "flats"}
    animations = BUILT_IN
    for lump in (asset for asset in (*iwad, *assets) if asset.name == "ANIMATED"):
        with located(f"{printable(lump.file)}: ANIMATED"):
            animations = read_animated(bytes(lump.data))
    of_flats = [each for each in animations if not each.is_texture]
    whole: dict[str, list[Asset]] = {}
    for frames in (cycle.frames for cycle in cycles(of_flats, list(stock), lambda _: None)):
        given = [name for name in frames if name in own]
        if given and not {frames[0], frames[-1]} <= own.keys():
            whole |= {name: [] for name in given}
            whole[given[0]] = [own.get(name, stock[name]) for name in frames]
            copied = ", ".join(name for name in frames if name not in own)
            text = f"{copied} copied from the game, since {given[0]} would break their animation"
            notices.append(Notice(kind="frames-copied", message=printable(text)))
    return [
        each
        for asset in assets
        for each in (whole.get(asset.name, [asset]) if asset.folder == "flats" else [asset])
    ]
