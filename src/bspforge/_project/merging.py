"""Merging a project's resources. Of two with one name the later is used, in the earlier's place."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence

from bspforge._base.errors import printable
from bspforge._base.findings import Notice, abridged
from bspforge._base.record import Record
from bspforge._doom.check.project.identity import game_of_iwad
from bspforge._project import textures
from bspforge._project.assets import CUMULATIVE, Asset
from bspforge._project.flats import with_whole_cycles
from bspforge._project.project import Project
from bspforge._project.sprites import refuse_doubled_views, replaced_sprites

_INCLUDE = re.compile(rb'(?im)^[ \t]*#?include[ \t]+"([^"\n]+)"')
_PICTURE_FILES = {b"\x89PNG": "PNG", b"\xff\xd8\xff": "JPEG", b"GIF8": "GIF"}


class Merged(Record):
    """`has_all_sprites`: they can stand in for the IWAD's, which is all that vanilla can do."""

    assets: Sequence[Asset]
    has_all_sprites: bool
    notices: Sequence[Notice]


def _notice(kind: str, text: str) -> Notice:
    return Notice(kind=kind, message=printable(text))


def _conflict(old: Asset, new: Asset, outcome: str) -> Notice:
    text = f"{old.file} and {new.file} have different lumps {new.name or new.path}; {outcome}"
    return _notice("lump-conflict", text)


def _key(asset: Asset) -> Hashable:
    """Engines find a patch among all lumps, whatever its markers."""
    if not asset.name:
        return (asset.path or "").upper()
    return asset.folder * (asset.folder != "patches"), asset.name


def _without_repeats(
    assets: Iterable[Asset], notices: list[Notice], *, in_pk3: bool
) -> list[Asset]:
    kept: dict[Hashable, Asset] = {}
    texts: set[tuple[str, bytes]] = set()
    for new in assets:
        old = kept.get(key := _key(new))
        outcome = "the second is used"
        if CUMULATIVE.fullmatch(new.name) and not new.folder:
            if (text := (new.name, bytes(new.data))) in texts:
                continue
            texts.add(text)
            if old:
                key, outcome = len(kept), "both are kept, and ports read them in turn"
                is_taken = in_pk3 and new.path and any(new.path == a.path for a in kept.values())
                new = new._replace(path=f"{new.path}.{key}") if is_taken else new
        if old and old.file != new.file and bytes(old.data) != bytes(new.data):
            notices.append(_conflict(old, new, outcome))
        kept[key] = new._replace(folder=new.folder or old.folder) if old and not new.path else new
    return list(kept.values())


def _without_replaced_sprites(
    assets: Sequence[Asset], loaded: Sequence[Asset], notices: list[Notice]
) -> list[Asset]:
    """`loaded` has them in the order of loading."""
    replaced = replaced_sprites([asset for asset in loaded if asset.folder == "sprites"])
    gone = {(old.name, old.file): new for old, new in replaced}
    kept = []
    for asset in assets:
        if asset.folder == "sprites" and (new := gone.get((asset.name, asset.file))):
            text = f"the sprite {asset.name} of {asset.file} gives way to {new.name} of {new.file}"
            notices.append(_notice("lump-conflict", text))
        else:
            kept.append(asset)
    return kept


def _vanilla_troubles(assets: Sequence[Asset]) -> Iterator[Notice]:
    seen: dict[str, Asset] = {}
    for asset in assets:
        old = seen.setdefault(asset.name, asset)
        if old.folder != asset.folder and bytes(old.data) != bytes(asset.data):
            yield _conflict(old, asset, "vanilla finds only one, although they are of two kinds")
        head = bytes(asset.data[:4])
        for kind in (kind for start, kind in _PICTURE_FILES.items() if head.startswith(start)):
            text = f"{asset.file}: {asset.name} is a {kind} picture, which the target cannot show"
            yield _notice("picture-format", f"{text}; convert it to Doom's format")


def _missing_includes(assets: Sequence[Asset]) -> Iterator[Notice]:
    known = {name.upper() for asset in assets for name in (asset.name, asset.path or "")}
    for asset in (asset for asset in assets if CUMULATIVE.fullmatch(asset.name)):
        for found in _INCLUDE.findall(asset.data):
            if (path := found.decode("latin-1").removeprefix("./")).upper() not in known:
                yield _notice(
                    "missing-include", f"{asset.file} includes {path}, which the release lacks"
                )


def merge(project: Project, loaded: Sequence[Asset], iwad: Sequence[Asset]) -> Merged:
    notices: list[Notice] = []
    game = project.check.game or game_of_iwad({asset.name for asset in iwad or loaded})
    if lists := textures.joined_textures(loaded, iwad, notices, strife=game == "strife"):
        loaded = [*lists, *(a for a in loaded if a.folder or a.name not in textures.NAMES)]
    assets = _without_repeats(loaded, notices, in_pk3=project.is_pk3)
    assets = _without_replaced_sprites(assets, loaded, notices)

    own = [asset._replace(source="") for asset in assets if asset.folder == "sprites"]
    stock = [asset for asset in iwad if asset.folder == "sprites"] if own else []
    replaced = {old.name for old, _ in replaced_sprites(stock + own)}
    lacking = [asset for asset in stock if asset.name not in replaced]
    if project.fill_sprites:
        assets, lacking = lacking + assets, []
    has_all_sprites = project.standalone or bool(stock and not lacking)
    if project.is_pk3:
        notices += _missing_includes(assets)
    elif project.check.target != "zdoom":
        assets = with_whole_cycles(assets, iwad, notices)
    if project.is_for_vanilla:
        refuse_doubled_views(a for a in assets if has_all_sprites and a.folder == "sprites")
        notices += _vanilla_troubles(assets)
        if own and not has_all_sprites:
            text = "vanilla shows new sprites only if the release is merged, as by Chocolate Doom's"
            notices.append(
                _notice("sprites-need-merge", f"{text} -merge, or with fill_sprites = true")
            )
    return Merged(assets=assets, has_all_sprites=has_all_sprites, notices=list(abridged(notices)))
