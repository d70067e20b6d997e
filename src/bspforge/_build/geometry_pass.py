"""The steps before the core, in order. The rare ones are imported when they are needed."""

from bspforge import _core
from bspforge._build.options import BuildOptions
from bspforge._edit.draft import DOUBLE, PRECIOUS, Draft
from bspforge._edit.effects import TAG_NO_SEGS, apply_effects

_NOT_FOR_UDMF = ("pack_sidedefs", "merge_lines", "skip_shut_backs", "blockmap_html", "big_blockmap")


def effects_apply(draft: Draft, options: BuildOptions) -> bool:
    return options.effects != "none" and draft.level.format == "doom"


def run_geometry_pass(draft: Draft, options: BuildOptions, pool: _core.Pool) -> None:
    level = draft.level
    editable = level.format != "udmf"
    for field in () if editable else _NOT_FOR_UDMF:
        if getattr(options, field) != getattr(BuildOptions, field):
            draft.note("option-ignored", f"--{field.replace('_', '-')} does not apply to UDMF")
    with_blockmap = editable and options.blockmap == "build"
    if effects_apply(draft, options):
        apply_effects(draft, safe=options.effects == "safe")
    earlier: list[int] = []  # stand-ins from a build before
    tagged = effects_apply(draft, options) and TAG_NO_SEGS in level.tags()
    if editable and (tagged or level.format == "hexen" or options.merge_lines != "none"):
        from bspforge._edit.merging import stand_ins

        earlier = stand_ins(level)
        draft.mark(earlier, DOUBLE)

    if with_blockmap and options.prune_blockmap:
        from bspforge._edit.trimming import prune_blockmap

        prune_blockmap(draft, pool.doubtful_linedefs(draft.core_map()))
    if with_blockmap and options.merge_lines != "none":
        from bspforge._edit.merging import merge_lines

        merge_lines(draft, earlier, any_wall=options.merge_lines == "walls")
    if options.nodes == "build" and (options.skip_invisible or options.skip_shut_backs):
        from bspforge._edit import trimming

        if options.skip_invisible:
            trimming.skip_invisible_sides(draft)
        if options.skip_shut_backs:
            trimming.skip_shut_backs(draft)
    if editable and options.pack_sidedefs:
        from bspforge._edit.packing import pack_sidedefs

        pack_sidedefs(draft)

    if options.nodes == "build":
        level.drop_added_vertices()
    if options.nodes == "build" and level.has_hexen_specials:
        from bspforge._doom.polyobjects import find_polyobjects

        for lines, corners in find_polyobjects(level):
            draft.mark(lines, PRECIOUS)
            draft.polyobjects.append(corners)
            draft.count("polyobjects guarded")
