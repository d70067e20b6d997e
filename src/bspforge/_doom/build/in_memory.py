"""Building a map for another verb's use, with no file written."""

import os
from collections.abc import Sequence
from contextlib import closing

from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._doom.build.built_map import finish_map
from bspforge._doom.build.map_job import start_map, unbuildable_as_error
from bspforge._doom.build.option_files import OptionFiles
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.storage import Storage
from bspforge._doom.build.tree_build import first_tree
from bspforge._doom.map.entries import MapEntry

NODES_ONLY = BuildOptions(effects="none", blockmap="keep", reject="keep")


def build_in_memory(entry: MapEntry, options: BuildOptions, storage: Storage | None = None) -> None:
    """Build one map and revise its entry with the new lumps."""
    with closing(start_pool(options.threads)[0]) as pool, unbuildable_as_error():
        job = start_map(entry, options, OptionFiles(zen={}), storage or Storage(), pool)
        entry.revise(finish_map(job, first_tree(job)).lumps)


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
