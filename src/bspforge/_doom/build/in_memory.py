"""Building a map for another verb's use, with no file written."""

import os
from collections.abc import Sequence
from contextlib import closing

from bspforge import _core
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._doom.build.map_build import MapBuild
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import MapEntry

NODES_ONLY = BuildOptions(effects="none", blockmap="keep", reject="keep")

_POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits


def build_in_memory(entry: MapEntry, options: BuildOptions) -> None:
    """The entry gets the new lumps."""
    with closing(start_pool(options.threads)[0]) as pool:
        try:
            build = MapBuild(entry, options, None, Storage(), pool)
            while not build.wait(_POLL_SECONDS):
                pass
            entry.revise(build.finish()[0])
        except _core.UnbuildableError as error:
            raise BspforgeError(str(error)) from None


def patch_in_memory(
    compat: str | os.PathLike[str],
    maps: Sequence[tuple[str, MapEntry]],
    options: BuildOptions,
    *,
    complete: bool,
) -> list[Notice]:
    """Apply a Compatibility file and rebuild what it changes. See Patching for the arguments."""
    from bspforge._doom.helion.apply import apply_compat

    patching = apply_compat(compat, [entry for _, entry in maps], complete=complete)
    for path, entry in maps:
        if entry in patching.counts:
            with located(printable(path)), located(entry.place):
                build_in_memory(entry, options)
    return patching.notices
