"""Joining the texture lists of several sources, since vanilla reads only the last one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.findings import Notice
from bspforge._doom.map.texture_lists import (
    LISTS,
    Definition,
    encode_patch_names,
    encode_textures,
    patch_names,
    read_definition,
    stored_textures,
)
from bspforge._project.assets import Asset

MAX_PATCH_USES = 1_000_000  # in one list
NAMES = *LISTS, "PNAMES"

_Lumps = Mapping[str, Asset]  # one source's, by name


class _Texture(NamedTuple):
    definition: Definition
    lump: str
    file: str

    @property
    def looks(self) -> object:
        """Tools differ in what they write for the flags."""
        return self.definition[:3]


def _patch_names(lump: Asset) -> list[str]:
    with located(f"{printable(lump.file)}: PNAMES"):
        return patch_names(bytes(lump.data))


def _read(lumps: _Lumps, pnames: Asset | None, *, strife: bool) -> dict[str, _Texture]:
    """As in Doom, a name's first entry counts."""
    found: dict[str, _Texture] = {}
    known = _patch_names(pnames) if pnames else []
    for lump in (lumps[name] for name in LISTS if name in lumps):
        with located(f"{printable(lump.file)}: {lump.name}"):
            if not pnames:
                raise BspforgeError("no file has the PNAMES that it needs; name the iwad")
            uses = 0
            for name, stored in stored_textures(bytes(lump.data)):
                with located(printable(name)):
                    definition = read_definition(stored, known, strife=strife)
                    if not all(patch for *_, patch in definition.patches):
                        raise BspforgeError(
                            f"it uses a patch that the PNAMES of {printable(pnames.file)} lacks"
                        )
                if (uses := uses + len(definition.patches)) > MAX_PATCH_USES:
                    raise BspforgeError(f"its textures use over {MAX_PATCH_USES:,} patches in all")
                found.setdefault(name, _Texture(definition, lump.name, lump.file))
    return found


def _woven(order: Sequence[str], other: Iterable[str]) -> list[str]:
    """Each new name follows the one that it follows in `other`: animations go by the order."""
    known, last = set(order), None
    following: dict[str | None, list[str]] = defaultdict(list)
    for name in other:
        if name in known:
            last = name
        else:
            following[last].append(name)
    following[None] += following.pop(order[-1], []) if order else []
    return [each for name in order for each in (name, *following[name])] + following[None]


def _by_source(assets: Iterable[Asset]) -> list[_Lumps]:
    sources: dict[str, dict[str, Asset]] = defaultdict(dict)
    for asset in assets:
        if asset.name in NAMES and not asset.folder:
            sources[asset.source][asset.name] = asset
    return list(sources.values())


def _read_all(
    sources: Sequence[_Lumps], game: _Lumps, *, strife: bool
) -> list[dict[str, _Texture]]:
    """A source without PNAMES has the one that is in force when it is loaded."""
    lists, pnames = [], game.get("PNAMES")
    for lumps in sources:
        pnames = lumps.get("PNAMES", pnames)
        lists.append(_read(lumps, pnames, strife=strife))
    return list(filter(None, lists))


def _chosen(
    lists: Sequence[Mapping[str, _Texture]], stock: Mapping[str, _Texture], notices: list[Notice]
) -> dict[str, _Texture]:
    """Nearly every list has a copy of the game's textures, which overrides nothing."""
    own: dict[str, _Texture] = {}
    for name, new in (pair for textures in lists for pair in textures.items()):
        old, original = own.get(name), stock[name].looks if name in stock else None
        if old and new.looks in (original, old.looks):
            continue
        if old and old.looks != original:
            text = f"{old.file} and {new.file} have different textures {name}; the second is used"
            notices.append(Notice(kind="texture-conflict", message=printable(text)))
        own[name] = new._replace(lump=(old or new).lump)
    return {**stock, **own}


def joined_textures(
    assets: Iterable[Asset], iwad: Iterable[Asset], notices: list[Notice], *, strife: bool
) -> list[Asset] | None:
    """The lumps that replace all those of NAMES; None if there is nothing to join."""
    sources, (game,) = _by_source(assets), _by_source(iwad) or [{}]
    if not (lists := _read_all(sources, game, strife=strife)):
        return None
    stock = _read(game, game.get("PNAMES"), strife=strife)
    textures = _chosen(lists, stock, notices)
    # Engines never draw the first texture, so a list of mere additions cannot lead.
    leads = not stock or next(iter(stock)) in lists[0]
    order: list[str] = []
    for other in [lists[0], stock, *lists[1:]] if leads else [stock, *lists]:
        order = _woven(order, other)

    # Without an iwad, a list of the game's may stay in force, and needs the numbers that it had.
    names = _patch_names(next(each["PNAMES"] for each in (*sources, game) if "PNAMES" in each))
    used = (patch for name in order for *_, patch in textures[name].definition.patches)
    names += list(
        dict.fromkeys(patch for known in [set(names)] for patch in used if patch not in known)
    )
    numbers = {name: i for i, name in reversed(list(enumerate(names)))}
    contents = {"PNAMES": encode_patch_names(names)}
    for lump in LISTS:
        own = {name: textures[name].definition for name in order if textures[name].lump == lump}
        if own or lump in game:
            contents[lump] = encode_textures(own, numbers, strife=strife)
    return [Asset(name, "", contents[name], "", name) for name in NAMES if name in contents]
