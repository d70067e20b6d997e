"""Building a map for another verb's use, with no file written."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing

from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._doom.build.built_map import finish_map
from bspforge._doom.build.map_job import start_map, unbuildable_as_error
from bspforge._doom.build.option_files import OptionFiles
from bspforge._doom.build.options import BuildOptions, searches
from bspforge._doom.build.storage import Storage
from bspforge._doom.build.tree_build import first_tree
from bspforge._doom.map.entries import MapEntry

NODES_ONLY = BuildOptions(effects="none", blockmap="keep", reject="keep")


def build_in_memory(
    entry: MapEntry,
    options: BuildOptions,
    storage: Storage | None = None,
    meanwhile: Callable[[], object] = lambda: None,
) -> None:
    """Build one map and revise its entry with the new lumps."""
    pool, threads = start_pool(options.threads)
    with closing(pool), unbuildable_as_error():
        job = start_map(entry, options, OptionFiles(zen={}), storage or Storage(), pool)
        tree = first_tree(job)
        if searches(options):
            from bspforge._doom.build.search import search_trees  # noqa: PLC0415 - seldom needed

            (tree,), notices = search_trees([job], [tree], threads, None, lambda *_: meanwhile())
            if notices:  # a build keeps what an interrupted search has found, but another verb ends
                raise KeyboardInterrupt
        entry.revise(finish_map(job, tree).lumps)


def patch_in_memory(
    compat: str | os.PathLike[str],
    maps: Sequence[MapEntry],
    options: BuildOptions,
    *,
    complete: bool,
) -> list[Notice]:
    """Apply a Compatibility file and rebuild what it changes; see `apply_compat`."""
    from bspforge._doom.helion.apply import apply_compat  # noqa: PLC0415 - lark: 40 ms

    patched = apply_compat(compat, maps, complete=complete)
    for entry in patched.counts:
        with entry.located():
            build_in_memory(entry, options)
    return patched.notices
