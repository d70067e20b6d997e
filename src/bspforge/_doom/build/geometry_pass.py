"""The steps that prepare a map for the core, in order. Rare ones are imported when needed."""

from bspforge import _core
from bspforge._doom.build.effects.apply import apply_effects
from bspforge._doom.build.effects.tags import TAG_NO_SEGS
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.map.polyobjects import find_polyobjects
from bspforge._doom.map.prepared import DUPLICATE_LINE, PRECIOUS, PreparedMap

_NOT_FOR_UDMF = ("pack_sidedefs", "merge_lines", "skip_shut_backs", "blockmap_html", "big_blockmap")


def effects_apply(prepared: PreparedMap, options: BuildOptions) -> bool:
    return options.effects != "none" and prepared.level.has_effects


def apply_map_effects(prepared: PreparedMap, options: BuildOptions) -> None:
    if effects_apply(prepared, options):
        apply_effects(prepared, safe=options.effects == "safe")


def guard_polyobjects(prepared: PreparedMap) -> None:
    if prepared.level.has_hexen_specials:
        for lines, corners in find_polyobjects(prepared.level):
            prepared.mark(lines, PRECIOUS)
            prepared.polyobjects.append(corners)
            prepared.count("polyobjects guarded")


def run_geometry_pass(prepared: PreparedMap, options: BuildOptions, pool: _core.Pool) -> None:
    level = prepared.level
    editable = not level.format.is_text
    for field in () if editable else _NOT_FOR_UDMF:
        if getattr(options, field) != getattr(BuildOptions, field):
            prepared.warn_map(
                "option-ignored", f"--{field.replace('_', '-')} does not apply to UDMF"
            )
    with_blockmap = editable and options.blockmap == "build"
    apply_map_effects(prepared, options)
    earlier: list[int] = []  # the stand-ins that an earlier build added; see effects/merging.py
    tagged = effects_apply(prepared, options) and TAG_NO_SEGS in level.linedefs.values("tag")
    if editable and (tagged or level.has_args or options.merge_lines != "none"):
        from bspforge._doom.build.effects import merging  # noqa: PLC0415 - seldom needed

        earlier = merging.stand_ins(level)
        prepared.mark(earlier, DUPLICATE_LINE)

    if with_blockmap and options.prune_blockmap:
        from bspforge._doom.build.effects import trimming  # noqa: PLC0415 - seldom needed

        trimming.prune_blockmap(prepared, _core.linedefs_on_mixed_faces(pool, prepared.core_map()))
    if with_blockmap and options.merge_lines != "none":
        from bspforge._doom.build.effects import merging  # noqa: PLC0415 - seldom needed

        merging.merge_lines(prepared, earlier, any_wall=options.merge_lines == "walls")
    if options.nodes != "keep" and (options.skip_invisible or options.skip_shut_backs):
        from bspforge._doom.build.effects import trimming  # noqa: PLC0415 - seldom needed

        if options.skip_invisible:
            trimming.skip_invisible_sides(prepared)
        if options.skip_shut_backs:
            trimming.skip_shut_backs(prepared)
    if editable and options.pack_sidedefs:
        from bspforge._doom.build.effects import packing  # noqa: PLC0415 - seldom needed

        packing.pack_sidedefs(prepared)

    if options.nodes != "keep":
        level.drop_added_vertices()
        guard_polyobjects(prepared)
