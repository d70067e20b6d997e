"""Exporting levels. The output's ending says as what."""

import os
from collections.abc import Sequence

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.findings import abridged
from bspforge._base.outputs import Kind, Outputs
from bspforge._doom.play import export as topdown
from bspforge._doom.play.export import ExportReport, Path
from bspforge._levels.sources import OZONE, QUAKE3, Sources, identify

_GLB = Kind("binary glTF file", b"glTF")


def _glb(
    sources: Sources,
    output: str,
    map_name: str | None,
    data: list[str],
    compat: str | None,
    carve: bool,
) -> ExportReport:
    from bspforge._levels.opening import notices_of, open_level  # noqa: PLC0415 - numpy: 100 ms
    from bspforge._scene.gltf import encode_glb  # noqa: PLC0415 - numpy: 100 ms

    with Outputs(*sources.paths, *data, compat) as outputs:
        outputs.claim(output, _GLB)
        scene = open_level(sources, map_name, data, compat, carve)
        written = outputs.write({output: [encode_glb(scene)]})
    # The lights and start that the viewer adds are no fault of an export, so they draw no warning.
    notices = [notice for notice in notices_of(scene) if notice.kind != "stand-in"]
    return ExportReport(maps=(scene.name,), files=(output,), notices=(*notices, *written))


def _ozone(path: str, output: str) -> ExportReport:
    from bspforge._ozone import world as ozone  # noqa: PLC0415 - OZONE: 30 ms

    world = ozone.load_world(path)
    written = ozone.save_world(world, output)
    return ExportReport(
        maps=(ozone.world_name(path),),
        files=(output,),
        notices=(*abridged(world.notices), *written),
    )


def _listed(paths: Path | Sequence[Path]) -> list[str]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [os.fspath(path) for path in listed]


def export(
    sources: Path | Sequence[Path],
    output: Path,
    *,
    map: str | None = None,
    compat: Path | None = None,
    data: Path | Sequence[Path] = (),
    carve: bool = False,
) -> ExportReport:
    """Write a level as glTF, a map as JSON, maps as a site to play, or an OZONE world as text.

    Args:
        sources: WADs or PK3s. Later ones override earlier ones, so the IWAD comes first. For glTF
            it may be a Quake 3 level or an OZONE world.
        output: A file that ends in .json, .glb or .ozone, or a folder.
        map: None means every map of the last file that has maps; glTF takes only one.
        compat: A Compatibility file to apply first.
        data: Folders or PK3s with a Quake 3 level's textures and scripts.
        carve: In glTF, an OZONE world's brushes are cut and joined into closed solids.

    Raises:
        BspforgeError: A file or map cannot be read, or the output cannot be written.
    """
    paths, target, art = _listed(sources), os.fspath(output), _listed(data)
    if not paths:
        raise ValueError("sources must list one or more files")
    ending = "" if os.path.isdir(target) else os.path.splitext(target)[1].lower()
    found = identify(paths)
    if ending == ".glb":
        return _glb(found, target, map, art, None if compat is None else os.fspath(compat), carve)
    if carve:
        raise BspforgeError(f"{printable(target)}: for --carve, the output must end in .glb")
    if found.game == OZONE:
        found.refuse_unsuitable(map=map, data=art, compat=compat)
        if ending != ".ozone":
            raise BspforgeError(
                f"{printable(target)}: for an OZONE world, the output must end in .ozone or .glb"
            )
        return _ozone(paths[0], target)
    if ending not in topdown.MAKERS or not target:
        raise BspforgeError(
            f"{printable(target)}: the output must end in .json, or in / for a site, or in .glb"
        )
    if art or (found.game == QUAKE3 and found.levels == found.paths):
        raise BspforgeError(
            f"{printable(target)}: for a Quake 3 level or --data, the output must end in .glb"
        )
    return topdown.export_maps(paths, target, ending, map, compat)
