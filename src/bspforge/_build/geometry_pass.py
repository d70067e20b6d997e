"""The steps before the core, in order. The rare ones are imported when they are needed."""

from bspforge import _core
from bspforge._build.options import BuildOptions
from bspforge._doom import vanilla
from bspforge._edit.draft import DOUBLE, Draft
from bspforge._edit.effects import TAG_NO_SEGS, apply_effects


def effects_apply(draft: Draft, options: BuildOptions) -> bool:
    return options.effects != "none" and draft.level.format == "doom"


def run_geometry_pass(draft: Draft, options: BuildOptions, pool: _core.Pool) -> None:
    level = draft.level
    vanilla.check_count("sectors", len(level.sectors))
    if effects_apply(draft, options):
        apply_effects(draft, safe=options.effects == "safe")
    vanilla.check_count("linedefs", len(level.linedefs))
    earlier: list[int] = []  # stand-ins from a build before
    tagged = effects_apply(draft, options) and TAG_NO_SEGS in level.tags()
    if tagged or level.format == "hexen" or options.merge_lines != "none":
        from bspforge._edit.merging import stand_ins

        earlier = stand_ins(level)
        draft.mark(earlier, DOUBLE)

    if options.blockmap == "build" and options.prune_blockmap:
        from bspforge._edit.trimming import prune_blockmap

        prune_blockmap(draft, set(pool.doubtful_linedefs(draft.core_map())))
    if options.blockmap == "build" and options.merge_lines != "none":
        from bspforge._edit.merging import merge_lines

        merge_lines(draft, earlier, any_wall=options.merge_lines == "walls")
    if options.nodes == "build" and (options.skip_invisible or options.skip_shut_backs):
        from bspforge._edit import trimming

        if options.skip_invisible:
            trimming.skip_invisible_sides(draft)
        if options.skip_shut_backs:
            trimming.skip_shut_backs(draft)
    if options.pack_sidedefs:
        from bspforge._edit.packing import pack_sidedefs

        pack_sidedefs(draft)
    vanilla.check_count("sidedefs", len(level.sidedefs))

    if options.nodes == "build":
        level.drop_added_vertices()
        vanilla.check_count("vertices", len(level.vertices))
