"""A build's output: its source's container with the new lumps, or a PWAD of the chosen maps."""

from collections.abc import Iterable, Mapping
from functools import partial

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import Buffer, read_again, same_file
from bspforge._base.findings import Notice
from bspforge._base.outputs import PK3, WAD, Outputs
from bspforge._base.wad import Lump, Wad, encode_wad
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.map.entries import Change, MapEntry, MapFile, MapWad, marker_name, replace_lumps

_ZIP_ENDINGS = (".pk3", ".ipk3", ".pke", ".zip")


def _check_name(file: MapFile, output: str, options: BuildOptions) -> None:
    """Refuse an output name with the wrong ending: a PK3 gives a PK3, or with `extract` a WAD."""
    if not file.pk3:
        return
    if options.extract:
        with file.located():
            for part in file.wads:
                if part.name:
                    marker_name(part.name)
    if options.dry_run:
        return
    in_place = same_file(file.paths[0], output)
    with located(printable(output)):
        if options.extract and (in_place or output.lower().endswith(_ZIP_ENDINGS)):
            raise BspforgeError("--extract writes a WAD, and this is the name of a PK3")
        if not options.extract and not in_place and output.lower().endswith(".wad"):
            raise BspforgeError(
                "a PK3 is written as a PK3; name the output .pk3, or use --extract in a build"
            )


def claim_output(outputs: Outputs, file: MapFile, output: str, options: BuildOptions) -> None:
    """Claim the output. Merging, extracting and patching may not overwrite their source."""
    _check_name(file, output, options)
    if options.dry_run:
        return
    is_plain = len(file.paths) == 1 and not options.extract and options.compat is None
    in_place = is_plain and same_file(file.paths[0], output)
    kind = PK3 if file.pk3 and not options.extract else WAD
    outputs.claim(output, kind, file.stamp if in_place else None)


def _outdates_gl_lumps(change: Change) -> bool:
    has_nodes = any(map(change.get, ("SSECTORS", "NODES", "ZNODES")))
    return has_nodes or change.get("LINEDEFS") == b""


def rebuilt_wad(part: MapWad, changes: Mapping[MapEntry, Change]) -> Wad:
    changed = [(entry, changes[entry]) for entry in part.maps if entry in changes]
    stale = {
        lump for entry, change in changed if _outdates_gl_lumps(change) for lump in entry.gl_lumps
    }
    lumps = replace_lumps(part.wad.lumps, changed)
    return Wad(part.wad.kind, [lump for lump in lumps if lump not in stale] if stale else lumps)


def _extracted(
    file: MapFile, changes: Mapping[MapEntry, Change], names: Iterable[str] | None
) -> list[Lump]:
    from bspforge._doom.map import combine  # noqa: PLC0415 - seldom needed

    chosen = {entry.name for entry in file.select(names)}
    result: list[Lump] = []
    for part in file.wads:
        if any(entry.name in chosen for entry in part.maps):
            lumps = rebuilt_wad(part, changes).lumps
            result += (
                combine.extract_as(lumps, part.name)
                if part.name
                else combine.extract_maps(lumps, chosen)
            )
    return result


def encode_output(
    file: MapFile, changes: Mapping[MapEntry, Change], options: BuildOptions
) -> tuple[Iterable[Buffer], list[Notice]]:
    """The output's bytes, in pieces."""
    encode = partial(encode_wad, share_equal=options.share_lumps)
    if options.extract:
        from bspforge._doom.map.settings import read_settings  # noqa: PLC0415 - zipfile: 6 ms

        settings, notices = read_settings(file)
        lumps = _extracted(file, changes, options.maps) + settings
        return encode(Wad(b"PWAD", lumps)), notices
    if not file.pk3 or not file.stamp:
        stored = None if changes or options.share_lumps else file.wads[0].wad.stored
        return [stored] if stored else encode(rebuilt_wad(file.wads[0], changes)), []
    if not changes:
        return read_again(file.paths[0], file.stamp), []

    from bspforge._base.pk3_writer import encode_pk3  # noqa: PLC0415 - zipfile: 6 ms

    new = {
        part.entry: encode(rebuilt_wad(part, changes))
        for part in file.wads
        if part.entry and any(entry in changes for entry in part.maps)
    }
    return encode_pk3(file.pk3, file.paths[0], file.stamp, new), []
