"""A build's output: its source's container with the new lumps, or a PWAD of the chosen maps."""

from collections.abc import Iterable, Mapping

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import Buffer, same_file
from bspforge._base.outputs import PK3, WAD, Outputs
from bspforge._base.wad import Lump, Wad, encode_wad
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.sources import Sources
from bspforge._doom.map.entries import Change, MapEntry, MapWad, replace_lumps

_ZIP_ENDINGS = (".pk3", ".ipk3", ".pke", ".zip")


def _check_name(sources: Sources, output: str, options: BuildOptions) -> None:
    """A PK3 gives a PK3, or with `extract` a WAD. A name that says otherwise is a slip."""
    if not sources.file.pk3:
        return
    source = sources.paths[0]
    if options.extract:
        from bspforge._doom.map.combine import marker_name

        with located(printable(source)):
            for part in sources.file.wads:
                if part.name:
                    marker_name(part.name)
    if options.dry_run:
        return
    in_place = same_file(source, output)
    with located(printable(output)):
        if options.extract and (in_place or output.lower().endswith(_ZIP_ENDINGS)):
            raise BspforgeError("--extract writes a WAD, and this is the name of a PK3")
        if not options.extract and not in_place and output.lower().endswith(".wad"):
            raise BspforgeError(
                "a PK3 is written as a PK3; name the output .pk3, or use --extract for a WAD"
            )


def claim_output(outputs: Outputs, sources: Sources, output: str, options: BuildOptions) -> None:
    """Only a plain build may replace its source: any other drops or changes what was drawn."""
    _check_name(sources, output, options)
    if options.dry_run:
        return
    is_plain = len(sources.paths) == 1 and not options.extract and options.compat is None
    in_place = is_plain and same_file(sources.paths[0], output)
    kind = PK3 if sources.file.pk3 and not options.extract else WAD
    outputs.claim(output, kind, sources.file.stamp if in_place else None)


def _rebuilt(part: MapWad, changes: Mapping[MapEntry, Change], options: BuildOptions) -> Wad:
    changed = [(entry, changes[entry]) for entry in part.maps if entry in changes]
    lumps = replace_lumps(part.wad.lumps, changed)
    if options.nodes == "build":
        stale = {lump for entry, _ in changed for lump in entry.gl_lumps}
        lumps = [lump for lump in lumps if lump not in stale]
    return Wad(part.wad.kind, lumps)


def _extracted(
    sources: Sources, changes: Mapping[MapEntry, Change], options: BuildOptions
) -> list[Lump]:
    from bspforge._doom.map.combine import extract_as, extract_maps

    chosen = {entry.name for entry in sources.file.select(options.maps)}
    result: list[Lump] = []
    for part in sources.file.wads:
        if any(entry.name in chosen for entry in part.maps):
            lumps = _rebuilt(part, changes, options).lumps
            result += extract_as(lumps, part.name) if part.name else extract_maps(lumps, chosen)
    return result


def encode_output(
    sources: Sources,
    changes: Mapping[MapEntry, Change],
    options: BuildOptions,
    settings: list[Lump],
) -> Iterable[Buffer]:
    """`settings` go after extracted maps."""
    file = sources.file
    if options.extract:
        return encode_wad(Wad(b"PWAD", _extracted(sources, changes, options) + settings))
    if not file.pk3:
        return encode_wad(_rebuilt(file.wads[0], changes, options))

    from bspforge._base.pk3_writer import encode_pk3

    new = {
        part.entry: encode_wad(_rebuilt(part, changes, options))
        for part in file.wads
        if part.entry and any(entry in changes for entry in part.maps)
    }
    return encode_pk3(file.pk3, sources.paths[0], file.stamp, new)
