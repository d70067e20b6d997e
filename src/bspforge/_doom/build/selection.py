"""Which of a file's maps a build takes, and what it says of the others."""

from collections.abc import Iterator, Sequence

from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Notice
from bspforge._base.record import Record
from bspforge._doom.build.format_policy import why_unbuilt
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.map.entries import MapEntry, MapFile


class Selection(Record):
    """The maps that a build takes.

    Attributes:
        maps: For each map, how many edits of each kind a Compatibility file made to it.
    """

    maps: dict[MapEntry, dict[str, int]]
    notices: list[Notice]


def _has_work(options: BuildOptions) -> bool:
    return {options.nodes, options.blockmap, options.reject} != {"keep"} or options.pack_sidedefs


def _buildable(file: MapFile, options: BuildOptions) -> tuple[list[MapEntry], list[Notice]]:
    reasons = {entry: why_unbuilt(entry, options) for entry in file.select(options.maps)}
    usable = [entry for entry, reason in reasons.items() if not reason]
    skipped = [f"{entry.name}: {reason}" for entry, reason in reasons.items() if reason]
    if skipped and (options.maps is not None or not usable):
        with file.located():
            raise BspforgeError(skipped[0])
    return usable, _left_alone(skipped)


def _left_alone(reasons: Sequence[str]) -> list[Notice]:
    return [Notice(kind="map-skipped", message=f"{text}; it is left as it is") for text in reasons]


def select_maps(file: MapFile, options: BuildOptions, *, only_patched: bool) -> Selection:
    """Choose the maps to build. A Compatibility file is applied here, as it may limit them."""
    if not _has_work(options):
        file.select(options.maps)
        return Selection(maps={}, notices=[])
    maps, notices = _buildable(file, options)
    edits: dict[MapEntry, dict[str, int]] = {}
    if options.compat is not None:
        from bspforge._doom.helion.apply import apply_compat  # noqa: PLC0415 - lark: 40 ms

        patched = apply_compat(options.compat, maps, complete=options.maps is None)
        if only_patched and patched.mismatch:
            raise BspforgeError(patched.mismatch)
        edits, notices = patched.counts, notices + patched.notices
    chosen = {entry: edits.get(entry, {}) for entry in maps if entry in edits or not only_patched}
    return Selection(maps=chosen, notices=notices + _left_alone(file.skipped))


def gl_notices(selection: Selection, options: BuildOptions) -> Iterator[Notice]:
    for entry in selection.maps:
        if entry.gl_lumps and options.nodes != "keep":
            text = f"{entry.name}: its GL lumps are removed, as they belong to the old nodes"
            yield Notice(kind="gl-nodes", message=text)


def idle_flag_notices(options: BuildOptions) -> Iterator[Notice]:
    for flag, stage in (("rej", "reject"), ("merge_lines", "blockmap")):
        if getattr(options, flag) not in (False, "none") and getattr(options, stage) == "keep":
            text = f"--{flag.replace('_', '-')} has no effect while the {stage} is kept"
            yield Notice(kind="option-ignored", message=text)
