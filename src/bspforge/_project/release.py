"""Laying the maps and the merged resources out as a WAD or a PK3."""

import io
from collections.abc import Iterator, Mapping, Sequence

from bspforge._base.files import Buffer
from bspforge._base.wad import Lump, Wad, encode_wad
from bspforge._doom.map.namespaces import MARKERS
from bspforge._project.assets import Asset
from bspforge._project.merging import Merged
from bspforge._project.project import Project

# ZDoom takes no sound or picture from the root of a PK3, and a WAD does not say what its lumps are.
INNER_WAD = "resources.wad"

Maps = Mapping[str, list[Lump]]


def _markers(folder: str, project: Project, merged: Merged) -> tuple[str, str]:
    """Vanilla goes by the last of each of the IWAD's markers, and knows no others."""
    own, *_, doubled = 2 * MARKERS[folder]
    if project.standalone or (folder == "sprites" and merged.has_all_sprites):
        return own, own
    # Its flats then reach from the IWAD's first one to the release's last.
    return (doubled, own) if folder == "flats" else (doubled, doubled)


def _wad(project: Project, merged: Merged, assets: Sequence[Asset], maps: Maps) -> list[Buffer]:
    def lumps_in(folder: str) -> list[Lump]:
        return [Lump(a.name.encode("latin-1"), a.data) for a in assets if a.folder == folder]

    lumps = lumps_in("") + [lump for each in maps.values() for lump in each]
    for folder in MARKERS:
        if inside := lumps_in(folder):
            start, end = _markers(folder, project, merged)
            lumps += Lump(f"{start}_START".encode(), b""), *inside, Lump(f"{end}_END".encode(), b"")
    kind = b"IWAD" if project.standalone and not project.is_pk3 else b"PWAD"
    return encode_wad(Wad(kind, lumps), share_equal=project.share_lumps)


def _entries(project: Project, merged: Merged, maps: Maps) -> Iterator[tuple[str, Buffer]]:
    yield from ((asset.path, asset.data) for asset in merged.assets if asset.path)
    for name, lumps in maps.items():
        yield f"maps/{name}.wad", b"".join(_wad(project, merged, [], {name: lumps}))
    if from_wads := [asset for asset in merged.assets if not asset.path]:
        yield INNER_WAD, b"".join(_wad(project, merged, from_wads, {}))


def _pk3(project: Project, merged: Merged, maps: Maps) -> bytes:
    import zipfile  # noqa: PLC0415 - 6 ms

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path, data in _entries(project, merged, maps):
            info = zipfile.ZipInfo(path)  # dated 1980
            info.create_system = 0  # which would differ on Windows
            info.compress_type = zipfile.ZIP_DEFLATED if project.compress else zipfile.ZIP_STORED
            archive.writestr(info, data)
    return file.getvalue()


def encode_release(project: Project, merged: Merged, maps: Maps) -> bytes:
    if project.is_pk3:
        return _pk3(project, merged, maps)
    return b"".join(_wad(project, merged, merged.assets, maps))
