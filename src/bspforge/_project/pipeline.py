"""A whole run of `make`: read the sources, build and check what has changed, write the release."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from bspforge._base.check_report import MapCheck
from bspforge._base.errors import located, printable
from bspforge._base.findings import Notice
from bspforge._base.outputs import PAGE, PK3, WAD, Outputs
from bspforge._base.record import changed
from bspforge._doom.build.run import Watchers
from bspforge._levels.verdict import make_judge, write_baseline
from bspforge._project.assets import read_iwad, read_resources
from bspforge._project.checking import CheckedMap, Checker
from bspforge._project.map_sources import left_out, read_maps, unknown_slots
from bspforge._project.merging import Merged, merge
from bspforge._project.options import MakeOptions
from bspforge._project.page import write_page
from bspforge._project.project import Project
from bspforge._project.project_file import read_project
from bspforge._project.release import encode_release
from bspforge._project.report import MadeMap, MakeReport
from bspforge._project.updating import CurrentMap, Updater


def _release(project: Project, merged: Merged, maps: Sequence[CurrentMap]) -> bytes:
    with located(printable(project.output)):
        return encode_release(project, merged, {each.source.slot.name: each.lumps for each in maps})


def _holds(path: str, data: bytes) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        return file.read(len(data) + 1) == data
    return False


def _made(current: CurrentMap, checked: CheckedMap, judged: MapCheck) -> MadeMap:
    found = {finding.kind for finding in checked.result.findings} | {"views-overflow"}
    return MadeMap(
        name=judged.name,
        built=current.is_new,
        checked=checked.is_new,
        notices=tuple(notice for notice in current.notices if notice.kind not in found),
        check=judged,
    )


def make(
    path: str | os.PathLike[str] = ".",
    options: MakeOptions | None = None,
    *,
    progress: Callable[[float], object] | None = None,
) -> MakeReport:
    """Build a project's maps, merge its resources, check the result, and write the release.

    Args:
        path: The project's bspforge.toml, or the folder that has it.
        options: None means the defaults.
        progress: Called now and then, on the calling thread, with the share done from 0 to 1: first
            of the builds, and then of the check. An exception from it cancels the run.

    Raises:
        BspforgeError: A source is at fault, or a file cannot be read or written. A check that
            fails raises nothing.
    """
    started, options = time.perf_counter(), options or MakeOptions()
    report = progress or (lambda _: None)
    with Outputs(new_folders=True) as outputs:
        project = read_project(os.fspath(path))
        project = changed(project, threads=options.threads or project.threads)
        sources, (loaded, wads) = read_maps(project), read_resources(project)
        iwad, iwad_maps = read_iwad(project)
        merged = merge(project, loaded, iwad)
        notices: list[Notice] = [*merged.notices, *left_out(sources, wads, [*iwad, *loaded])]
        notices += unknown_slots(project, iwad_maps, merged.assets)
        updater = Updater(project, sources, Watchers(progress=progress))
        checker = Checker(project, merged.assets, iwad)
        outputs.claim(project.output, PK3 if project.is_pk3 else WAD)
        outputs.claim(project.page, PAGE)
        judging = changed(
            project.check,
            baseline=project.baseline if os.path.exists(project.baseline) else None,
            write_baseline=project.baseline if options.write_baseline else None,
        )
        judge = make_judge(judging, outputs)
        judge.follow_renames([(slot.path, slot.name) for slot in project.slots])

        def check(maps: Sequence[CurrentMap]) -> tuple[bytes, list[CheckedMap]]:
            release = _release(project, merged, maps)
            return release, checker.check(maps, release, report, sweeps=not options.quick)

        if options.time is not None:
            _, first = check(updater.update_quickly())
            maps = updater.search(
                options.time, {c.result.name for c in first if c.result.overflowing}
            )
        else:
            maps = updater.update_quickly() if options.quick else updater.update()
        release, checked = check(maps)
        judged = [
            judge(each.source.slot.path, found.result, found.fingerprints)
            for each, found in zip(maps, checked, strict=True)
        ]
        passed = all(each.passed for each in judged)
        notices += updater.notices
        notices += {n.message: n for each in checked for n in each.notices}.values()
        notices += [] if options.quick else judge.notices
        notices += write_page(project, checked, judged, outputs)
        if options.write_baseline:
            notices += write_baseline(project.baseline, judge, outputs)
        is_released = passed or options.force
        if written := is_released and not _holds(project.output, release):
            notices += outputs.write({project.output: [release]})
    report(1.0)
    return MakeReport(
        source=project.path,
        output=project.output if is_released else None,
        written=written,
        page=project.page,
        passed=passed,
        maps=tuple(map(_made, maps, checked, judged)),
        notices=tuple(notices),
        seconds=time.perf_counter() - started,
    )
