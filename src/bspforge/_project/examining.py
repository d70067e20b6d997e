"""Running `check` on some maps of a release that is not yet written."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from bspforge._base.check_report import MapCheck
from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._base.pk3 import Pk3
from bspforge._base.wad import decode_wad
from bspforge._doom.check.fingerprint import fingerprints
from bspforge._doom.check.page.packing import packed_map
from bspforge._doom.check.pipeline import examine_maps
from bspforge._doom.check.project.files import open_project
from bspforge._doom.map.entries import find_maps
from bspforge._levels.check import fixer_for
from bspforge._project.project import Project
from bspforge._project.updating import CurrentMap


def examine(
    project: Project,
    maps: Sequence[CurrentMap],
    release: bytes,
    progress: Callable[[float], object],
    *,
    sweeps: bool,
) -> Iterator[tuple[MapCheck, tuple[str, str], list[Notice], object]]:
    """Each map's result, its fingerprints, the notices so far, and its data for the page."""
    options, done = project.check, 0
    entries = [find_maps(each.lumps, each.source.slot.path)[0] for each in maps]
    archive = Pk3(io.BufferedReader(io.BytesIO(release))) if project.is_pk3 else decode_wad(release)

    def report(share: float) -> None:
        progress((done + share) / len(maps))

    with (
        closing(start_pool(project.threads)[0]) as pool,
        open_project(project.output, options, archive) as files,
    ):
        for found in examine_maps(
            entries, options, files, pool, report, fixer=fixer_for(options), sweeps=sweeps
        ):
            yield (
                found.result,
                fingerprints(found.subject, found.result),
                files.notices,
                packed_map(found),
            )
            done += 1
